import type { Language } from '../languages/language';
import { languageOf } from '../languages/table';
import type { Outline } from '../outline';
import { problem, type Problem } from '../../problems';
import type { Source, Stamp } from '../source';
import { roleOf, type Role } from './roles';
import { countIn, type Postings, type Vocabulary } from './vocabulary';

/** What the cache keeps of a file. */
export interface StoredFile {
  path: string;
  version?: string;
  /** Absent when the file has no text to search. */
  role?: Role;
  words: Postings;
  /** Absent until the file is parsed. */
  outline?: Outline;
}

export interface IndexedFile extends StoredFile {
  /** Absent when the file is not to be parsed. */
  language?: Language;
  pathWords: Postings;
  /** How many terms the text has. */
  length: number;
  /** Why it was not read or not parsed. */
  problem?: Problem;
}

const MAX_BYTES = 1024 * 1024;
const BINARY_NAME =
  /\.(png|jpe?g|gif|webp|ico|pdf|zip|gz|xz|jar|wasm|woff2?|[ot]tf|eot|mp[34]|mov|mo|so|dll|exe|dylib|pyc|class)$/i;

export const skipped = (path: string, reason: string): Problem =>
  problem('index.skipped', `${path} ${reason}.`, { path });

export function indexedFile(stored: StoredFile, vocabulary: Vocabulary): IndexedFile {
  const { path, role, words } = stored;
  let length = 0;
  for (let at = 0; at < words.length; at++) length += countIn(words[at] ?? 0);
  const pathWords = vocabulary.count(path.replace(/(?<=[^/])\.\w+$/, ''));
  return { ...stored, language: role && languageOf(path), pathWords, length };
}

export async function readFile(
  source: Source,
  path: string,
  stamp: Stamp,
  vocabulary: Vocabulary,
): Promise<IndexedFile> {
  const text = BINARY_NAME.test(path)
    ? undefined
    : stamp.size > MAX_BYTES
      ? skipped(path, 'is over 1 MB and is not searched. Attach the lines you need with @file')
      : await source.read(path);
  const { version } = stamp;
  if (typeof text !== 'string')
    return { ...indexedFile({ path, version, words: new Uint32Array() }, vocabulary), problem: text };
  return indexedFile({ path, version, role: roleOf(path, text), words: vocabulary.count(text) }, vocabulary);
}
