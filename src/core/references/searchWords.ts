import { fencedLines } from '../docs/prose';
import type { Gate } from '../workspace/gate';

// The strictest provider takes no more.
const MAX_WORDS = 50;
const MAX_CHARACTERS = 400;
const MARKER = /\[REDACTED [^\]]*\]/g;

/** What goes to a search provider: one line, without pasted code and likely secrets. */
export async function searchWordsOf(gate: Gate, written: string): Promise<{ words: string; leftOut: string[] }> {
  const { text, secrets } = await gate.redact(written);
  const lines = text.replace(MARKER, ' ').split(/\r?\n/);
  const isFenced = fencedLines(lines);
  const all = lines.flatMap((line, at) => (isFenced[at] ? [] : (line.match(/[^\s\p{Cc}]+/gu) ?? [])));
  const words = all
    .slice(0, MAX_WORDS)
    .join(' ')
    .slice(0, MAX_CHARACTERS)
    .replace(/[\s\ud800-\udbff]$/, '');
  const leftOut = [
    secrets.length > 0 && 'a likely secret',
    isFenced.includes(true) && 'the fenced code',
    words !== all.join(' ') && `all after ${MAX_WORDS} words or ${MAX_CHARACTERS} characters`,
  ].filter((what) => what !== false);
  return { words: /[\p{L}\p{N}]/u.test(words) ? words : '', leftOut };
}
