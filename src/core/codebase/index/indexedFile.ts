import type { Problem } from '../../base/problems';
import type { Language } from '../languages/language';
import { languageOf } from '../languages/table';
import type { Outline } from '../outline';
import { skipped } from '../projectListing';
import type { SourceTree, Stamp } from '../source';
import { countTerms, lengthOf, type Postings } from './postings';
import { isMinified, roleOf, type Role } from './roles';

/** What the cache keeps of a file that has text to search. */
export interface StoredFile {
  path: string;
  version?: string;
  role: Role;
  words: Postings;
  pathWords: Postings;
  /** How many terms the text has. */
  length: number;
  /** In bytes. */
  size: number;
  /** Its outline as JSON in UTF-8, which is read only when an answer needs it. */
  packedOutline?: Uint8Array;
}

export interface IndexedFile extends StoredFile {
  /** Absent when the file is not to be parsed. */
  language?: Language;
  /** Absent until the file is parsed or its packed outline is read. */
  outline?: Outline;
  /** Why it could not be parsed. */
  problem?: Problem;
}

/** A file without text to search. */
export interface UnreadFile {
  path: string;
  version?: string;
  role?: undefined;
  /** Absent for binary data. */
  problem?: Problem;
  /** Reading failed, and may work another time. */
  failed?: boolean;
}

export const MAX_SEARCHED_BYTES = 1024 * 1024;
/** Most libraries that a project keeps a minified copy of are smaller, and cost too little to deserve a message. */
const MAX_MINIFIED_BYTES = 200 * 1024;
const BINARY_NAME =
  /\.(png|jpe?g|gif|webp|avif|bmp|tiff?|psd|ico|pdf|zip|t?gz|bz2|xz|zst|7z|jar|wasm|woff2?|[ot]tf|eot|mp[34]|mov|wav|ogg|flac|webm|sqlite3?|parquet|onnx|mo|so|dll|exe|dylib|pyc|class)$/i;

export const isBinaryByName = (path: string): boolean => BINARY_NAME.test(path);

export async function readForIndex(source: SourceTree, path: string, stamp: Stamp): Promise<IndexedFile | UnreadFile> {
  const { version, size } = stamp;
  const leftOut = (reason: string) => ({ path, version, problem: skipped(path, reason) });
  if (size > MAX_SEARCHED_BYTES)
    return leftOut('is over 1 MB and is not searched. Attach the lines you need with @file');
  const text = await source.read(path, stamp);
  if (typeof text !== 'string') return { path, version, problem: text, failed: text !== undefined };
  if (size > MAX_MINIFIED_BYTES && languageOf(path) && isMinified(text))
    return leftOut('is minified code over 200 KB and is not searched. List it in .hermesignore to hide this message');
  const words = countTerms(text);
  const pathWords = countTerms(path.replace(/(?<=[^/])\.\w+$/, ''));
  return restored({ path, version, role: roleOf(path, text), words, pathWords, length: lengthOf(words), size });
}

/** Every field is set, so that all files have one shape, which the engine reads fastest. */
export function restored({
  path,
  version,
  role,
  words,
  pathWords,
  length,
  size,
  packedOutline,
}: StoredFile): IndexedFile {
  const language = languageOf(path);
  return {
    path,
    version,
    role,
    words,
    pathWords,
    length,
    size,
    packedOutline,
    language,
    outline: undefined,
    problem: undefined,
  };
}

export const packed = (outline: Outline): Uint8Array => new TextEncoder().encode(JSON.stringify(outline));

export const unpacked = (outline: Uint8Array): Outline => JSON.parse(new TextDecoder().decode(outline)) as Outline;
