/** What models write in place of a text that they do not repeat. */
const MEANS_UNCHANGED =
  /\b(?:unchanged|unmodified|same|omitted|existing|previous|original|rest|tbd|todo|null|n\/a|no (?:changes?|updates?)|not changed|as (?:before|above|is|it is))\b/i;
const FILLER = new Set(
  `a above all and are as be been before below brevity change changed changes content current discoveries else
  everything existing file for from goes has have here in is it keep kept leave left md n needed no not null of omitted
  open operating original other paragraph paragraphs part parts pivots previous problem questions remain remainder
  remaining remains rest same section sections see stay stays strategy tbd text the theory this to todo unchanged
  unmodified update updates version was`.split(/\s+/),
);
const ONLY_BRACKETED = /^[\s*_>-]*(?:\[[^\]]*\]|\([^)]*\)|<[^>]*>|\{[^}]*\}|(?:\.{3}|…)(?:.*(?:\.{3}|…))?)[\s*_.]*$/;

export const lowerCaseWordsIn = (text: string): string[] =>
  text.toLowerCase().match(/\p{Ideographic}|[\p{L}\p{N}]+/gu) ?? [];

/** Whether all that it says is that there is nothing to say, as "[unchanged]" and "Same as before." do. */
export const saysUnchanged = (text: string): boolean =>
  MEANS_UNCHANGED.test(text) && lowerCaseWordsIn(text).every((word) => FILLER.has(word));

/** A piece of `draft` that may stand for text left out. What the part holds already is none, and nor is code. */
export function placeholderIn(draft: string, current: string): string | undefined {
  const prose = draft.replace(/^(`{3,}|~{3,})[^]*?^\1|`[^`\n]*`/gm, 'code');
  const suspects = [
    ...prose.split('\n').filter((line) => ONLY_BRACKETED.test(line)),
    ...(prose.match(/\[[^\]\n]*\](?![([:])/g) ?? []).filter(
      (span) => MEANS_UNCHANGED.test(span) || /^\[(?:\.{3}|…)/.test(span),
    ),
    ...prose
      .split(/[.!?;](?:\s|$)|[\n()]/)
      .filter((sentence) => lowerCaseWordsIn(sentence).length > 1 && saysUnchanged(sentence)),
  ];
  return suspects.map((suspect) => suspect.trim()).find((suspect) => !current.includes(suspect));
}
