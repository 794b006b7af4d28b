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
}

const SLICE_MS = 8;
const TIERS = 6;
const LENGTHS = 256;

const fold = (text: string) =>
  (/[^ -~]/.test(text) ? text.normalize('NFD').replace(/[\u0300-\u036f]/g, '') : text).toLowerCase();

function lettersOf(text: string): number {
  let bits = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    bits |= 1 << (code >= 97 && code <= 122 ? code - 97 : 26 + (code % 5));
  }
  return bits;
}

/** The paths of a workspace folder, for a quick first cut before fuzzy ranking. */
export class PathIndex {
  private entries: Indexed[] = [];
  private readonly names = new Set<string>();

  has(name: string): boolean {
    return this.names.has(name);
  }

  /** Adds files and the folders above them, pausing so that other work can run. */
  async add(files: string[], prefix = ''): Promise<void> {
    let pauseAt = Date.now() + SLICE_MS;
    for (const [index, file] of files.entries()) {
      let name = prefix ? childOf(prefix, file) : file;
      for (let isFolder = false; name && !this.names.has(name); isFolder = true) {
        const folded = fold(name);
        this.names.add(name);
        this.entries.push({ name, isFolder, folded, base: folded.lastIndexOf('/') + 1, letters: lettersOf(folded) });
        name = name.slice(0, Math.max(0, name.lastIndexOf('/')));
      }
      if (index % 256 === 0 && Date.now() > pauseAt) {
        await new Promise((resume) => setTimeout(resume));
        pauseAt = Date.now() + SLICE_MS;
      }
    }
  }

  /** Removes these and all below them. */
  remove(names: string[]): void {
    const known = names.filter((name) => this.names.has(name));
    if (known.length === 0) return;
    const gone = new Set(known);
    const folders = this.entries
      .filter(({ name, isFolder }) => isFolder && gone.has(name))
      .map(({ name }) => `${name}/`);
    this.entries = this.entries.filter(({ name }) => {
      const stays = !gone.has(name) && !folders.some((folder) => name.startsWith(folder));
      if (!stays) this.names.delete(name);
      return stays;
    });
  }

  /** The likeliest `limit` paths that hold each typed word's letters in order. */
  shortlist(typed: string, limit: number, wanted: (entry: PathEntry) => boolean): PathEntry[] {
    const words = fold(typed).split(' ').filter(Boolean);
    const letters = lettersOf(words.join(''));
    const last = words.at(-1) ?? '';
    const lastName = last.slice(last.lastIndexOf('/') + 1);
    // Buckets by tier and then length take the place of a sort.
    const buckets: (Indexed[] | undefined)[] = new Array<undefined>(TIERS * LENGTHS).fill(undefined);
    for (const entry of this.entries) {
      if ((entry.letters & letters) !== letters || !wanted(entry)) continue;
      if (!words.every((word) => holdsInOrder(entry.folded, word, 0))) continue;
      const place = tierOf(entry, last, lastName) * LENGTHS + Math.min(entry.folded.length, LENGTHS - 1);
      const bucket = (buckets[place] ??= []);
      if (bucket.length < limit) bucket.push(entry);
    }
    const best: PathEntry[] = [];
    for (const bucket of buckets) if (bucket && best.length < limit) best.push(...bucket);
    return best.slice(0, limit);
  }
}

function tierOf({ folded, base }: Indexed, word: string, name: string): number {
  const isWhole = folded.includes(word);
  if (folded.startsWith(name, base)) return isWhole ? 0 : 1;
  if (isWhole) return folded.includes(name, base) ? 2 : 3;
  return holdsInOrder(folded, name, base) ? 4 : 5;
}

function holdsInOrder(text: string, letters: string, from: number): boolean {
  let at = from - 1;
  for (let index = 0; index < letters.length; index++) {
    if ((at = text.indexOf(letters.charAt(index), at + 1)) < 0) return false;
  }
  return true;
}
