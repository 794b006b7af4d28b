import type { ConversationRow } from '../../src/protocol';

const plain = (text: string) => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

/** Those whose title holds every word, whatever its case and accents. */
export function rowsMatching(rows: ConversationRow[], filter: string): ConversationRow[] {
  const words = plain(filter).split(/\s+/);
  return rows.filter(({ title }) => words.every((word) => plain(title).includes(word)));
}

const MINUTE = 60_000;

export function age(time: number, now: number): string {
  const minutes = Math.floor((now - time) / MINUTE);
  const hours = Math.floor(minutes / 60);
  const days = Math.floor(hours / 24);
  if (days >= 7) return new Date(time).toLocaleDateString('en-US', { dateStyle: 'medium' });
  if (days > 0) return days === 1 ? '1 day ago' : `${days} days ago`;
  if (hours > 0) return `${hours} h ago`;
  return minutes > 0 ? `${minutes} min ago` : 'just now';
}

export const dateAndTime = (time: number): string =>
  new Date(time).toLocaleString('en-US', { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' });

/** The titles that several rows have. */
export function repeatedTitles(rows: ConversationRow[]): Set<string> {
  const seen = new Set<string>();
  return new Set(rows.map(({ title }) => title).filter((title) => seen.size === seen.add(title).size));
}
