import { pauses } from './pauses';

/** Each token as text or as bytes, in the order of their ranks. */
export type Tokens = Iterable<string | ArrayLike<number>>;

const SLOTS = 2 ** 19;
const TABLE_BYTES = 1_500_000;
const NONE = 2 ** 30;
const encoder = new TextEncoder();

/**
 * Counts the tokens of a word by byte-pair encoding. The tokenizer library builds its table in one long step and keeps
 * it as 200,000 strings. This one is built between pauses, in three flat arrays.
 */
export class BytePairs {
  private readonly bytes = new Uint8Array(TABLE_BYTES);
  /** Where each token starts in `bytes`, by rank. */
  private readonly starts = new Uint32Array(SLOTS / 2);
  /** Open addressing. A slot holds a rank plus one. */
  private readonly slots = new Uint32Array(SLOTS);
  private word = new Uint8Array(0);

  static async of(tokens: Tokens): Promise<BytePairs> {
    const table = new BytePairs();
    const pause = pauses();
    let rank = 0;
    for (const token of tokens) {
      table.add(typeof token === 'string' ? encoder.encode(token) : token, rank++);
      if (rank % 1024 === 0) await pause();
    }
    return table;
  }

  count(text: string): number {
    if (this.word.length < 3 * text.length) this.word = new Uint8Array(3 * text.length);
    const length = encoder.encodeInto(text, this.word).written;
    if (this.rankOf(0, length) !== NONE) return 1;
    // Every byte starts as a part. The two neighbours that make the token of lowest rank merge, until none do.
    const edges: number[] = [];
    for (let at = 0; at <= length; at++) edges.push(at);
    const pairAt = (part: number) =>
      part + 2 < edges.length ? this.rankOf(edges[part] ?? 0, edges[part + 2] ?? 0) : NONE;
    const ranks = edges.map((part) => pairAt(part));
    for (;;) {
      let best = 0;
      for (let part = 1; part < ranks.length; part++) if ((ranks[part] ?? NONE) < (ranks[best] ?? NONE)) best = part;
      if (ranks[best] === NONE) return edges.length - 1;
      edges.splice(best + 1, 1);
      ranks.splice(best + 1, 1);
      ranks[best] = pairAt(best);
      if (best > 0) ranks[best - 1] = pairAt(best - 1);
    }
  }

  private add(token: ArrayLike<number>, rank: number): void {
    const start = this.starts[rank] ?? 0;
    const end = (this.starts[rank + 1] = start + token.length);
    this.bytes.set(token, start);
    let slot = slotOf(this.bytes, start, end);
    while (this.slots[slot]) slot = (slot + 1) % SLOTS;
    this.slots[slot] = rank + 1;
  }

  private rankOf(from: number, to: number): number {
    const { bytes, starts, slots, word } = this;
    for (let slot = slotOf(word, from, to), next; (next = slots[slot]); slot = (slot + 1) % SLOTS) {
      let known = starts[next - 1] ?? 0;
      if ((starts[next] ?? 0) - known !== to - from) continue;
      let at = from;
      while (at < to && word[at] === bytes[known++]) at++;
      if (at === to) return next - 1;
    }
    return NONE;
  }
}

function slotOf(bytes: Uint8Array, from: number, to: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = from; at < to; at++) hash = Math.imul(hash ^ (bytes[at] ?? 0), 0x01000193);
  return (hash ^ (hash >>> 15)) & (SLOTS - 1);
}
