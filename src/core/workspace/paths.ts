import { dirname, isAbsolute, join, normalize } from 'pathe';

/** A host's path in the core's form. */
export function toCorePath(path: string): string {
  const normal = normalize(path);
  return normal.length > 1 && !normal.endsWith(':/') ? normal.replace(/\/$/, '') : normal;
}

/** `path` as an absolute one. pathe's `resolve` would take a slash from `//server/share`. */
export const resolveFrom = (base: string, path: string): string =>
  toCorePath(isAbsolute(path) ? path : join(base, path));

export const foldName = (name: string): string => name.normalize('NFC').toLowerCase();

/** Equal for the names that a disk takes for one. */
export const foldFor = (ignoresCase: boolean) => (ignoresCase ? foldName : (name: string) => name.normalize('NFC'));

/** The path of a plain name or relative path in `directory`. Much faster than `join`, which normalises. */
export const childOf = (directory: string, name: string): string =>
  directory.endsWith('/') ? directory + name : `${directory}/${name}`;

/** `path` relative to `directory`: empty for the directory itself, undefined when it lies outside. */
export function relativeInside(directory: string, path: string, ignoresCase = false): string | undefined {
  const { length } = directory;
  const starts =
    path.startsWith(directory) || (ignoresCase && path.slice(0, length).toLowerCase() === directory.toLowerCase());
  if (!starts) return undefined;
  if (path.length === length || directory.endsWith('/')) return path.slice(length);
  return path[length] === '/' ? path.slice(length + 1) : undefined;
}

export const isInside = (directory: string, path: string, ignoresCase = false): boolean =>
  relativeInside(directory, path, ignoresCase) !== undefined;

const TOP = /^(?:[A-Z]:\/?|\/\/[^/]+\/[^/]+)$/;

/** Undefined at the top of a drive or of a network share. */
export function parentOf(path: string): string | undefined {
  const parent = dirname(path);
  return parent.length < path.length && parent !== '.' && !TOP.test(path) ? parent : undefined;
}

/** `top`, then each directory down to `bottom`. Empty when `bottom` lies outside. */
export function directoriesBetween(top: string, bottom: string, ignoresCase = false): string[] {
  const below = relativeInside(top, bottom, ignoresCase);
  if (below === undefined) return [];
  let current = top;
  return [top, ...(below ? below.split('/') : []).map((name) => (current = childOf(current, name)))];
}

/** Of a file, or of a folder with all below it. */
export interface Move {
  from: string;
  to: string;
}

export function pathAfterMoves(moves: Move[], path: string, ignoresCase = false): string {
  for (const { from, to } of moves) {
    const below = relativeInside(from, path, ignoresCase);
    if (below !== undefined) return below ? childOf(to, below) : to;
  }
  return path;
}
