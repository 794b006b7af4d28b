import { basename, dirname, join } from 'pathe';
import type { FileLines } from '../../passages/passage';
import type { IndexReader } from '../indexReader';

export interface Import {
  /** 0 for the file's own package, which it sees without an import. */
  line: number;
  /** A file's path, or what else the language's addresses hold. */
  to: string;
  /** Each name that it takes, with what it calls it. Absent when it takes the whole. */
  names?: [taken: string, called: string][];
  /** A pattern for what stands before a name that is reached through it. */
  before?: string;
  /** Whoever imports this file can reach those names too. */
  passesOn?: boolean;
  /** Only names match: the language's rules did not lead there. */
  isGuess?: boolean;
}

/** How imports reach a file. */
export interface Address {
  /** An import of one of these is an import of the file. */
  own: string[];
  /** An import of one of these counts where a name that the file defines is used. */
  packages?: string[];
  /** An importer holds one of these, or lies below `near`. Only such files are read. */
  phrases: string[];
  near?: string;
}

/** One language's rules. Imports are read from the text, since parsing every candidate would take seconds. */
export type ImportSystem = (reader: IndexReader) => {
  addressOf(path: string, names: string[]): Promise<Address>;
  importsIn(page: FileLines): Promise<Import[]>;
};

export const stemOf = (path: string): string => basename(path).replace(/(?<=.)(\.d)?\.\w+$/, '');

/** The root is `.`. */
export function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === '.' ? [folder] : [folder, ...foldersAbove(folder)];
}

export const isBelow = (folder: string, path: string): boolean => folder === '.' || path.startsWith(`${folder}/`);

/** For a language that imports by path, where a file of one of the `entries` stands for its folder. */
export function pathAddress(path: string, entries: string[] = []): Address {
  const stem = stemOf(path);
  if (!entries.includes(stem)) return { own: [path], phrases: [stem] };
  return { own: [path], phrases: [stem, ...path.split('/').slice(0, -1).slice(-1)], near: dirname(path) };
}

/** Those of `paths` that share the most folders with `from`. */
export function closestTo(from: string, paths: string[]): string[] {
  for (const folder of paths.length > 1 ? foldersAbove(from) : []) {
    const below = paths.filter((path) => isBelow(folder, path));
    if (below.length > 0) return below;
  }
  return paths;
}

/** The folder in which `path` is `ending`. */
export const folderBefore = (path: string, ending: string): string => join(path.slice(0, -ending.length), '.');

/** The matches of a global pattern outside comments, each with its line. */
export function matchesIn({ lines, isComment }: FileLines, pattern: RegExp) {
  const code = lines.map((line, at) => (isComment[at + 1] ? '' : line)).join('\n');
  let [line, lineEnd] = [1, code.indexOf('\n')];
  return Array.from(code.matchAll(pattern), (match) => {
    for (; lineEnd >= 0 && lineEnd < match.index; line++) lineEnd = code.indexOf('\n', lineEnd + 1);
    return { line, parts: match.groups ?? {} };
  });
}

/** Reads `a, b as c`. */
export function importedNames(list: string): [string, string][] {
  return list.split(',').flatMap((item): [string, string][] => {
    const [taken, called = taken] = item.trim().split(/\s+as\s+/);
    return taken && called ? [[taken, called]] : [];
  });
}
