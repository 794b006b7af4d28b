import fs from 'node:fs/promises';
import type { FileChange } from '../../core/workspace/changes';
import { decodeText } from '../../core/workspace/decode';
import { encodeLike } from '../../core/workspace/encode';
import { unlessMissing } from '../storedFile';

/** A file is not as it was when the change was planned. Nothing was changed, so the caller may plan again. */
export class StaleChangeError extends Error {
  constructor(file: string) {
    super(`${file} changed meanwhile. Nothing was changed. Try again.`);
  }
}

/** One step of writing a `FileChange`. Without bytes, there is no file. */
export interface ByteChange {
  file: string;
  before?: Uint8Array;
  after?: Uint8Array;
  /** The permissions that a renamed file brings along. */
  mode?: number;
}

const bytesOf = (file: string): Promise<Buffer | undefined> => fs.readFile(file).catch(unlessMissing);

export async function isAsBefore({ file, before }: ByteChange): Promise<boolean> {
  const bytes = await bytesOf(file);
  return bytes && before ? bytes.equals(before) : bytes === before;
}

/** The new text gets the encoding and the line ends that the file has. A rename is two steps. */
export async function byteChangesOf({ file, from, before, after, exactAfter }: FileChange): Promise<ByteChange[]> {
  const source = from ?? file;
  const old = await bytesOf(source);
  const isAsPlanned = old ? before !== undefined && (await decodeText(old))?.text === before : before === undefined;
  if (!isAsPlanned) throw new StaleChangeError(source);
  const encoded = (text: string) => (exactAfter ? Buffer.from(exactAfter) : encodeLike(old ?? new Uint8Array(), text));
  const bytes = after === undefined ? undefined : await encoded(after);
  if (!from) return [{ file, before: old, after: bytes }];
  return [
    { file, after: bytes, mode: (await fs.stat(from)).mode },
    { file: from, before: old },
  ];
}
