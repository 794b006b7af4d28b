import { randomBytes } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { whyStorageFailed } from './storedFile';
import { retryWhileBusy } from './whileBusy';

const OWN_FOLDER = /^[\da-f]{8}(?=\/)/;

/** Copies of what was pasted or dropped into the message box. Each keeps its name, by which the gate judges it. */
export class PastedFiles {
  constructor(readonly folder: string) {}

  /** Returns the copy's path within the folder. */
  async save(name: string, base64: string): Promise<string> {
    const own = randomBytes(4).toString('hex');
    const plainName = name.replace(/[\p{Cc}/\\<>:"|?*]/gu, '_').replace(/^\.*$/, 'file');
    try {
      await fs.mkdir(path.join(this.folder, own), { recursive: true, mode: 0o700 });
      await fs.writeFile(path.join(this.folder, own, plainName), base64, { encoding: 'base64', mode: 0o600 });
    } catch (error) {
      throw new Error(`${name} was not attached. ${whyStorageFailed(error, this.folder)}.`, { cause: error });
    }
    return `${own}/${plainName}`;
  }

  /** Takes what `save` returned, and ignores anything else. */
  async remove(saved: string): Promise<void> {
    const [own] = OWN_FOLDER.exec(saved) ?? [];
    if (own) await retryWhileBusy(() => fs.rm(path.join(this.folder, own), { recursive: true, force: true }));
  }
}
