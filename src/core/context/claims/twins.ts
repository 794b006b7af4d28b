import { wordsOfName } from './wording';

/** How near two names are: 0 if only letter case or separators differ, 1 if one word is added or left out, 2 if one is replaced. */
export function distanceOfNames(a: string[], b: string[]): number | undefined {
  if (a.join('') === b.join('')) return 0;
  const [short, long] = a.length <= b.length ? [a, b] : [b, a];
  if (long.length - short.length > 1) return undefined;
  const first = long.findIndex((word, at) => word !== short[at]);
  const isReplaced = short.length === long.length;
  if (long.slice(first + 1).join() !== short.slice(first + Number(isReplaced)).join()) return undefined;
  if (isReplaced && [`${a[first]}s`, `${a[first]}es`].includes(b[first] ?? '')) return 0;
  if (isReplaced && [`${b[first]}s`, `${b[first]}es`].includes(a[first] ?? '')) return 0;
  // What is left alike must be enough to tell.
  return short.length - Number(isReplaced) >= 2 ? 1 + Number(isReplaced) : undefined;
}

/** The one of `others` that is nearest to `name`, unless several are as near. */
export function twinAmong(name: string, others: Iterable<string>, farthest = 1): string | undefined {
  const words = wordsOfName(name);
  const byDistance: string[][] = [[], [], []];
  for (const other of others) {
    const distance = other === name ? undefined : distanceOfNames(words, wordsOfName(other));
    if (distance !== undefined && distance <= farthest) byDistance[distance]?.push(other);
  }
  const nearest = byDistance.find(({ length }) => length > 0);
  return nearest?.length === 1 ? nearest[0] : undefined;
}
