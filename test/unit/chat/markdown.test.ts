import fc from 'fast-check';
import { expect, it } from 'vitest';
import { GrowingText, parseBlocks } from '../../../webview/markdown/blocks';
import { citations, codeTarget, linkTarget } from '../../../webview/markdown/targets';

const shape = (blocks) => blocks.map(({ tokens }) => tokens.map((t) => [t.type, t.content, t.hidden].join('|')));
const LINES = [
  '',
  '',
  'text',
  '# Title',
  '---',
  '1. one',
  '2. two',
  '- item',
  '  more',
  '    code',
  '> quote',
  '```',
  '````js',
  '| a |',
  '|---|',
];

it('a reply parses the same piece by piece as whole', () => {
  const texts = fc.tuple(
    fc.array(fc.constantFrom(...LINES), { maxLength: 25, size: 'max' }),
    fc.constantFrom('\n', '\r\n'),
  );
  const property = fc.property(texts, fc.integer({ min: 1, max: 9 }), ([lines, lineEnd], step) => {
    const text = lines.join(lineEnd);
    const growing = new GrowingText();
    for (let end = 0; end < text.length; end += step) growing.blocks(text.slice(0, end));
    expect(shape(growing.blocks(text))).toEqual(shape(parseBlocks(text)));
  });
  fc.assert(property, { numRuns: 500 });
});

it('a finished block is not parsed again as the reply grows', () => {
  const growing = new GrowingText();
  const [first] = growing.blocks('a\n\nb\n\nc');
  expect(growing.blocks('a\n\nb\n\nc and more')[0]).toBe(first);
});

it('a reply that is replaced keeps nothing of the old one', () => {
  const growing = new GrowingText();
  growing.blocks('a\n\nb\n\nc');
  expect(shape(growing.blocks('other'))).toEqual(shape(parseBlocks('other')));
});

it.each([
  ['https://example.com/a', { type: 'openLink', url: 'https://example.com/a' }],
  ['src/a%20b.ts#L3-L9', { type: 'openFile', path: 'src/a b.ts', line: 3 }],
  ['command:workbench.action.quit', undefined],
  ['vscode://settings', undefined],
  ['//host/share/a.ts', undefined],
])('a link to %s leads to %j', (href, target) => expect(linkTarget(href)).toEqual(target));

it.each([
  ['a.ts:12', { type: 'openFile', path: 'a.ts', line: 12 }],
  ['app/(auth)/[id]/page.tsx', { type: 'openFile', path: 'app/(auth)/[id]/page.tsx' }],
  ['C:\\src\\a.py:7:2', { type: 'openFile', path: 'C:\\src\\a.py', line: 7 }],
  ['console.log', undefined],
  ['src/**/*.ts', undefined],
  ['127.0.0.1:8080', undefined],
])('the code span %s leads to %j', (code, target) => expect(codeTarget(code)).toEqual(target));

it.each([
  ['See src/a.ts:3, then b.py:10-12.', ['src/a.ts:3', 'b.py:10-12']],
  ['It throws (src/a.ts:3:7) in run(lib/b.js:9)', ['src/a.ts:3:7', 'lib/b.js:9']],
  ['In app/(auth)/[id]/page.tsx:4', ['app/(auth)/[id]/page.tsx:4']],
  ['In C:\\src\\a.py:7 and (D:\\b.py:8)', ['C:\\src\\a.py:7', 'D:\\b.py:8']],
  ['见src/a.ts:3处，文档/résumé.md:2', ['src/a.ts:3', '文档/résumé.md:2']],
  ['At 10:30, 127.0.0.1:8080, localhost:3000, example.com:443 and ftp://host.de:21', []],
  ['src/a.ts has no line', []],
])('the prose %s cites %j', (prose, cited) => {
  expect(citations(prose).flatMap(({ text, target }) => (target ? [text] : []))).toEqual(cited);
});

it('finding citations loses no text', () => {
  const unit = fc.constantFrom('a', '.ts', ':3', '/', '(', ')', ' ', '见', 'C:\\', '-');
  const joined = (prose) => citations(prose).reduce((all, { text }) => all + text, '');
  fc.assert(fc.property(fc.string({ unit, size: 'medium' }), (prose) => joined(prose) === prose));
});
