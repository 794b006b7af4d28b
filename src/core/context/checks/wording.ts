import type { Markdown } from '../formats/markdown';
import type { LinePlace } from '../formats/namedPaths';

const REACH = 200;
const SENTENCE_END = /[.!?;]\s/;
const EXAMPLE = /\b(examples?|like|such as|eg)\b/i;
const PAST_BEFORE = /\b(the (old|former|removed|deleted)|formerly|used to be|(renamed|moved) from)\b/i;
const PAST_AFTER =
  /^[^\p{L}]*((was|were|has been|have been|is|are) (removed|deleted|renamed|moved|replaced|gone)|no longer exists?)\b/iu;

/** A list's item, or a line that no sentence runs into or out of: a blank one, a heading, a table's row, a fence. */
const ITEM = /^[\s>]*([-*+]|\d+[.)])\s/;
const ALONE = /^[\s>]*($|[#|<]|```|~~~)/;

/** Whether the line at `index` goes on from the one above it, as wrapped text does. */
function isWrapped(lines: string[], index: number): boolean {
  const [above = '', own = ''] = [lines[index - 1], lines[index]];
  return !ALONE.test(above) && !ALONE.test(own) && !ITEM.test(own);
}

/** The words of its sentence before a mention, without those in code. */
function wordsBefore(lines: string[], { line, columns: [start] }: LinePlace): string {
  let text = (lines[line - 1] ?? '').slice(0, start);
  for (let index = line - 1; text.length < REACH && isWrapped(lines, index); index--)
    text = `${lines[index - 1]?.trimEnd()} ${text.trimStart()}`;
  return (
    text
      .replace(/`[^`]*`/g, '')
      .slice(-REACH)
      .replace(/\be\.g\./gi, 'eg')
      .split(SENTENCE_END)
      .at(-1) ?? ''
  );
}

function wordsAfter(lines: string[], { line, columns: [, end] }: LinePlace): string {
  const next = isWrapped(lines, line) ? lines[line] : '';
  return `${lines[line - 1]?.slice(end, end + REACH).trimEnd()} ${next?.trimStart().slice(0, REACH)}`;
}

export const isGivenAsExample = (lines: string[], mention: LinePlace): boolean =>
  EXAMPLE.test(wordsBefore(lines, mention));

/** Not every project has git ignore what it generates. */
export const isSaidToBeGenerated = (lines: string[], named: LinePlace & { path: string }): boolean =>
  /\b_*generated_*\b/i.test(`${wordsBefore(lines, named)} ${named.path}`);

/** A rule that warns of a removed file is right about it. */
export function isSaidToBeGone(lines: string[], mention: LinePlace): boolean {
  return PAST_BEFORE.test(wordsBefore(lines, mention)) || PAST_AFTER.test(wordsAfter(lines, mention));
}

const SHELL = /^(|(ba|z|fi)?sh|shell\w*|console|terminal|powershell|pwsh|cmd)$/i;

/** A block of commands is meant to be run here. A block in any other language is a sample, with made-up names. */
export function withoutSamples({ lines, blocks }: Markdown): string[] {
  const kept = [...lines];
  for (const { kind, label = '', start, end } of blocks)
    if (kind === 'fence' && !SHELL.test(label)) kept.fill('', start, end);
  return kept;
}
