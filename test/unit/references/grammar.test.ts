import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { formatReference } from '../../../src/core/references/format';
import { parseReferences } from '../../../src/core/references/grammar';

const read = (message) =>
  parseReferences(message).map(({ kind, value, range }) =>
    `${kind} ${value}${range ? ` ${range.start}-${range.end}` : ''}`.trim(),
  );

describe('the grammar', () => {
  it.each([
    ['@file:a.py', ['file a.py']],
    ['@file:a.py:10 @file:a.py:10-20 @file:a.py:10:5', ['file a.py 10-10', 'file a.py 10-20', 'file a.py 10-10']],
    ['@a.py#L10-L20 @a.py#L3 @a.py#L3C1-L4C9', ['path a.py 10-20', 'path a.py 3-3', 'path a.py 3-4']],
    ['(see @file:a.py:2-3.)', ['file a.py 2-3']],
    ['[@file:a.py], **@b.py**! "@c.py"? @d.py\'s', ['file a.py', 'path b.py', 'path c.py', 'path d.py']],
    ['@a.py,@b.py (@c.py)(@d.py)', ['path a.py', 'path b.py', 'path c.py', 'path d.py']],
    ['(@app/(auth)/[id]/page.tsx)', ['path app/(auth)/[id]/page.tsx']],
    ['@folder:app/(auth). @folder:app/@modal', ['folder app/(auth)', 'folder app/@modal']],
    ['@file:C:\\src\\a.py:7 @file:src\\a.py', ['file C:\\src\\a.py 7-7', 'file src\\a.py']],
    [
      '@file:"a b.py":2 @file:\'a b\' @file:`a b`#L1-L2 @"a b"',
      ['file a b.py 2-2', 'file a b', 'file a b 1-2', 'path a b'],
    ],
    ['@folder:. and @folder:.., then @folder:src.', ['folder .', 'folder ..', 'folder src']],
    ['请看@file:a.py，谢谢', ['file a.py']],
    ['看@file:a.py:2-3的内容和@diff的区别', ['file a.py 2-3', 'diff']],
    ['@diff, @diff:main @diff:HEAD~2. @diff: why', ['diff', 'diff main', 'diff HEAD~2', 'diff']],
    ['@codebase: how? @staged @git:3', ['codebase', 'staged', 'git 3']],
    ['@url:http://localhost:8080/a_(b)?c=1.', ['url http://localhost:8080/a_(b)?c=1']],
    ['@diff-tool @diff.py @constructor:x', ['path diff-tool', 'path diff.py', 'path constructor:x']],
    ['a ` alone @diff', ['diff']],
    ['a `\n\n@diff `', ['diff']],
    ['\\` @diff `', ['diff']],
    ['```\ncode\n```\n@diff', ['diff']],
    ['```a``` @diff', ['diff']],
    ['> ```\n> code\n\n@diff', ['diff']],
  ])('reads %j', (message, expected) => expect(read(message)).toEqual(expected));

  it.each([
    'bob@example.com',
    'https://host/@file:x https://host/?a=(@diff)',
    '\\@diff',
    '@ @... @/',
    '`@diff` ``a ` @diff``',
    '`a\n@diff`',
    '```\n@diff',
    '~~~\n```\n@diff\n~~~',
    '````\n```\n\n@diff\n```\n````',
    '```\n``` js\n\n@diff\n```',
    '- ```\n\n  @diff\n  ```',
    '```\r\n\r\n@diff\r\n```',
  ])('finds no reference in %j', (message) => expect(read(message)).toEqual([]));

  const marks = ['@', '@file:', '@diff', ...'`"\'$\\/:#L1-.,()[] \n\r的，a', '```', '://'];
  const awkward = fc.oneof(
    fc.string({ unit: fc.constantFrom(...marks), minLength: 1 }),
    fc.string({ unit: 'binary', minLength: 1 }),
  );

  it('reads back whatever the formatter writes, also inside a sentence', () => {
    const range = fc.option(fc.record({ start: fc.integer({ min: 1 }), end: fc.integer({ min: 1 }) }), {
      nil: undefined,
    });
    const sentence = fc.constantFrom(['', ''], ['(see ', ').'], ['请看', '，'], ['it is ', ' "or" isn\'t `it`']);
    fc.assert(
      fc.property(awkward, range, sentence, (value, range, [before, after]) => {
        const text = formatReference({ kind: 'file', value, range });
        expect(parseReferences(before + text + after)).toEqual([
          { kind: 'file', value, range, text, offset: before.length },
        ]);
      }),
      { numRuns: 5000 },
    );
  });

  it('quotes only what needs it', () => {
    const written = ['src/a.ts', 'app/(auth)/[id].tsx', 'a b', 'a:1', '(a'].map((value) =>
      formatReference({ kind: 'file', value }),
    );
    expect(written).toEqual([
      '@file:src/a.ts',
      '@file:app/(auth)/[id].tsx',
      '@file:"a b"',
      '@file:"a:1"',
      '@file:"(a"',
    ]);
  });

  it('takes any string, and gives references that lie in it in order', () => {
    fc.assert(
      fc.property(awkward, (message) => {
        let end = 0;
        for (const { offset, text } of parseReferences(message)) {
          expect(offset).toBeGreaterThanOrEqual(end);
          expect(message.startsWith(text, offset)).toBe(true);
          end = offset + text.length;
        }
      }),
      { numRuns: 3000 },
    );
  });

  // Quadratic work on 200,000 repeats would take minutes.
  it.each(['@', ' @"', '(@', '`', '` `` ', ':1', ')', ' ', '> ```\nx\n', ' @$"\\', '@diff的', ',@staged:', '1', '.'])(
    'gets through a long run of %j',
    (unit) => expect(read(`@staged @a${unit.repeat(200_000)}`)[0]).toBe('staged'),
  );
});
