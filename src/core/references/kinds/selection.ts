import { normalizeLineEnds } from '../../workspace/decode';
import type { GatedFile, Refusal } from '../../workspace/gate';
import { cellsOf, isNotebook } from '../../workspace/notebook';
import { withoutEscapes } from '../../workspace/plainText';
import { secretProblems } from '../../workspace/secrets';
import { failed, refused, unavailable } from '../failures';
import type { Selection, EditorRange } from '../hostSources';
import { nameOfPath } from '../locate';
import type { LineRange, ReferenceHost, Resolver } from '../reference';
import { excerpt, fenceLanguageOf } from './file';

/** A selection that ends at the start of a line does not hold that line. */
export function linesOfSpan({ start, end }: EditorRange): LineRange {
  return { start: start.line + 1, end: end.character === 0 && end.line > start.line ? end.line : end.line + 1 };
}

export const resolveSelection: Resolver = async (reference, host) => {
  if (!host.editor) return unavailable(reference);
  const selection = host.editor.selection();
  if (!selection?.spans.length) return failed(reference, 'is empty. Select some text in an editor');
  const file = await documentOf(selection, host);
  if (file.state !== 'loaded') {
    const refusal = { ...file, reason: `is in a file that ${file.reason}` };
    return refused(refusal, reference, host);
  }

  const { path, text, spans } = selection;
  if ([path ?? '', file.realPath].some(isNotebook) && cellsOf(file.stored) !== undefined)
    return failed(reference, "is in a notebook's JSON, which holds its outputs. Select in a cell, or use @file");
  const isFile = path !== undefined && text === undefined;
  const name =
    path === undefined ? 'an unsaved document' : `${isFile ? '' : 'a cell or version of '}${nameOfPath(host, path)}`;
  const [safe, original] = [file.text.split('\n'), file.stored.split('\n')];
  return {
    state: 'loaded',
    language: isFile ? fenceLanguageOf(path) : '',
    files: path === undefined ? [] : [file.realPath],
    content: spans
      .map((span) => {
        const { start, end } = linesOfSpan(span);
        const lines = start === end ? `line ${start}` : `lines ${start}-${end}`;
        return `From ${name}, ${lines}:\n${selectedText(span, safe, original)}\n`;
      })
      .join('\n'),
    problems: spans.flatMap((span) => excerpt(file, { ...reference, range: linesOfSpan(span) }).problems ?? []),
  };
};

/** Secrets are looked for in the whole document, since the selection may hold only part of one. */
async function documentOf({ path, text }: Selection, { gate }: ReferenceHost): Promise<GatedFile | Refusal> {
  if (path !== undefined) {
    if (text === undefined) return gate.read(path);
    const verdict = await gate.judge(path);
    if (verdict.state !== 'allowed' && verdict.state !== 'missing') return verdict;
  }
  const stored = normalizeLineEnds(text ?? '');
  const safe = await gate.redact(stored, path);
  const problems = secretProblems(safe.secrets, {});
  const unredacted = withoutEscapes(stored);
  return { state: 'loaded', realPath: path ?? '', text: safe.text, unredacted, stored, problems };
}

/** Redaction shifts columns, so a line with a secret or an escape code is given whole. */
function selectedText(span: EditorRange, safe: string[], original: string[]): string {
  const { start, end } = span;
  return safe
    .slice(start.line, linesOfSpan(span).end)
    .map((line, index) => {
      const at = start.line + index;
      if (line !== original[at]) return line;
      return line.slice(at === start.line ? start.character : 0, at === end.line ? end.character : undefined);
    })
    .join('\n');
}
