import { plainTextOf } from './plainText';
import { redactSecrets, type Redacted } from './secrets';

interface Version {
  path: string;
  text: string;
}

const redacted = ({ path, text }: Version): Promise<Redacted> => redactSecrets(plainTextOf(text, path) ?? text, path);

/**
 * Whether a later reader would see a value that is hidden now. A secret is known by the name beside it and by the kind
 * of its file, so a change to either can uncover it.
 */
export async function uncoversSecret(before: Version, after: Version): Promise<boolean> {
  const [was, is] = await Promise.all([redacted(before), redacted(after)]);
  const timesIn = ({ text }: Redacted, value: string) => text.split(value).length;
  // Of a key that spans lines, any one line is too much.
  const values = new Set(was.secrets.flatMap(({ value }) => value.match(/\S[^\n]*/g) ?? []));
  return [...values].some((value) => is.text.includes(value) && timesIn(is, value) > timesIn(was, value));
}
