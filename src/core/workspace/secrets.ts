import { remember } from '../base/memoize';
import { memoizeByText } from '../base/memoizeByText';
import { pauses } from '../base/pauses';
import { problem, type Place, type Problem } from '../base/problems';
import { plural, positionsIn } from '../base/text';
import { findAssignedSecrets } from './secretAssignments';
import { syntaxOf, type Syntax } from './secretFileKinds';
import { findShapedSecrets, type SecretSpan } from './secretPatterns';
import { findVendorSecrets } from './vendorSecrets';

export interface Secret {
  kind: string;
  line: number;
  columns: [number, number];
}

export interface Redacted {
  /** Has as many lines as the original, so line ranges still hold. */
  text: string;
  secrets: Secret[];
}

export const REDACTION_MARKER = '[REDACTED';

const MAX_REPORTED = 100;
export const SCANNED_AT_ONCE = 200_000;
/** More than the longest private key that the patterns match. */
const OVERLAP = 21_000;

/** A part at a time: megabytes at once would stall the thread, and can overflow a pattern's stack. */
async function findUnnamedSecrets(text: string): Promise<SecretSpan[]> {
  const spans: SecretSpan[] = [];
  const pause = pauses();
  for (let from = 0; from < text.length; from += SCANNED_AT_ONCE) {
    await pause();
    const offset = Math.max(0, from - OVERLAP);
    const part = text.slice(offset, from + SCANNED_AT_ONCE + OVERLAP);
    for (const found of [...findShapedSecrets(part), ...(await findVendorSecrets(part))]) {
      const [start, end] = [offset + found.start, offset + found.end];
      if (end > from && start < from + SCANNED_AT_ONCE) spans.push({ ...found, start, end });
    }
  }
  return spans;
}

function merged(spans: SecretSpan[]): SecretSpan[] {
  const result: SecretSpan[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else result.push({ ...span });
  }
  return result;
}

async function redact(text: string, syntax: Syntax): Promise<Redacted> {
  const spans = merged([...(await findUnnamedSecrets(text)), ...(await findAssignedSecrets(text, syntax))]);
  if (spans.length === 0) return { text, secrets: [] };
  const positionOf = positionsIn(text);
  const secrets: Secret[] = [];
  let redacted = '';
  let copied = 0;
  for (const { start, end, kind } of spans) {
    const hidden = text.slice(start, end).split('\n');
    // Each further line keeps the sign that a diff gave it.
    const signs = hidden.map((line, at) => (at > 0 && /^[-+ ]/.test(line) ? line.charAt(0) : ''));
    redacted += text.slice(copied, start) + signs.map((sign) => `${sign}${REDACTION_MARKER} ${kind}]`).join('\n');
    copied = end;
    const { line, column } = positionOf(start);
    secrets.push({ kind, line, columns: [column, column + (hidden[0]?.length ?? 0)] });
  }
  return { text: redacted + text.slice(copied), secrets };
}

const resultsFor = memoizeByText(() => new Map<RegExp | string, Promise<Redacted>>());

/**
 * Give it a whole file, since a range may hold only the middle of a key. Its `path` tells settings from code; without
 * one, the text may be either.
 */
export function redactSecrets(text: string, path?: string): Promise<Redacted> {
  const syntax = syntaxOf(path);
  return remember(resultsFor(text), syntax.openers ?? syntax.kind, () => redact(text, syntax));
}

export function secretProblems(secrets: Secret[], place: Place): Problem[] {
  return secrets.map(({ kind, line, columns }) =>
    problem('secret.redacted', `A likely ${kind} is hidden from the model. Move it to an environment variable.`, {
      ...place,
      line,
      columns,
    }),
  );
}

/** A dump of credentials would bury every other problem. */
export function withFewerSecrets(problems: Problem[]): Problem[] {
  const secrets = problems.filter(({ code }) => code === 'secret.redacted');
  const next = secrets[MAX_REPORTED];
  if (!next) return problems;
  const message = `From here on, ${plural(secrets.length - MAX_REPORTED, 'likely secret')} went unlisted, all hidden from the model. Put the file in .hermesignore.`;
  return [
    ...secrets.slice(0, MAX_REPORTED),
    { ...next, message },
    ...problems.filter(({ code }) => code !== next.code),
  ];
}
