import fs from 'node:fs/promises';
import path from 'node:path';
import { sweepLeftovers } from './leftovers';
import { retryWhileBusy } from './whileBusy';

// The library names a draft `FILE.NUMBER`, as people name backups. An empty file beside it marks it as ours.
const MARK = '.hermes-draft';
const MARKS = /\.\d+\.hermes-draft$/;

/** Readers see the old content or the new, whenever the process dies. With `fsync`, a power cut is safe too. */
export async function writeAtomically(
  file: string,
  content: string | Uint8Array[],
  { fsync = true } = {},
): Promise<void> {
  const folder = path.dirname(file);
  await fs.mkdir(folder, { recursive: true });
  await sweepLeftovers(folder, MARKS, removeMarkedDraft);
  await retryWhileBusy(() => writeThroughDraft(file, content, fsync));
}

async function writeThroughDraft(file: string, content: string | Uint8Array[], fsync: boolean): Promise<void> {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  let mark: string | undefined;
  // The library ignores a short write, so on a full disk it would put half a file in place. `writeFile` rejects.
  const fill = async (draft: string) => {
    await fs.writeFile((mark = draft + MARK), '');
    await fs.writeFile(draft, content);
  };
  try {
    // eslint-disable-next-line @typescript-eslint/no-misused-promises -- It awaits the hook, though its types say void.
    await writeFileAtomic(file, '', { mode: 0o600, fsync, tmpfileCreated: fill });
  } finally {
    if (mark) await fs.unlink(mark).catch(() => {});
  }
}

async function removeMarkedDraft(mark: string): Promise<void> {
  await fs.rm(mark.slice(0, -MARK.length), { force: true });
  await fs.unlink(mark);
}
