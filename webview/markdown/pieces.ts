export const LONGEST_PIECE = 4000;

const FEW_LINES = /(?:[^\n]*\n|[^\n]+){1,6}/g;
const times = (text: string, mark: string) => text.split(mark).length - 1;

/** Whether a comment, a string or a tag may run on past the end. */
function isOpen(code: string): boolean {
  const isUnclosed = (opening: string, closing: string) => code.lastIndexOf(opening) > code.lastIndexOf(closing);
  const isInString = ['"""', "'''", '`'].some((quote) => times(code, quote) % 2 === 1);
  return isInString || isUnclosed('/*', '*/') || isUnclosed('<!--', '-->') || /<\w[^<>]*$/.test(code);
}

/** Highlighting takes time in proportion to the text, so code is done in pieces, which stay the same as it grows. */
export function piecesOf(code: string, language: string): string[] {
  // These embed one language in another, or have blocks that only their indentation or a word ends.
  const keepsWhole =
    /^(html|xml|vue|svelte|php|ya?ml|md|markdown|[jt]sx)$/i.test(language) || /<<-?\s?['"]?[A-Z]/.test(code);
  const pieces: string[] = [];
  for (const lines of code.match(FEW_LINES) ?? []) {
    const last = pieces.at(-1);
    const joins = last !== undefined && last.length + lines.length <= LONGEST_PIECE && (keepsWhole || isOpen(last));
    pieces.push(joins ? `${pieces.pop()}${lines}` : lines);
  }
  return pieces;
}
