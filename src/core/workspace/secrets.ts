import { remember } from '../base/memoize';
import { memoizeByText } from '../base/memoizeByText';
import { pauses } from '../base/pauses';
import { problem, type Place, type Problem } from '../base/problems';
import { plural, positionsIn } from '../base/text';
import { isMadeUpSecret, KnownSecrets, type KnownSecret } from './knownSecrets';
import { withoutEscapes } from './plainText';
import { findAssignedSecrets } from './secretAssignments';
import { syntaxOf, type Syntax } from './secretFileKinds';
import { findShapedSecrets, withoutOverlaps, type SecretSpan } from './secretPatterns';
import { findVendorSecrets } from './vendorSecrets';

declare const GATED: unique symbol;

/** Text that has had its last look for secrets. A request and a served answer take no other. */
export type GatedText = string & { readonly [GATED]: true };

export interface Secret extends KnownSecret {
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

async function findSecrets(text: string, syntax: Syntax): Promise<SecretSpan[]> {
  return [...(await findUnnamedSecrets(text)), ...(await findAssignedSecrets(text, syntax))];
}

/** A colour code as JSON or a program spells it. It stays in the text, but must not mask the secret beside it. */
const SPELLED_COLOUR = /(?:\\{1,2}(?:u001b|x1b|033|e)|\^\[|\u241b)\[[\d;]*[mK]/gi;

async function findColouredSecrets(text: string, syntax: Syntax): Promise<SecretSpan[]> {
  const bare = text.replace(SPELLED_COLOUR, '');
  if (bare.length === text.length) return [];
  // Where each character of the bare text stands in the whole.
  const offsets = new Uint32Array(bare.length);
  let [from, filled] = [0, 0];
  for (const { 0: code, index } of [...text.matchAll(SPELLED_COLOUR), { 0: '', index: text.length }]) {
    while (from < index) offsets[filled++] = from++;
    from += code.length;
  }
  const spans = await findSecrets(bare, syntax);
  return spans.map(({ start, end, kind }) => ({ start: offsets[start] ?? 0, end: (offsets[end - 1] ?? 0) + 1, kind }));
}

function withMarkers(text: string, found: SecretSpan[]): Redacted {
  const spans = withoutOverlaps(found);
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
    secrets.push({ value: text.slice(start, end), kind, line, columns: [column, column + (hidden[0]?.length ?? 0)] });
  }
  return { text: redacted + text.slice(copied), secrets };
}

/** What the text tells by itself. A value that is a secret in one line is one in every line. */
async function redactAlone(text: string, syntax: Syntax): Promise<Redacted & { spans: SecretSpan[] }> {
  const found = [...(await findSecrets(text, syntax)), ...(await findColouredSecrets(text, syntax))];
  const values = found.map(({ start, end, kind }) => ({ value: text.slice(start, end), kind }));
  const spans = [...found, ...new KnownSecrets(values.filter((value) => !isMadeUpSecret(value))).spansIn(text)];
  return { ...withMarkers(text, spans), spans };
}

const resultsFor = memoizeByText(() => new Map<RegExp | string, ReturnType<typeof redactAlone>>());

/**
 * Give it a whole file, since a range may hold only the middle of a key. Its `path` tells settings from code; without
 * one, the text may be either. What it finds joins `known`, and what `known` holds is hidden too.
 */
export async function redactSecrets(written: string, path?: string, known?: KnownSecrets): Promise<Redacted> {
  const [text, syntax] = [withoutEscapes(written), syntaxOf(path)];
  const { spans, ...alone } = await remember(resultsFor(text), syntax.openers ?? syntax.kind, () =>
    redactAlone(text, syntax),
  );
  known?.learn(alone.secrets.filter((secret) => !isMadeUpSecret(secret)));
  const more = known?.spansIn(text) ?? [];
  return more.length > 0 ? withMarkers(text, [...spans, ...more]) : alone;
}

/** For text that was redacted already, since a value may have become known only afterwards. */
export function hideKnownSecrets(text: string, known: KnownSecrets | undefined): { text: GatedText; count: number } {
  const hidden = withMarkers(text, known?.spansIn(text) ?? []);
  return { text: hidden.text as GatedText, count: hidden.secrets.length };
}

export const joinGated = (texts: GatedText[], separator: string): GatedText => texts.join(separator) as GatedText;

/** For text that has no lines of its own to point at. */
export function secretSummary(name: string, count: number, place?: Place): Problem[] {
  const message = `${name} holds ${plural(count, 'likely secret')}, hidden from the model. Replace any that leaked.`;
  return count > 0 ? [problem('secret.redacted', message, place)] : [];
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
