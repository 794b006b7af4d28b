import { remember } from '../../base/memoize';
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
    return { paths, places, folders: [...folders.values()], names: new Array<TermId[]>(paths.length) };
  });
}

export function fileStemOf(path: string): string {
  const module = moduleOf(path);
  return module.slice(module.lastIndexOf('/') + 1);
}

export const nameTermsAt = ({ paths, names }: Layout, at: number): TermId[] =>
  (names[at] ??= termIdsOf(wordsIn(fileStemOf(paths[at] ?? '')).join('_')));
