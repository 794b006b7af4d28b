/** The most text that another program passes on whole. */
export interface TextLimit {
  characters?: number;
  /** As UTF-8. */
  bytes?: number;
  lines?: number;
}

/** How much of the limit a text takes. Above 1, it does not fit. */
export function shareOfLimit(text: string, { characters, bytes, lines }: TextLimit): number {
  return Math.max(
    characters ? text.length / characters : 0,
    bytes ? new TextEncoder().encode(text).length / bytes : 0,
    lines ? text.split('\n').length / lines : 0,
  );
}

export const scaledLimit = (limit: TextLimit, factor: number): TextLimit =>
  Object.fromEntries(Object.entries(limit).map(([unit, most]) => [unit, most * factor]));

/** A text that does not fit loses its last lines, and gets `ending` in their place. */
export function cutToLimit(text: string, limit: TextLimit, ending: string): string {
  if (shareOfLimit(text, limit) <= 1) return text;
  for (let kept = text; ;) {
    const share = shareOfLimit(`${kept}\n${ending}`, limit);
    if (share <= 1 || !kept) return `${kept}\n${ending}`;
    const end = Math.floor(kept.length / share);
    const lineEnd = kept.lastIndexOf('\n', end);
    kept = kept.slice(0, lineEnd > end / 2 ? lineEnd : end).toWellFormed();
  }
}
