import type MarkdownIt from 'markdown-it';

// A name such as `__init__.py` or `__tests__/`, with a Windows separator before it, or underscores that follow a `/`.
const IN_A_PATH = /(?:(?<=\w)\\)?_[\p{L}\p{N}_-]{1,100}_(?=[/\\][\p{L}_]|\.[a-z])|(?<=\/)_+(?=[\p{L}\p{N}])/uy;

/** Keeps the underscores of a path from being read as emphasis. */
export function pathUnderscores(parser: MarkdownIt): void {
  parser.inline.ruler.before('escape', 'path_underscores', (state, isLookingAhead) => {
    IN_A_PATH.lastIndex = state.pos;
    const [text] = IN_A_PATH.exec(state.src) ?? [];
    if (!text) return false;
    if (!isLookingAhead) state.pending += text;
    state.pos += text.length;
    return true;
  });
}
