import { remember } from '../../base/memoize';
import { compareText, plural } from '../../base/text';
import { withReadableQuotes } from '../diagnosticQuotes';
import { unavailable } from '../failures';
import type { Diagnostic } from '../hostSources';
import { nameOfPath } from '../locate';
import { redacted } from '../redaction';
import type { ReferenceHost, Resolver } from '../reference';

export const resolveProblems: Resolver = async (reference, host) => {
  if (!host.editor) return unavailable(reference);
  const { shown, hidden } = await visibleDiagnostics(host);
  const errors = shown.filter(({ severity }) => severity === 'error').length;
  const lines = [`${plural(errors, 'error')}, ${plural(shown.length - errors, 'warning')}.`];
  if (hidden > 0) lines.push(`Left out: ${plural(hidden, 'problem')} in forbidden or outside files.`);
  // Errors go first, so that a cut takes the warnings.
  lines.push(...(await linesOfDiagnostics(shown.sort(bySeverityAndPlace), host)));
  return {
    ...(await redacted(host.gate, reference, lines.join('\n'))),
    drawnFrom: [...new Set(shown.map(({ path }) => path))],
  };
};

export async function linesOfDiagnostics(diagnostics: Diagnostic[], host: ReferenceHost): Promise<string[]> {
  // A draft is only counted, and the search would run at each pause in typing.
  const safe = host.isDraft ? diagnostics : await withReadableQuotes(diagnostics, host);
  return safe.map((diagnostic) => lineOfDiagnostic(diagnostic, host));
}

function lineOfDiagnostic({ path, start, severity, message, source }: Diagnostic, host: ReferenceHost): string {
  const place = `${nameOfPath(host, path)}:${start.line + 1}:${start.character + 1}`;
  return `${place}: ${severity}${source && ` (${source})`}: ${message.replace(/\r?\n/g, '\n  ')}`;
}

/** A message may quote its file, so only those of files that the gate allows are shown. */
export async function visibleDiagnostics({ editor, gate }: ReferenceHost) {
  const all = editor?.diagnostics() ?? [];
  const verdicts = new Map<string, ReturnType<typeof gate.judge>>();
  const shown: Diagnostic[] = [];
  let hidden = 0;
  for (const diagnostic of all) {
    const { state } = await remember(verdicts, diagnostic.path, () => gate.judge(diagnostic.path));
    if (state === 'allowed') shown.push(diagnostic);
    else if (state !== 'missing') hidden++;
  }
  return { shown, hidden };
}

function bySeverityAndPlace(a: Diagnostic, b: Diagnostic): number {
  return compareText(a.severity, b.severity) || compareText(a.path, b.path) || a.start.line - b.start.line;
}
