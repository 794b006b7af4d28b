import { problem } from '../base/problems';
import { listOf } from '../base/text';
import { screenOutput } from '../workspace/commandOutput';
import type { Gate } from '../workspace/gate';
import { secretSummary } from '../workspace/secrets';
import type { Reference, Resolved } from './reference';

const MOST_FILES_READ = 50;

/** Attaches text that comes from no file. */
export async function redacted(
  gate: Gate,
  { text: name, origin }: Pick<Reference, 'text' | 'origin'>,
  text: string,
): Promise<Resolved> {
  const { text: content, secrets } = await gate.redact(text);
  return { state: 'loaded', content, problems: secretSummary(name, secrets.length, origin) };
}

/** The same for what a command printed in `folder`. */
export async function redactedOutput(
  gate: Gate,
  reference: Pick<Reference, 'text' | 'origin'>,
  { line, folder }: { line: string; folder: string },
  output: string,
): Promise<Resolved> {
  const { text, hiddenFrom, drawnFrom } = await screenOutput(gate, output, line, folder);
  // A file's own kind tells more of its secrets than a line of output does.
  for (const file of drawnFrom.slice(0, MOST_FILES_READ)) await gate.read(file);
  const { problems = [], ...resolved } = await redacted(gate, reference, text);
  const message = `${reference.text} holds lines of ${listOf(hiddenFrom)} that a model may not read, and they are hidden from it.`;
  const hidden = hiddenFrom.length > 0 ? [problem('secret.redacted', message, reference.origin)] : [];
  return { ...resolved, drawnFrom, problems: [...hidden, ...problems] };
}
