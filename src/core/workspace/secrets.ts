import { memoizeByText } from '../memoizeByText';
import { problem, type Place, type Problem } from '../problems';
import { plural, positionsIn } from '../text';
import { findCommonSecrets, type SecretSpan } from './secretPatterns';
import { isPlaceholder } from './secretValues';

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
// A file must not be able to switch the scan off, and our own patterns hide only the password of a URL.
const UNUSED_RULES = /filter-comments|basicauth|database-connection-string/;

async function findVendorSecrets(text: string): Promise<SecretSpan[]> {
  const [{ lintSource }, preset] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/secretlint-rule-preset-recommend'),
  ]);
  const rules = preset.rules
    .filter(({ meta }) => !UNUSED_RULES.test(meta.id))
    .map((rule) => ({ id: rule.meta.id, rule }));
  const { messages } = await lintSource({
    source: { content: text, filePath: 'text', ext: '', contentType: 'text' },
    options: { config: { rules }, noPhysicFilePath: true },
  });
  return messages
    .map(({ range: [start, end], ruleId }) => {
      // Some rules report the value's length from the start of its name.
      const rest = /^[\w+/=-]*/.exec(text.slice(end, end + 200))?.[0] ?? '';
      return { start, end: end + rest.length, kind: `${ruleId.replace(/.*rule-/, '')} secret` };
    })
    .filter(({ start, end, kind }) => kind.startsWith('privatekey') || !isPlaceholder(text.slice(start, end)));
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

/** Give it a whole file: a range may hold only the middle of a key. */
export const redactSecrets = memoizeByText(async (text): Promise<Redacted> => {
  const spans = merged([...findCommonSecrets(text), ...(await findVendorSecrets(text))]);
  if (spans.length === 0) return { text, secrets: [] };
  const positionOf = positionsIn(text);
  const secrets: Secret[] = [];
  let redacted = '';
  let copied = 0;
  for (const { start, end, kind } of spans) {
    const hidden = text.slice(start, end).split('\n');
    redacted += text.slice(copied, start) + hidden.map(() => `${REDACTION_MARKER} ${kind}]`).join('\n');
    copied = end;
    const { line, column } = positionOf(start);
    secrets.push({ kind, line, columns: [column, column + (hidden[0]?.length ?? 0)] });
  }
  return { text: redacted + text.slice(copied), secrets };
});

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
