import { pauses } from '../pauses';
import { childOf } from '../workspace/paths';

export interface PathEntry {
  /** Relative to the workspace folder, after the folder's name where there are several. */
  name: string;
  isFolder: boolean;
}

interface Indexed extends PathEntry {
  folded: string;
  /** Where its last part starts in `folded`. */
  base: number;
  /** One bit for each class of letter in it. */
  letters: number;
  baseLetters: number;
}

interface Query {
  /** One for each typed word. */
  tests: ((text: string) => boolean)[];
  holdsName: (text: string, from: number) => boolean;
  letters: number;
  /** The last word, and its part after the last slash. */
  word: string;
  name: string;
  nameLetters: number;
}

const LONGEST = 255;
const TIERS = 6;

/** The paths of a workspace folder, for a quick first cut before fuzzy ranking. */
export class PathIndex {
  /** Searching short paths first takes the place of a sort, and lets a search stop early. */
  private byLength = Array.from({ length: LONGEST + 1 }, (): Indexed[] => []);
  private readonly names = new Set<string>();

  /** Adds files and the folders above them. */
  async add(files: string[], prefix = ''): Promise<void> {
    const pause = pauses();
    const added = this.byLength.map((): PathEntry[] => []);
    for (const [index, file] of files.entries()) {
      let name = prefix ? childOf(prefix, file) : file;
      for (let isFolder = false; name && !this.names.has(name); isFolder = true) {
        this.names.add(name);
        added[Math.min(name.length, LONGEST)]?.push({ name, isFolder });
        name = name.slice(0, Math.max(0, name.lastIndexOf('/')));
      }
      if (index % 256 === 0) await pause();
    }
    // A search waits mostly for memory, so entries and their text are laid out in the order that it reads them.
    for (const [length, entries] of added.entries()) {
      const foldedNames = entries
        .map(({ name }) => fold(name))
        .join('\0')
        .split('\0');
      for (const [index, { name, isFolder }] of entries.entries()) {
        const folded = foldedNames[index] ?? '';
        const base = folded.lastIndexOf('/') + 1;
        this.byLength[length]?.push({
          name,
          isFolder,
          folded,
          base,
          letters: lettersOf(folded),
          baseLetters: lettersOf(folded, base),
        });
      }
      await pause();
    }
  }

  /** Removes these and all below them. */
  async remove(names: string[]): Promise<void> {
    const gone = new Set(names.filter((name) => this.names.has(name)));
    if (gone.size === 0) return;
    const pause = pauses();
    let hasFolders = false;
    // A folder is shorter than its entries, so it is met before them.
    for (const [length, entries] of this.byLength.entries()) {
      this.byLength[length] = entries.filter(({ name, isFolder }) => {
        if (!gone.has(name) && !(hasFolders && gone.has(name.slice(0, Math.max(0, name.lastIndexOf('/'))))))
          return true;
        if (isFolder) gone.add(name);
        hasFolders ||= isFolder;
        this.names.delete(name);
        return false;
      });
      await pause();
    }
  }

  /** The likeliest `limit` paths that hold each typed word's letters in order. */
  async shortlist(typed: string, limit: number, wanted: (entry: PathEntry) => boolean): Promise<PathEntry[]> {
    const query = queryOf(typed);
    const tiers = Array.from({ length: TIERS }, (): PathEntry[] => []);
    const pause = pauses();
    // The tiers up to this one already fill the list.
    let cutoff = TIERS;
    for (const entries of this.byLength) {
      for (const entry of entries) {
        if ((entry.letters & query.letters) !== query.letters || !wanted(entry)) continue;
        const tier = tierOf(entry, query, cutoff);
        if (tier >= cutoff || !query.tests.every((holds) => holds(entry.folded))) continue;
        tiers[tier]?.push(entry);
        let total = 0;
        const full = tiers.findIndex(({ length }) => (total += length) >= limit);
        if (full >= 0) cutoff = full;
      }
      if (cutoff === 0) break;
      await pause();
    }
    return tiers.flat().slice(0, limit);
  }
}

function fold(text: string): string {
  return (/[^ -~]/.test(text) ? text.normalize('NFD').replace(/[\u0300-\u036f]/g, '') : text).toLowerCase();
}

function lettersOf(text: string, from = 0): number {
  let bits = 0;
  for (let at = from; at < text.length; at++) {
    const code = text.charCodeAt(at);
    bits |= 1 << (code >= 97 && code <= 122 ? code - 97 : 26 + (code % 5));
  }
  return bits;
}

function queryOf(typed: string): Query {
  const words = fold(typed).split(' ').filter(Boolean);
  const word = words.at(-1) ?? '';
  const name = word.slice(word.lastIndexOf('/') + 1);
  return {
    tests: words.map(inOrder),
    holdsName: inOrder(name),
    letters: lettersOf(words.join('')),
    word,
    name,
    nameLetters: lettersOf(name),
  };
}

/** Lower is better: a name that starts as typed, then the word unbroken, then scattered letters. Exact below `cutoff`. */
function tierOf(
  { folded, base, baseLetters }: Indexed,
  { word, name, nameLetters, holdsName }: Query,
  cutoff: number,
): number {
  const mayBeInName = (baseLetters & nameLetters) === nameLetters;
  if (mayBeInName && folded.startsWith(name, base)) return word === name || folded.includes(word) ? 0 : 1;
  if (cutoff <= (mayBeInName ? 2 : 3)) return TIERS;
  if (folded.includes(word)) return folded.includes(name, base) ? 2 : 3;
  return cutoff > 4 && mayBeInName && holdsName(folded, base) ? 4 : 5;
}

/** A test for whether a text holds these letters in order. Each step is forced, so it takes linear time. */
function inOrder(letters: string): (text: string, from?: number) => boolean {
  const codes = letters.split('').map((letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const pattern = new RegExp(codes.map((code) => `[^${code}]*${code}`).join(''), 'y');
  return (text, from = 0) => {
    pattern.lastIndex = from;
    return pattern.test(text);
  };
}
