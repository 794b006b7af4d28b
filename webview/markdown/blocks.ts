import MarkdownIt from 'markdown-it';

export type Token = ReturnType<MarkdownIt['parse']>[number];

/** A top-level paragraph, list, table or fence. */
export interface TokenBlock {
  tokens: Token[];
  /** 0-based, in the text that was parsed. */
  line: number;
}

const parser = new MarkdownIt({ html: false, linkify: true }).use(pathUnderscores);
// File names such as README.md and main.py are also domain names.
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

// A name such as `__init__.py` or `__tests__/`, with a Windows separator before it, or underscores that follow a `/`.
const IN_A_PATH = /(?:(?<=\w)\\)?_[\p{L}\p{N}_-]{1,100}_(?=[/\\][\p{L}_]|\.[a-z])|(?<=\/)_+(?=[\p{L}\p{N}])/uy;

export function parseBlocks(text: string): TokenBlock[] {
  const blocks: TokenBlock[] = [];
  for (const token of parser.parse(text, {})) {
    if (token.level === 0 && token.nesting >= 0) blocks.push({ tokens: [], line: token.map?.[0] ?? 0 });
    blocks.at(-1)?.tokens.push(token);
  }
  return blocks;
}

// "2" after a list is a paragraph until its "." arrives, so the block before the last can still change.
const OPEN_BLOCKS = 2;

/** Parses a text as it grows. Blocks that can no longer change are parsed once and keep their identity. */
export class GrowingText {
  private settled: TokenBlock[] = [];
  private settledText = '';

  blocks(text: string): TokenBlock[] {
    if (!text.startsWith(this.settledText)) [this.settled, this.settledText] = [[], ''];
    const rest = text.slice(this.settledText.length);
    const open = parseBlocks(rest);
    const done = open.splice(0, Math.max(0, open.length - OPEN_BLOCKS));
    if (done.length > 0) {
      this.settled.push(...done);
      const lines = rest.split(/(?<=\n|\r(?!\n))/, open[0]?.line);
      this.settledText += lines.join('');
    }
    return [...this.settled, ...open];
  }
}

/** Keeps the underscores of a path from being read as emphasis. */
function pathUnderscores(parser: MarkdownIt): void {
  parser.inline.ruler.before('escape', 'path_underscores', (state, isLookingAhead) => {
    IN_A_PATH.lastIndex = state.pos;
    const [text] = IN_A_PATH.exec(state.src) ?? [];
    if (!text) return false;
    if (!isLookingAhead) state.pending += text;
    state.pos += text.length;
    return true;
  });
}
