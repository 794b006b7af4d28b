import { remember } from '../../base/memoize';
import type { RecentCommit } from '../history';
import type { IndexedFile } from '../index/indexedFile';
import { termIdsOf, wordsIn, type TermId } from '../index/words';
import { moduleOf } from './mentions';

/** What the paths of a list of files say, whatever the question. */
export interface Layout {
  paths: string[];
  places: Map<string, number>;
  /** The places of each folder's files. */
  folders: number[][];
  /** The terms of each file's name, filled in as they are needed. */
  names: TermId[][];
  /** The places of each commit's files, filled in likewise. */
  changed: WeakMap<RecentCommit, number[]>;
}

/** An index keeps its list until a file comes or goes. */
const layouts = new WeakMap<IndexedFile[], Layout>();

export function folderLayoutOf(files: IndexedFile[]): Layout {
  return remember(layouts, files, () => {
    const paths = files.map(({ path }) => path);
    const [places, folders] = [new Map<string, number>(), new Map<string, number[]>()];
    paths.forEach((path, at) => {
      places.set(path, at);
      remember(folders, path.slice(0, path.lastIndexOf('/') + 1), () => []).push(at);
    });
    return {
      paths,
      places,
      folders: [...folders.values()],
      names: new Array<TermId[]>(paths.length),
      changed: new WeakMap(),
    };
  });
}

/** A value for each file, from those of a few paths. */
export function columnOf({ paths, places }: Layout, values: Iterable<[path: string, value: number]>): Float64Array {
  const column = new Float64Array(paths.length);
  for (const [path, value] of values) {
    const at = places.get(path);
    if (at !== undefined) column[at] = value;
  }
  return column;
}

export const placesChangedBy = ({ places, changed }: Layout, commit: RecentCommit): number[] =>
  remember(changed, commit, () => commit.paths.map((path) => places.get(path)).filter((at) => at !== undefined));

export function fileStemOf(path: string): string {
  const module = moduleOf(path);
  return module.slice(module.lastIndexOf('/') + 1);
}

export const nameTermsAt = ({ paths, names }: Layout, at: number): TermId[] =>
  (names[at] ??= termIdsOf(wordsIn(fileStemOf(paths[at] ?? '')).join('_')));
