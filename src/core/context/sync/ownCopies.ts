import { dirname } from 'pathe';
import { importsInProse } from '../assistants/imports';
import { parseMarkdown } from '../formats/markdown';
import type { ProjectDraft } from './projectDraft';
import { withLineEdits, type LineEdit } from './includedText';
import type { SharedRule } from './sharedRules';

/**
 * A tool's own file without what it repeats of a shared rule: a line that imports it, all of its text, or whole sections
 * word for word. Nothing smaller is taken, since the sentences around it would lose their sense.
 */
export async function withoutShared(
  draft: ProjectDraft,
  file: string,
  text: string,
  rule: SharedRule,
): Promise<string> {
  const originals = await Promise.all(rule.parts.map(async ({ realPath }) => (await draft.textOf(realPath)) ?? ''));
  const { lines, blocks } = await parseMarkdown(text);
  const isTaken = lines.map(() => false);

  for (const { start, end, realPath } of await draft.finder.importsIn(text, dirname(file), importsInProse)) {
    const index = text.slice(0, start).split('\n').length - 1;
    const isAlone = lines[index]?.trim() === text.slice(start, end);
    if (isAlone && rule.parts.some((part) => part.realPath === realPath)) isTaken[index] = true;
  }
  for (const original of originals.map((own) => own.trim()).filter(Boolean)) {
    const at = `\n${text}\n`.indexOf(`\n${original}\n`);
    const first = text.slice(0, at).split('\n').length - 1;
    if (at >= 0) isTaken.fill(true, first, first + original.split('\n').length);
  }

  const headings = blocks.filter(({ kind, depth }) => kind === 'heading' && depth === 0);
  const sections = [{ start: 0, end: 0, level: Infinity }, ...headings];
  const isShared = (own: string): boolean => originals.some((original) => `\n${original}\n`.includes(`\n${own}\n`));
  // From the end, since a heading must stay while a section under it does.
  let keptLevel = 0;
  for (const [index, { start, end, level = 0 }] of [...sections.entries()].reverse()) {
    const next = sections[index + 1]?.start ?? lines.length;
    const body = lines.slice(end, next).join('\n').trim();
    const isRepeat = body ? isShared(body) : isShared(lines.slice(start, end).join('\n'));
    if (isRepeat) isTaken.fill(true, keptLevel > level ? end + 1 : start, next);
    if (!isRepeat || keptLevel > level) keptLevel = level;
  }

  const edits: LineEdit[] = [];
  for (const index of lines.keys()) {
    const last = edits.at(-1);
    if (isTaken[index] && last?.last === index - 1) last.last = index;
    else if (isTaken[index]) edits.push({ first: index, last: index, text: '' });
  }
  if (edits.length === 0) return text;
  const rest = withLineEdits(text, edits).replace(/^\n+/, '').trimEnd();
  // A title that only names the file is no rule.
  return /^(# \S+\.md)?$/.test(rest) ? '' : `${rest}\n`;
}
