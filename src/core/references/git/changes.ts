import type { Repository } from './repository';

interface RepositoryPath {
  repository: Repository;
  /** Relative to that repository. An untracked folder's ends with a slash. */
  path: string;
}

/** One version of a file. */
export interface Side extends RepositoryPath {
  mode: string;
  /** Absent for a file on disk that git has not stored. */
  blob?: string;
}

/** Its path is the newer one. */
export interface Change extends RepositoryPath {
  comparison: Comparison;
  before?: Side;
  after?: Side;
  /** Git has no patch for it: a new file that was never added, a conflict in the index, or a broken submodule. */
  state?: 'untracked' | 'unmerged' | 'unread';
  /** Why its content is not shown. */
  note?: string;
  /** The filter that git would pass the file on disk through. */
  filter?: string;
  /** With a filter: the file is known to differ, and was not merely touched. */
  isEdited?: boolean;
  /** Git's hunks for some of its lines, which are shown in place of its whole patch. */
  hunks?: string;
}

/** From a commit or tree to a commit, the index or the disk. */
export interface Comparison {
  from: string;
  to: { commit: string } | 'index' | 'disk';
}

export const LINK_MODE = '120000';
export const SUBMODULE_MODE = '160000';
export const FILE_MODE = '100644';

// Each of these overrides a setting that would start a program or change what is parsed.
const SETTINGS = ['-c', 'diff.suppressBlankEmpty=false'];
const OPTIONS = ['--no-ext-diff', '--no-textconv', '--no-color', '--find-renames', '--ignore-submodules=dirty'];

/** Git needs no file's text to find these. */
export const EXACT_RENAMES = '--find-renames=100%';

/** Not `git diff`, which may write the index and so run a hook. Paths may follow. */
export function diffArguments({ from, to }: Comparison, format: string[]): string[] {
  const command =
    typeof to === 'object' ? ['diff-tree', '-r'] : ['diff-index', ...(to === 'index' ? ['--cached'] : [])];
  return [...SETTINGS, ...command, ...OPTIONS, ...format, from, ...(typeof to === 'object' ? [to.commit] : []), '--'];
}

export const sidesOf = ({ before, after }: Change): Side[] => [before ?? [], after ?? []].flat();

export const isFile = ({ mode }: Side): boolean => mode.startsWith('100');

/** As a reference names it. */
export const nameOf = ({ repository, path }: RepositoryPath): string => repository.prefix + path;

/** Absolute. */
export const fileOf = ({ repository, path }: RepositoryPath): string => repository.pathOf(path.replace(/\/$/, ''));

const ESCAPES: Record<string, string> = {
  '\x07': 'a',
  '\b': 'b',
  '\t': 't',
  '\n': 'n',
  '\v': 'v',
  '\f': 'f',
  '\r': 'r',
  '"': '"',
  '\\': '\\',
};

/** A path as git prints it. */
export function quotePath(path: string): string {
  const escape = (letter: string) => `\\${ESCAPES[letter] ?? letter.charCodeAt(0).toString(8).padStart(3, '0')}`;
  const escaped = path.replace(/[^ -~\x80-\uffff]|["\\]/g, escape);
  return escaped === path ? path : `"${escaped}"`;
}

/** One line of a file list. */
export function describeChange(change: Change): string {
  const { before, after, state, filter, isEdited } = change;
  const name = quotePath(nameOf(change));
  if (before && after && before.path !== after.path) return `renamed: ${quotePath(nameOf(before))} -> ${name}`;
  const modified = filter !== undefined && !isEdited ? 'possibly modified' : 'modified';
  return `${state ?? (!before ? 'added' : !after ? 'deleted' : modified)}: ${name}`;
}
