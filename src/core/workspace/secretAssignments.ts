/** Finds the secrets that a name gives away: beside them, above their column, or around their map. */

import { pauses } from '../base/pauses';
import { findSecretColumns } from './secretColumns';
import { excerptsIn, type SecretExcerpt } from './secretExcerpts';
import type { Syntax } from './secretFileKinds';
import { findSecretsInMaps } from './secretMaps';
import { mayNameASecret } from './secretNames';
import { findShapedSecrets, withoutOverlaps, type SecretSpan } from './secretPatterns';
import { looksGenerated } from './secretValues';
import { findValuesOfNames } from './secretValuesOfNames';

const LONGEST_REST = 200;

async function findInFile(text: string, syntax: Syntax): Promise<SecretSpan[]> {
  if (!mayNameASecret(text)) return [];
  return [
    ...(await findValuesOfNames(text, syntax)),
    ...(syntax.kind === 'text' ? await findSecretColumns(text) : []),
    ...findSecretsInMaps(text, syntax.kind),
  ];
}

/** With offsets in the whole text. A secret of several lines gives a span for each. */
async function findInExcerpt({ lines, syntax }: SecretExcerpt): Promise<SecretSpan[]> {
  const spans: SecretSpan[] = [];
  const quoted = lines.map(({ text }) => text).join('\n');
  const found = await findInFile(quoted, syntax);
  // The shape of a key that spans lines is broken by what stands before each.
  if (quoted.includes('PRIVATE KEY')) for (const span of findShapedSecrets(quoted)) found.push(span);
  let [first, firstStart] = [0, 0];
  for (const { start, end, kind } of withoutOverlaps(found)) {
    for (let line; (line = lines[first]) && firstStart < end; first++) {
      const [from, to] = [Math.max(0, start - firstStart), Math.min(line.text.length, end - firstStart)];
      if (from < to) spans.push({ start: line.start + from, end: line.start + to, kind });
      if (end <= firstStart + line.text.length) break;
      firstStart += line.text.length + 1;
    }
  }
  return spans;
}

export async function findAssignedSecrets(text: string, syntax: Syntax): Promise<SecretSpan[]> {
  const inWhole = await findInFile(text, syntax);
  if (syntax.kind !== 'text' || !mayNameASecret(text)) return withoutOverlaps(inWhole);
  const inExcerpts: SecretSpan[] = [];
  /** By where the line ends. */
  const kindOfLine = new Map<number, Syntax['kind']>();
  const pause = pauses();
  for (const excerpt of excerptsIn(text)) {
    await pause();
    for (const span of await findInExcerpt(excerpt)) inExcerpts.push(span);
    if (excerpt.isExact)
      for (const line of excerpt.lines) kindOfLine.set(line.start + line.text.length, excerpt.syntax.kind);
  }
  // A line of code may be from the middle of a long string, so only what can be a name is given back.
  const isNameOrLabel = ({ start, end }: SecretSpan): boolean => {
    const value = text.slice(start, end);
    const rest = text.slice(end, end + LONGEST_REST).search(/[\r\n]|$/);
    const kind = kindOfLine.get(end + rest);
    const isName = kind === 'code' && /^[A-Za-z_$][\w$.]*[,;)]*$/.test(value) && !/["'`]/.test(text.charAt(start - 1));
    return (isName || kind === 'translations') && !looksGenerated(value);
  };
  return withoutOverlaps([...inExcerpts, ...inWhole.filter((span) => !isNameOrLabel(span))]);
}
