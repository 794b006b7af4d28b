import { blank } from '../formats/markdown';

export interface RuleLine {
  /** From 0. */
  index: number;
  /** Without the spaces around it, and without the folders in its links and `@` paths, which differ in a copy. */
  text: string;
}

const COMMENT = /<!--[^]*?(?:-->|$)/g;
/** A heading, a code fence, an import, or a line without a word. */
const SAYS_NOTHING = /^(?:#{1,6} |```|~~~|@\S+$|[^\p{L}\p{N}]*$)/u;

/** The lines that tell a model something. Copies of one rule often differ in the others. */
export function ruleLinesOf(text: string): RuleLine[] {
  return text
    .replace(COMMENT, (found) => (found.endsWith('-->') ? blank(found) : found))
    .split('\n')
    .map((line, index) => ({ index, text: line.trim() }))
    .filter((line) => !SAYS_NOTHING.test(line.text))
    .map(({ index, text }) => ({ index, text: withoutFolders(text) }));
}

/** `sync` turns an import in a sentence into a link, so the two read alike. */
const withoutFolders = (line: string): string =>
  line.replace(/\[([^[\]\s]{1,500})\]\(\1\)/g, '@$1').replace(/(?<=\]\(|(?<!\w)@)[^\s():]{0,500}\//g, '');
