import { problem } from '../base/problems';
import { plural } from '../base/text';
import { redactSecrets } from '../workspace/secrets';
import type { Reference, Resolved } from './reference';

/** Attaches text that comes from no file, and so has not passed the gate. */
export async function redacted(
  { text: name, origin }: Pick<Reference, 'text' | 'origin'>,
  text: string,
): Promise<Resolved> {
  const { text: content, secrets } = await redactSecrets(text);
  const message = `${name} holds ${plural(secrets.length, 'likely secret')}, hidden from the model. Replace any that leaked.`;
  return {
    state: 'loaded',
    content,
    problems: secrets.length > 0 ? [problem('secret.redacted', message, origin)] : [],
  };
}
