import type { Problem } from '../../base/problems';
import { isInside } from '../../workspace/paths';
import type { SourceTree } from '../source';
import { FileIndex } from './fileIndex';
import type { IndexedFile } from './indexedFile';

/** The part of an index that lies in some folders, for one answer. What it parses is kept by the whole. */
class NarrowedIndex extends FileIndex {
  private readonly kept: IndexedFile[];

  constructor(
    private readonly whole: FileIndex,
    private readonly covers: (path: string) => boolean,
  ) {
    super(() => Promise.resolve({ failure: 'was not parsed' }));
    this.paths = whole.paths.filter(covers);
    this.kept = whole.files.filter(({ path }) => covers(path));
    this.parse = whole.parse.bind(whole);
    this.history = whole.history.bind(whole);
  }

  override get files(): IndexedFile[] {
    return this.kept;
  }

  override get problems(): Problem[] {
    return this.whole.problems.filter(({ path }) => path === undefined || this.covers(path));
  }
}

/** `folders` are absolute. Without any, it is the whole index. */
export function narrowed(index: FileIndex, source: SourceTree, folders: string[] = []): FileIndex {
  const inside = folders.flatMap((folder) => source.relative(folder) ?? []);
  if (folders.length === 0 || inside.includes('')) return index;
  return new NarrowedIndex(index, (path) => inside.some((folder) => isInside(folder, path, source.ignoresCase)));
}
