/** What a claim in a rule refers to, for the editor's hover and Ctrl-click. */
import { extname } from 'pathe';
import { fenced, linesOf, printable } from '../base/text';
import { isAsWritten, type CheckedProject } from '../context/checks/check';
import type { ClaimTarget, JudgedClaim } from '../context/claims/claim';
import { claimsOf } from '../context/claims/claims';
import { definitionOfTarget } from '../context/claims/names';
import type { Gate } from '../workspace/gate';
import { listDirectory } from '../workspace/listing';
import { escapeMarkdown } from './contextReport';

const PREVIEW_LINES = 12;
const LINE_CHARACTERS = 160;
const LISTED_ENTRIES = 20;

export type ConfirmedClaim = JudgedClaim & { target: ClaimTarget };

/** Those of one rule file that refer to something, and whose columns are the file's own. */
export async function confirmedClaimsIn(project: CheckedProject, file: string): Promise<ConfirmedClaim[]> {
  const rule = project.rules.find(({ place }) => place.file === file);
  if (!rule) return [];
  return (await claimsOf(project, rule)).filter(
    (claim): claim is ConfirmedClaim =>
      claim.target !== undefined && claim.target.file !== project.gate.root && isAsWritten(rule, claim.line),
  );
}

/** A name's definition, else its first use. */
export async function placeOfTarget(project: CheckedProject, gate: Gate, target: ClaimTarget): Promise<ClaimTarget> {
  const { file, line, symbol } = await definitionOfTarget(project, target);
  const read = symbol && !line ? await gate.readPlain(file) : undefined;
  if (!symbol || read?.state !== 'loaded') return { file, line };
  const holds = (text: string): boolean =>
    text.includes(symbol) && [/\W+/, /[^\w-]+/].some((gap) => text.split(gap).includes(symbol));
  return { file, line: linesOf(read.text).findIndex(holds) + 1 || undefined };
}

/** Markdown: a folder's entries, or a file's lines from that place on, without secrets. */
export async function previewOfTarget(gate: Gate, { file, line }: ClaimTarget): Promise<string> {
  const name = escapeMarkdown(gate.display(file)).replace(/[*_]/g, '\\$&');
  const verdict = await gate.judge(file);
  if (verdict.state === 'allowed' && verdict.kind === 'directory') {
    const entries = await listDirectory(gate, file);
    const names = entries.map(({ name, kind }) => printable(name) + (kind === 'directory' ? '/' : ''));
    const rest = names.length > LISTED_ENTRIES ? [`and ${names.length - LISTED_ENTRIES} more`] : [];
    return `**${name}/**\n\n${fenced([...names.slice(0, LISTED_ENTRIES), ...rest].join('\n'), 'text')}`;
  }
  const read = await gate.read(file);
  if (read.state !== 'loaded') return `**${name}**${read.binary ? '' : ` ${escapeMarkdown(read.reason)}.`}`;
  const lines = linesOf(read.text).slice((line ?? 1) - 1);
  const own = line && !/\.(mdc?|markdown)$/i.test(file) ? definitionAtStartOf(lines) : lines;
  const indent = line ? Math.max(0, indentOf(own[0] ?? '')) : 0;
  const shown = own.slice(0, PREVIEW_LINES).map((whole) => {
    const text = whole.slice(Math.min(indent, Math.max(0, indentOf(whole))));
    return text.length > LINE_CHARACTERS ? `${text.slice(0, LINE_CHARACTERS).toWellFormed()}…` : text;
  });
  const text = [...shown, ...(own.length > PREVIEW_LINES ? ['…'] : [])].join('\n').trimEnd();
  return `**${name}${line ? `:${line}` : ''}**\n\n${fenced(text, /^\.(\w+)$/.exec(extname(file))?.[1] ?? 'text')}`;
}

/** -1 for an empty line. */
const indentOf = (line: string): number => line.search(/\S/);

/** The first line, those that are indented below it, and its own brackets. */
function definitionAtStartOf(lines: string[]): string[] {
  const depth = indentOf(lines[0] ?? '');
  const belongs = (line: string): boolean =>
    !line.trim() || indentOf(line) > depth || (indentOf(line) === depth && /^\s*([{})\]]|end\b)/.test(line));
  const end = lines.findIndex((line, at) => at > 0 && !belongs(line));
  const own = end < 0 ? lines : lines.slice(0, end);
  return own.slice(0, own.findLastIndex((line) => line.trim()) + 1);
}
