import { remember } from '../../base/memoize';
import { batchesOf } from '../../base/pauses';
import { globMatcher } from '../../workspace/globs';

const nameOf = (path: string) =>
  path
    .slice(path.lastIndexOf('/') + 1)
    .normalize('NFC')
    .toLowerCase();

/** Files and their folders, found by how their paths end: rules often write a path from some package's folder. */
export class PathTails {
  private readonly all = new Set<string>();
  private readonly byName = new Map<string, string[]>();
  private readonly children = new Map<string, string[]>();

  static async of(files: Iterable<string>): Promise<PathTails> {
    const tails = new PathTails();
    for await (const batch of batchesOf(files)) for (const file of batch) tails.add(file);
    return tails;
  }

  [Symbol.iterator](): Iterator<string> {
    return this.all.values();
  }

  has(path: string): boolean {
    return this.all.has(path);
  }

  /** The names in a folder. The root is the empty path. */
  namesIn(folder: string): string[] {
    return this.children.get(folder) ?? [];
  }

  /** Those that end in `tail` if letter case is ignored. */
  endingInAnyCase(tail: string): string[] {
    const end = `/${tail.normalize('NFC').toLowerCase()}`;
    const named = this.byName.get(nameOf(tail)) ?? [];
    return named.filter((path) => `/${path.normalize('NFC').toLowerCase()}`.endsWith(end));
  }

  /** In the order that they were given. `tail` may have a `*` after its first folder. */
  endingIn(tail: string): string[] {
    if (tail.includes('*')) {
      const start = tail.slice(0, tail.indexOf('*'));
      const matches = globMatcher(`**/${tail}`, false);
      return [...this.all].filter((path) => path.includes(start) && matches(path));
    }
    const end = `/${tail.normalize('NFC')}`;
    return (this.byName.get(nameOf(tail)) ?? []).filter((path) => `/${path.normalize('NFC')}`.endsWith(end));
  }

  private add(file: string): void {
    for (let path = file; path && !this.all.has(path); path = path.slice(0, Math.max(0, path.lastIndexOf('/')))) {
      this.all.add(path);
      const slash = path.lastIndexOf('/');
      remember(this.byName, nameOf(path), () => []).push(path);
      remember(this.children, path.slice(0, Math.max(0, slash)), () => []).push(path.slice(slash + 1));
    }
  }
}
