import { expect, it } from 'vitest';
import { piecesOf } from '../../../webview/markdown/pieces';

const filler = 'line\n'.repeat(9);

it.each([`"""\n${filler}"""`, `/*\n${filler}*/`, `\`\n${filler}\``, `cat <<EOF\n${filler}EOF`])(
  '%j is highlighted in one piece',
  (span) => {
    const code = `${filler}${span}\n${filler}`;
    const pieces = piecesOf(code, 'any');
    expect(pieces.join('')).toBe(code);
    expect(pieces.some((piece) => piece.includes(span))).toBe(true);
  },
);

it('earlier pieces stay the same as code grows', () => {
  const before = piecesOf(filler.repeat(2), 'ts');
  expect(before).toHaveLength(3);
  expect(piecesOf(filler.repeat(3), 'ts').slice(0, 3)).toEqual(before);
});
