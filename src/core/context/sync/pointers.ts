/** The list in an always-on file that sends assistants without scopes to the scoped rules. */
import { stampedPassage } from '../includes/copyStamp';
import { parseMarkdown } from '../formats/markdown';

const OPENING = '<!-- scoped-rules-begin -->';
const CLOSING = '<!-- scoped-rules-end -->';

export interface PointerList {
  /** The lines of its two markers, from 0. */
  first: number;
  last: number;
  text: string;
  /** Relative to the root. */
  paths: string[];
}

export async function pointerListIn(text: string): Promise<PointerList | undefined> {
  if (!text.includes(OPENING)) return undefined;
  const { lines, isCode } = await parseMarkdown(text);
  const first = lines.findIndex((line, index) => line === OPENING && !isCode[index]);
  const last = lines.indexOf(CLOSING, first);
  if (first < 0 || last < 0) return undefined;
  const inner = lines.slice(first + 1, last).join('\n');
  return {
    first,
    last,
    text: inner,
    paths: Array.from(inner.matchAll(/ read `([^`]+)`\.$/gm), ([, path = '']) => path),
  };
}

export async function withoutPointers(text: string): Promise<string> {
  const list = await pointerListIn(text);
  return list
    ? text
        .split('\n')
        .toSpliced(list.first, list.last - list.first + 1)
        .join('\n')
    : text;
}

/** With its markers. Empty if there is nothing to point to. */
export async function pointerListOf(rules: { path: string; globs: string[] }[]): Promise<string> {
  if (rules.length === 0) return '';
  const lines = rules.map(({ path, globs }) => {
    const named = globs.map((glob) => (glob.startsWith('!') ? `not \`${glob.slice(1)}\`` : `\`${glob}\``));
    return `- Before you work on ${named.join(', ')}, read \`${path}\`.`;
  });
  // Without a heading, the list would seem to belong to the file's last section.
  return [OPENING, await stampedPassage(['## Rules for some files', '', ...lines].join('\n')), CLOSING].join('\n');
}
