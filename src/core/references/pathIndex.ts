import { batchesOf, pauses } from '../base/pauses';
import { childOf } from '../workspace/paths';
import { fold, Letters, PathShelf, START, type PathEntry } from './pathShelf';

const LONGEST = 255;

const folderOf = (name: string) => name.slice(0, Math.max(0, name.lastIndexOf('/')));

/** The paths of a workspace folder, for a quick first cut before fuzzy ranking. */
export class PathIndex {
  /** Searching short paths first takes the place of a sort, and lets a search stop early. */
  private readonly byLength = new Array<PathShelf>(LONGEST + 1).fill(new PathShelf([]));
  private readonly names = new Set<string>();

  /** Adds files and the folders above them. */
  async add(files: string[], prefix = ''): Promise<void> {
    const added = this.byLength.map((): PathEntry[] => []);
    for await (const batch of batchesOf(files)) {
      for (const file of batch) {
        let name = prefix ? childOf(prefix, file) : file;
        for (let isFolder = false; name && !this.names.has(name); isFolder = true) {
          this.names.add(name);
          added[Math.min(name.length, LONGEST)]?.push({ name, isFolder });
          name = folderOf(name);
        }
      }
    }
    await this.restock((entries, length) => entries.concat(added[length] ?? []));
  }

  /** Removes these and all below them. */
  async remove(names: string[]): Promise<void> {
    const gone = new Set(names.filter((name) => this.names.has(name)));
    if (gone.size === 0) return;
    let hasFolders = false;
    // A folder is shorter than its entries, so it is met before them.
    await this.restock((entries) =>
      entries.filter(({ name, isFolder }) => {
        if (!gone.has(name) && !(hasFolders && gone.has(folderOf(name)))) return true;
        if (isFolder) gone.add(name);
        hasFolders ||= isFolder;
        this.names.delete(name);
        return false;
      }),
    );
  }

  /** The likeliest `limit` paths that hold each typed word's letters in order. */
  async shortlist(typed: string, limit: number, wanted: (entry: PathEntry) => boolean): Promise<PathEntry[]> {
    const words = fold(typed.replaceAll(START, '')).split(' ').filter(Boolean);
    const required = words.map((word) => new Letters(word));
    const found = new Set<PathEntry>();
    const pause = pauses();
    for (const search of searchesFor(words.at(-1) ?? '')) {
      for (const shelf of this.byLength.filter(({ entries }) => entries.length > 0)) {
        for (const index of search(shelf)) {
          const entry = shelf.entries[index];
          if (!entry || !wanted(entry) || !required.every((word) => shelf.paths.holdsInOrder(index, word))) continue;
          if (found.add(entry).size >= limit) return [...found];
        }
        await pause();
      }
    }
    return [...found];
  }

  /** `change` only adds or only removes. */
  private async restock(change: (entries: PathEntry[], length: number) => PathEntry[]): Promise<void> {
    const pause = pauses();
    for (const [length, { entries }] of this.byLength.entries()) {
      const changed = change(entries, length);
      if (changed.length !== entries.length) this.byLength[length] = new PathShelf(changed);
      await pause();
    }
  }
}

/** The best first: a name that starts as typed, then the word unbroken, then scattered letters. */
function searchesFor(word: string): ((shelf: PathShelf) => number[])[] {
  const name = word.slice(word.lastIndexOf('/') + 1);
  const [ofWord, ofName, ofStart] = [new Letters(word), new Letters(name), new Letters(START + name)];
  const withWord = (letters: Letters) => (shelf: PathShelf) =>
    shelf.lastParts.withUnbroken(letters).filter((index) => word === name || shelf.paths.holds(index, word));
  const inFolder = ({ paths }: PathShelf) => paths.withUnbroken(ofWord);
  const scattered = ({ paths }: PathShelf) => paths.withInOrder(ofWord);
  // After a slash, every name starts as typed.
  if (name === '') return word === '' ? [scattered] : [inFolder, scattered];
  return [
    withWord(ofStart),
    ...(word === name ? [] : [({ lastParts }: PathShelf) => lastParts.withUnbroken(ofStart)]),
    withWord(ofName),
    inFolder,
    ({ lastParts }) => lastParts.withInOrder(ofName),
    scattered,
  ];
}
