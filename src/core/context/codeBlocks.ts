import type MarkdownIt from 'markdown-it';

let blockParser: MarkdownIt | undefined;

/** For each of a Markdown text's lines, whether it lies in a code block. */
export async function codeLines(text: string, lines: string[]): Promise<boolean[]> {
  if (!/```|~~~|^( {4}|\t)/m.test(text)) return [];
  blockParser ??= new (await import('markdown-it')).default().disable('inline');
  const isCode = new Array<boolean>(lines.length).fill(false);
  for (const { type, map } of blockParser.parse(text, {})) {
    if (!map || (type !== 'fence' && type !== 'code_block')) continue;
    // Includes may be indented, so an indented block is code only if it holds something else.
    if (type === 'fence' || lines.slice(...map).some((line) => /^\s*[^@\s]/.test(line))) isCode.fill(true, ...map);
  }
  return isCode;
}
