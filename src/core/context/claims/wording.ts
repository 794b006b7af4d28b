/** What the English around a claim says of it. */
import { remember } from '../../base/memoize';
import type { Markdown } from '../formats/markdown';
import type { LinePlace } from '../formats/namedPaths';

const REACH = 200;
const SENTENCE_END = /[.!?;]\s/;
const EXAMPLE = /\b(examples?|like|such as|eg|for instance|naming|named?|patterns?|conventions?|format)\b/i;
const PAST_BEFORE =
  /\b(the (old|former|removed|deleted|legacy|retired|previous)|formerly|previously|used to|(renamed|moved|migrated|ported|extracted) from|removed|deleted|replace[sd]?|replacing|no longer|was called|superse[dc]\w+)\b/i;
const PAST_AFTER =
  /^[^\p{L}]*(?!(where|when|whose|if|unless|until|once|so)\b)(?:[\p{L}-]+ +){0,2}?((was|were|has been|have been|is|are|got) (now |since |all )?(removed|deleted|renamed|moved|replaced|gone|retired|dropped|deprecated|obsolete)|no longer|(does|do)( not|n't) exist)\b|^[^\p{L}]*(removed|deleted|deprecated|legacy)\b(?! \p{L})/iu;
const DENIAL =
  /\b(no|not|never|nor|neither|don't|doesn't|isn't|won't|avoid|without|instead of|rather than|bad|wrong|incorrect|deprecated|legacy|forbidden|banned)\b|[❌✗🚫]/iu;
const ABSENCE =
  /\b(there(?: is| are|'s) no|(?:has|have|with) no|no such|(?:does|do)(?: not|n't) (?:have|exist|define|use))\b|\b(no( [a-z]+)?|not)\W*$/i;
const GENERATED =
  /\b_*(auto-?)?generat(ed|es)_*\b|\b(git-?ignored|untracked|not (committed|tracked|checked in)|build (output|artifacts?)|at run ?time)\b/i;
const YET_TO_BE =
  /\b(creat(e|es|ing)|new|add an?|writes?|written|saved?|outputs?|produces?|emits?|if (it |one |they )?(exists?|present)|optional(ly)?|planned|future|will|would|todo|proposed)\b/i;
const PLACEHOLDER =
  /^(my|your|some|example|sample|dummy|fake|foo|bar|baz|xxx+|yyy|xyz|nnnn?|yyyy|here|specific|whatever|something|placeholder)$/i;

/** A list's item, or a line that no sentence runs into or out of: a blank one, a heading, a table's row, a fence. */
const ITEM = /^[\s>]*([-*+]|\d+[.)])\s/;
const ALONE = /^[\s>]*($|[#|<]|```|~~~)/;

/** Whether the line at `index` goes on from the one above it, as wrapped text does. */
function isWrapped(lines: string[], index: number): boolean {
  const [above = '', own = ''] = [lines[index - 1], lines[index]];
  return !ALONE.test(above) && !ALONE.test(own) && !ITEM.test(own);
}

/** Its sentence up to a claim. */
export function textBefore(lines: string[], { line, columns: [start] }: LinePlace): string {
  let text = (lines[line - 1] ?? '').slice(0, start);
  for (let index = line - 1; text.length < REACH && isWrapped(lines, index); index--)
    text = `${lines[index - 1]?.trimEnd()} ${text.trimStart()}`;
  return (
    text
      .replace(/\b(e\.g|i\.e)\./gi, (short) => short.replaceAll('.', ''))
      .split(SENTENCE_END)
      .at(-1) ?? ''
  );
}

export function textAfter(lines: string[], { line, columns: [, end] }: LinePlace): string {
  const next = isWrapped(lines, line) ? lines[line] : '';
  const text = `${lines[line - 1]?.slice(end, end + REACH).trimEnd()} ${next?.trimStart().slice(0, REACH)}`;
  return text.split(SENTENCE_END)[0] ?? '';
}

/** Without those in code, which the claim's own span may have left open. */
const wordsBefore = (lines: string[], place: LinePlace): string =>
  textBefore(lines, place)
    .replace(/`[^`]*(`|$)/g, '')
    .slice(-REACH);

function wordsAfter(lines: string[], place: LinePlace): string {
  const isInSpan = textBefore(lines, place).split('`').length % 2 === 0;
  return `${isInSpan ? '`' : ''}${textAfter(lines, place)}`.replace(/`[^`]*(`|$)/g, '');
}

export const isGivenAsExample = (lines: string[], place: LinePlace): boolean =>
  EXAMPLE.test(wordsBefore(lines, place)) || /\beg\b/.test(textBefore(lines, place));

/** Not every project has git ignore what it generates. */
export const isSaidToBeGenerated = (lines: string[], named: LinePlace & { path: string }): boolean =>
  GENERATED.test(`${wordsBefore(lines, named)} ${named.path} ${wordsAfter(lines, named).slice(0, 40)}`);

/** A rule that warns of what is removed or absent is right about it. */
export function isSaidToBeGone(lines: string[], place: LinePlace): boolean {
  const before = wordsBefore(lines, place);
  return PAST_BEFORE.test(before) || ABSENCE.test(before) || PAST_AFTER.test(wordsAfter(lines, place));
}

/** What a rule forbids need not exist. */
export const isDenied = (lines: string[], place: LinePlace): boolean => DENIAL.test(wordsBefore(lines, place));

/** Nor need what the reader or a program is to make. */
export const isYetToBe = (lines: string[], place: LinePlace): boolean =>
  YET_TO_BE.test(`${wordsBefore(lines, place)} ${wordsAfter(lines, place).slice(0, 30)}`);

/** The words of a name or a path, in small letters. */
export const wordsOfName = (name: string): string[] =>
  (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? []).map((word) => word.toLowerCase());

export const isMadeUp = (name: string): boolean =>
  /path\/to\b/.test(name) || wordsOfName(name).some((word) => PLACEHOLDER.test(word));

/** As `task-1.md` and `[name].json` do. Such a file may also be real. */
export const standsForMany = (path: string): boolean => /(\[[^\]]+\]|[a-z][-_]0*[12])\.\w+$/.test(path);

const proseBlocks = new WeakMap<Markdown['blocks'], Markdown['blocks']>();

/** The heading above a line, and the sentence that leads to its list or code block. */
export function introductionOf({ lines, blocks }: Markdown, line: number): string {
  const prose = remember(proseBlocks, blocks, () =>
    blocks.filter(({ kind, depth }) => kind === 'heading' || (kind === 'paragraph' && depth === 0)),
  );
  const heading = prose.findLast(({ kind, end }) => end < line && kind === 'heading');
  const lead = prose.findLast(({ kind, end }) => end < line && kind === 'paragraph');
  const sentence = lead && lead.start > (heading?.start ?? -1) ? lines.slice(lead.start, lead.end).join(' ') : '';
  return `${heading?.label ?? ''}\n${/:\W*$/.test(sentence) ? sentence.split(SENTENCE_END).at(-1) : ''}`;
}

/** The first lines of the list's items, or the table's rows, among which `line` stands. */
export function listAround(blocks: Markdown['blocks'], line: number): number[] {
  const own = blocks.findLast(({ kind, start, end }) => ['item', 'row'].includes(kind) && start < line && line <= end);
  if (!own) return [];
  const alike = blocks.filter(({ kind, depth }) => kind === own.kind && depth === own.depth);
  let [first, last] = [alike.indexOf(own), alike.indexOf(own)];
  while (first > 0 && alike[first - 1]?.end === alike[first]?.start) first--;
  while (alike[last + 1] && alike[last]?.end === alike[last + 1]?.start) last++;
  return alike.slice(first, last + 1).map(({ start }) => start + 1);
}

const NO_PRESENT_FACT =
  /\b(removed|deleted|deprecated|legacy|obsolete|history|historical|changelog|migration guide|before|anti-?patterns?|bad|wrong|don't|never|avoid|planned|future|roadmap|proposed|todo)\b|[❌🚫]/iu;

/** Whether it stands under words such as "Removed" or "Planned". */
export function isOutOfTime(markdown: Markdown, line: number): boolean {
  const [heading = '', sentence = ''] = introductionOf(markdown, line)
    .replace(/`[^`]*`/g, '')
    .split('\n');
  // Further into a sentence, such a word is about something else.
  const opening = sentence.split(' ', 5).join(' ');
  return NO_PRESENT_FACT.test(`${heading} ${opening}`) || /\b(removed|deleted|no longer|deprecated)\b/i.test(sentence);
}

const SHELL = /^(|(ba|z|fi)?sh|shell\w*|console|terminal|powershell|pwsh|cmd)$/i;

export const isShell = (language = ''): boolean => SHELL.test(language);

/** A block of commands is meant to be run here. A block in any other language is a sample, with made-up names. */
export function withoutSamples({ lines, blocks }: Markdown): string[] {
  const kept = [...lines];
  for (const { kind, label, start, end } of blocks) if (kind === 'fence' && !isShell(label)) kept.fill('', start, end);
  return kept;
}
