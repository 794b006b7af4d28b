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
  /** By a tail in small letters, the paths that end in it, by the name before it. Filled when asked for. */
  private readonly byTail = new Map<string, Map<string, string[]>>();
  private readonly exact = new Map<string, string[]>();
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
  endingInAnyCase(tail: string): readonly string[] {
    const names = tail.normalize('NFC').toLowerCase().split('/');
    let paths = this.byName.get(nameOf(tail)) ?? [];
    // A thousand packages may each have a `src/index.ts`, and each a rule that names it.
    for (let length = 1; length < names.length && paths.length > 0; length++) {
      const byFolder = remember(this.byTail, names.slice(-length).join('/'), () => {
        const groups = new Map<string, string[]>();
        for (const path of paths) {
          const folder = path.split('/').at(-length - 1);
          if (folder) remember(groups, nameOf(folder), () => []).push(path);
        }
        return groups;
      });
      paths = byFolder.get(names.at(-length - 1) ?? '') ?? [];
    }
    return paths;
  }

  /** In the order that they were given. `tail` may have a `*` after its first folder. */
  endingIn(tail: string): readonly string[] {
    return remember(this.exact, tail, () => this.find(tail));
  }

  private find(tail: string): string[] {
    if (tail.includes('*')) {
      const start = tail.slice(0, tail.indexOf('*'));
      const matches = globMatcher(`**/${tail}`, false);
      return [...this.all].filter((path) => path.includes(start) && matches(path));
    }
    const end = `/${tail.normalize('NFC')}`;
    return this.endingInAnyCase(tail).filter((path) => `/${path.normalize('NFC')}`.endsWith(end));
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
