import type { CountTokens } from '../tokens';

// Few tokens are longer, and a piece that comes out short is only a little wasteful.
const MOST_CHARACTERS_A_TOKEN = 8;

/** A start of `text` that fits `room`. It ends at a line end unless that would waste much. */
export function headOf(text: string, room: number, count: CountTokens): string {
  let head = text.slice(0, Math.floor(room * MOST_CHARACTERS_A_TOKEN));
  for (;;) {
    if (head.length < text.length) {
      const lineEnd = head.lastIndexOf('\n') + 1;
      head = lineEnd > head.length * 0.8 ? head.slice(0, lineEnd) : head.replace(/[\ud800-\udbff]$/, '');
    }
    const tokens = count(head);
    if (tokens <= room) return head;
    head = head.slice(0, Math.floor((head.length * room) / tokens));
  }
}
