import type { ModelEvent } from '../../core/model/messages';

const OPEN = '<think>';
const CLOSE = '</think>';

/** Some servers leave reasoning in the text, as a `<think>` block at its very start. Tags may span pieces. */
export class ThinkTags {
  #place: 'start' | 'inside' | 'after' = 'start';
  #held = '';

  *push(piece: string): Generator<ModelEvent> {
    this.#held += piece;
    if (this.#place === 'start') {
      const opening = this.#held.trimStart();
      if (opening.length < OPEN.length && OPEN.startsWith(opening)) return;
      this.#place = opening.startsWith(OPEN) ? 'inside' : 'after';
      if (this.#place === 'inside') this.#held = opening.slice(OPEN.length);
    }
    if (this.#place === 'inside') {
      const end = this.#held.indexOf(CLOSE);
      if (end < 0) {
        const tag = this.#held.lastIndexOf('<');
        yield* this.flush(tag >= 0 && CLOSE.startsWith(this.#held.slice(tag)) ? tag : undefined);
        return;
      }
      yield* this.flush(end);
      this.#held = this.#held.slice(CLOSE.length);
      this.#place = 'after';
    }
    yield* this.flush();
  }

  *flush(length = this.#held.length): Generator<ModelEvent> {
    const text = this.#held.slice(0, length);
    this.#held = this.#held.slice(length);
    if (text) yield { type: this.#place === 'inside' ? 'reasoning' : 'text', text };
  }
}
