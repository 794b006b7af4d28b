export interface PathEntry {
  /** Relative to the workspace folder, after the folder's name where there are several. */
  name: string;
  isFolder: boolean;
}

export function fold(text: string): string {
  return (/[^\0 -~]/.test(text) ? text.normalize('NFD').replace(/[\u0300-\u036f]/g, '') : text).toLowerCase();
}

/** Starts each name in a `NameList`. No path holds it. */
export const START = '\0';

const bitOf = (code: number) => 1 << (code >= 97 && code <= 122 ? code - 97 : 26 + (code % 5));
const escaped = (text: string) =>
  text.split('').map((letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** What a search looks for: this text unbroken, or its letters in order. */
export class Letters {
  readonly bits: number;
  readonly unbroken: RegExp;
  /** Each step is forced, so it takes linear time. */
  readonly inOrder: RegExp;

  constructor(text: string) {
    const codes = escaped(text);
    this.bits = text
      .split('')
      .reduce((bits, letter) => (letter === START ? bits : bits | bitOf(letter.charCodeAt(0))), 0);
    this.unbroken = new RegExp(codes.join(''), 'g');
    this.inOrder = new RegExp(codes.map((code) => `[^\\0${code}]*${code}`).join(''), 'y');
  }
}

/** Folded names as one text, which the engine searches many times faster than it visits as many strings. */
export class NameList {
  private readonly text: string;
  /** Where each name's `START` is, then the text's length. */
  private readonly starts: Int32Array;
  /** For each name, one bit for each class of letter in it. */
  private readonly bits: Int32Array;

  constructor(names: string[]) {
    const text = (this.text = fold(['', ...names].join(START)));
    const starts = (this.starts = new Int32Array(names.length + 1).fill(text.length));
    const bits = (this.bits = new Int32Array(names.length));
    for (let at = 0, index = -1; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === 0) starts[++index] = at;
      else bits[index] = (bits[index] ?? 0) | bitOf(code);
    }
  }

  /** The indexes of the names that hold the letters side by side. */
  withUnbroken({ unbroken }: Letters): number[] {
    const { text, starts, bits } = this;
    const found: number[] = [];
    for (let index = 0; index < bits.length; index++) {
      unbroken.lastIndex = starts[index] ?? 0;
      if (!unbroken.test(text)) break;
      while ((starts[index + 1] ?? Infinity) < unbroken.lastIndex) index++;
      found.push(index);
    }
    return found;
  }

  withInOrder(letters: Letters): number[] {
    const found: number[] = [];
    for (let index = 0; index < this.bits.length; index++) if (this.holdsInOrder(index, letters)) found.push(index);
    return found;
  }

  holdsInOrder(index: number, { bits, inOrder }: Letters): boolean {
    if (((this.bits[index] ?? 0) & bits) !== bits) return false;
    inOrder.lastIndex = (this.starts[index] ?? 0) + 1;
    return inOrder.test(this.text);
  }

  holds(index: number, word: string): boolean {
    return this.text.slice(this.starts[index], this.starts[index + 1]).includes(word);
  }
}

/** Paths of one length, ready to search by the whole path and by its last part. */
export class PathShelf {
  readonly paths: NameList;
  readonly lastParts: NameList;

  constructor(readonly entries: PathEntry[]) {
    this.paths = new NameList(entries.map(({ name }) => name));
    this.lastParts = new NameList(entries.map(({ name }) => name.slice(name.lastIndexOf('/') + 1)));
  }
}
