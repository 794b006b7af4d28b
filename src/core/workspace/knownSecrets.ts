import { remember } from '../base/memoize';
import type { SecretSpan } from './secretPatterns';
import { Threshold, isPlaceholder, isSecret, looksGenerated, namesASecret } from './secretValues';

export interface KnownSecret {
  value: string;
  kind: string;
}

/** Words of this length are a passphrase, and no longer something that a text may hold by chance. */
const PASSPHRASE_LENGTH = 16;
/** Compilers and test runners shorten a long value, so this much of either end counts as well. */
const END_LENGTH = 12;
/** A text is searched in one pass, for a short piece of each value. No distinctive value is shorter. */
const PIECE_LENGTH = 6;
/** Tokens of one service all begin alike, and each would be compared wherever one of them stands. */
const MOST_SHARING_A_PIECE = 8;
const WORD_CHARACTER = /[\p{L}\p{N}_]/u;
const RUNS = ['01234567890', 'abcdefghijklmnopqrstuvwxyz'];
const JOINED_WORDS = /^[a-z]+\d?(?:[-_/.:](?:[a-z]+\d?|\d{1,3}))+$/;

/** No service issues a key such as `token-1` or `v1/rules`. It is a test's or a mistake, and code has the same words. */
export const isMadeUpSecret = ({ value, kind }: KnownSecret): boolean =>
  kind !== 'password' && value.length < PASSPHRASE_LENGTH && JOINED_WORDS.test(value);

/** Whether it can be hidden everywhere. A password such as `postgres` is hidden only where it is set. */
function isDistinctive(value: string): boolean {
  if (value.length < PIECE_LENGTH || isPlaceholder(value)) return false;
  if (RUNS.some((run) => run.includes(value.toLowerCase()))) return false;
  if (value.length >= PASSPHRASE_LENGTH || /^\d{8,}$/.test(value)) return true;
  return isSecret(value.replaceAll(' ', ''), Threshold.notJustWords) && !namesASecret(value);
}

/** Five bits a step, so that a character has left the 30 bits once a whole piece has followed it. */
const rolled = (hash: number, code: number): number => ((hash << 5) ^ code) & 0x3fffffff;

interface Piece extends KnownSecret {
  /** Where it ends in the value. */
  end: number;
}

/** The values that are known to be secret. They are held in memory alone. */
export class KnownSecrets {
  private readonly kinds = new Map<string, string>();
  private readonly piecesByHash = new Map<number, Piece[]>();

  constructor(secrets: KnownSecret[] = []) {
    this.learn(secrets);
  }

  /** Plain data, so that a worker can receive it. */
  get all(): KnownSecret[] {
    return [...this.kinds].map(([value, kind]) => ({ value, kind }));
  }

  learn(secrets: KnownSecret[]): void {
    for (const { value: whole, kind } of secrets) {
      // The lines that frame a key are the same in every key.
      for (const value of whole.split(/\n|\\n|-----[A-Z ]+-----/).map((line) => line.trim())) {
        if (this.kinds.has(value) || !isDistinctive(value)) continue;
        const forms = [value, encodeURIComponent(value.toWellFormed()), JSON.stringify(value).slice(1, -1)];
        // A copy, since a slice would keep its whole file in memory.
        for (const form of new Set(forms)) this.add({ value: [...form].join(''), kind });
      }
    }
  }

  /** Where they stand in `text`. The spans may overlap. */
  spansIn(text: string): SecretSpan[] {
    const spans: SecretSpan[] = [];
    if (this.kinds.size === 0) return spans;
    for (let [at, hash, covered] = [0, 0, 0]; at < text.length; at++) {
      hash = rolled(hash, text.charCodeAt(at));
      const pieces = at < covered ? undefined : this.piecesByHash.get(hash);
      if (!pieces) continue;
      for (const piece of pieces) {
        const span = spanAround(text, at + 1, piece);
        if (span) spans.push(span);
        covered = Math.max(covered, span?.end ?? 0);
      }
    }
    return spans;
  }

  /** By its first and its last piece, or the nearest to them that few other values have. */
  private add(secret: KnownSecret): void {
    const { value, kind } = secret;
    this.kinds.set(value, kind);
    const sharing = (end: number): Piece[] => {
      let hash = 0;
      for (let at = end - PIECE_LENGTH; at < end; at++) hash = rolled(hash, value.charCodeAt(at));
      return remember(this.piecesByHash, hash, () => []);
    };
    let [first, last] = [PIECE_LENGTH, value.length];
    while (first < last && sharing(first).length >= MOST_SHARING_A_PIECE) first++;
    while (first < last && sharing(last).length >= MOST_SHARING_A_PIECE) last--;
    for (const end of new Set([first, last])) sharing(end).push({ ...secret, end });
  }
}

/** What `text` has of the value around `offset`, if that is all of it, or too long and random to be chance. */
function spanAround(text: string, offset: number, { value, kind, end: pieceEnd }: Piece): SecretSpan | undefined {
  const shift = offset - pieceEnd;
  let [from, to] = [pieceEnd, pieceEnd];
  while (from > 0 && text[shift + from - 1] === value[from - 1]) from--;
  while (to < value.length && text[shift + to] === value[to]) to++;
  const [start, end, length] = [shift + from, shift + to, to - from];
  if (length < Math.min(END_LENGTH, value.length)) return undefined;
  const isWord = !WORD_CHARACTER.test(text.charAt(start - 1) + text.charAt(end));
  const isWhole = length === value.length && (isWord || length >= PASSPHRASE_LENGTH);
  return isWhole || length >= 4 * END_LENGTH || looksGenerated(value.slice(from, to))
    ? { start, end, kind }
    : undefined;
}
