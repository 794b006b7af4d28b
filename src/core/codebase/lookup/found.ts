import type { Problem } from '../../base/problems';
import type { KnownSecret } from '../../workspace/knownSecrets';
import type { LineSpan } from '../passages/passage';

export interface LookupRequest {
  kind: 'outline' | 'uses' | 'tests';
  /** The path of a file or folder is absolute. A name may have its owner: `Class.method`. */
  subject: { path: string } | { name: string };
  /** The lines of a file's outline, and the pages of any other answer. */
  range?: LineSpan;
  /** No name is found inside one of these, or the model could guess at it. */
  knownSecrets?: KnownSecret[];
}

/** Why a file is listed, in the order in which files are. */
export const MATCHES = [
  'outline',
  'definition',
  'import',
  'reexport',
  'package',
  'qualified',
  'owner',
  'name',
  'fileName',
] as const;
export type MatchedBy = (typeof MATCHES)[number];

export interface ListedFile {
  /** Relative to the root. */
  path: string;
  match: MatchedBy;
  /** For a file without rows: a line, or a run of lines. */
  at?: string;
  /** Redacted. */
  rows?: string[];
}

export interface LookupResult {
  /** Those of the pages that were asked for. */
  files: ListedFile[];
  /** How many files the later pages list. */
  later: number;
  /** Absent for a file's outline, which goes by lines. */
  pages?: number;
  /** The lines of a file that its outline had no room for. */
  rest?: LineSpan;
  /** A name has more definitions than are listed. */
  moreDefinitions?: boolean;
  /** The index holds no file at the path. */
  isUnknown?: boolean;
  problems: Problem[];
}

export type FileList = Omit<LookupResult, 'problems'>;

/** `shareOf` is the part of a page that an item fills. */
export function paged<T>(items: T[], shareOf: (item: T) => number, { start, end }: LineSpan = { start: 1, end: 1 }) {
  const shown: T[] = [];
  let [pages, filled, later] = [0, Infinity, 0];
  for (const item of items) {
    if (filled >= 1) [pages, filled] = [pages + 1, 0];
    filled += shareOf(item);
    if (pages > end) later++;
    else if (pages >= start) shown.push(item);
  }
  return { shown, later, pages };
}
