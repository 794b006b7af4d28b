import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { sweepLeftovers } from './leftovers';

/** Readers see the old content or the new, whenever the process dies. */
export async function writeAtomically(file: string, content: string | Uint8Array[]): Promise<void> {
  await fs.mkdir(path.dirname(file), { recursive: true });
  await sweepLeftovers(path.dirname(file));
  const draft = `${file}.${randomUUID()}.tmp`;
  try {
    await fs.writeFile(draft, content, { flush: true, mode: 0o600 });
    await fs.rename(draft, file);
  } catch (error) {
    await fs.rm(draft, { force: true }).catch(() => {});
    throw error;
  }
}
