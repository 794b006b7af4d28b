/** The line by which `sync` knows its own copies, and whether a person has changed one since. */
import { sha256 } from '../../base/digest';

export const STAMP_WORDS = 'Written by hermes-context sync';
/** A comment in Markdown, or in a header, where it names the original too. */
const STAMP = new RegExp(`^(?:<!--|#) ${STAMP_WORDS} \\(([0-9a-f]{8})\\)(?: from (.+)\\. Edit that file\\.$|.*)`, 'm');

/** Formatters add and remove blank lines and the spaces at a line's end, which is no edit. */
export const copiedContentOf = (text: string): string =>
  text
    .replace(STAMP, '')
    .split('\n')
    .flatMap((line) => line.trimEnd() || [])
    .join('\n');

const checksumOf = async (text: string): Promise<string> =>
  (await sha256(new TextEncoder().encode(copiedContentOf(text)))).slice(0, 8);

/** The stamp at the top of a copy. `original` is relative to the project's root. */
export function stampIn(text: string): { checksum: string; original?: string } | undefined {
  const [, checksum, original] = STAMP.exec(text.trimStart().split('\n', 2).join('\n')) ?? [];
  return checksum ? { checksum, original } : undefined;
}

export const isEditedCopy = async (text: string): Promise<boolean> =>
  stampIn(text)?.checksum !== (await checksumOf(text));

/** For what stands between two markers. */
export const stampedPassage = async (text: string): Promise<string> =>
  `<!-- ${STAMP_WORDS} (${await checksumOf(text)}). Edit the original, then run it again. -->\n${text && `\n${text}\n`}`;

/** The stamp stands in the header, so the body is the same as the original's. */
export async function stampedFile(original: string, header: string[], body: string): Promise<string> {
  const rest = `${header.join('\n')}\n---\n\n${body}\n`;
  return `---\n# ${STAMP_WORDS} (${await checksumOf(`---\n${rest}`)}) from ${original}. Edit that file.\n${rest}`;
}
