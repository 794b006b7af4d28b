import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { attachedTokensFor, mapTokensFor } from '../../../src/core/codebase/codebase';
import { commentLines } from '../../../src/core/codebase/passages/comments';
import { passagesOf } from '../../../src/core/codebase/passages/cutting';
import { pageOf } from '../../../src/core/codebase/passages/passage';
import { calleeIn } from '../../../src/core/codebase/ranking/callee';
import { indexOf, pathsIn } from './support';

const rows = (count, row) => Array.from({ length: count }, (_, n) => `${row(n)}\n`).join('');
const excerptsPart = ({ text }) => text.split('\nFiles, best match first')[0];

/** The lines inside the excerpts' fences, without the markers of folds. */
const shownLines = (map) =>
  [...excerptsPart(map).matchAll(/^```\w+\n([^]*?)\n```$/gm)]
    .flatMap(([, body]) => body.split('\n'))
    .filter((line) => !line.startsWith('… line'));

describe('excerpts', () => {
  it('fold a long docstring, say so, and list the lines on each side', async () => {
    const text = `def sign_cookie(value):\n    """Signs it.\n${rows(20, (n) => `    Note ${n}.`)}    """\n    return hmac(value)\n`;
    const map = await indexOf({ 'a.py': text }).map('how is the cookie signed?');
    expect(map.text).toContain('    Note 1.\n… lines 5-22 of the comment folded\n    """\n    return hmac(value)\n');
    expect(map.excerpts).toEqual([
      { path: 'a.py', start: 1, end: 4 },
      { path: 'a.py', start: 23, end: 24 },
    ]);
  });

  it('keep a long comment open when it holds the words that the question quotes', async () => {
    const text = `def sign(value):\n    """Signs it.\n${rows(20, (n) => `    Note number ${n} here.`)}    """\n    return 1\n`;
    expect((await indexOf({ 'a.py': text }).map('who wrote "note number 12 here"?')).text).toContain('number 12');
  });

  it('show the best definition whole where it fits, and else its best part under its signature', async () => {
    const text = `def settle(order):\n${rows(90, (n) => (n === 70 ? '    refund_voucher(order)' : `    step_${n}()`))}`;
    const { map } = indexOf({ 'a.py': text });
    expect((await map('refund a voucher')).excerpts).toEqual([{ path: 'a.py', start: 1, end: 91 }]);
    const small = await map('refund a voucher', { tokens: 400 });
    expect(small.text).toMatch(/```py\ndef settle\(order\):\n… lines 2-\d+ not shown\n[^`]*refund_voucher/);
  });

  it('show the line that matches even when no whole part fits', async () => {
    const text = `def settle(order):\n${rows(45, (n) => `    ${n === 30 ? 'refund_voucher' : 'step'}(${'order, '.repeat(12)})`)}`;
    expect((await indexOf({ 'a.py': text }).map('refund a voucher', { tokens: 400 })).text).toContain(
      'refund_voucher(',
    );
  });

  it('leave a definition of a line or two to the map, unless it is among the best', async () => {
    const bodies = rows(6, (n) => `def ship_parcel_${n}(parcel):\n${rows(5, () => '    ship(parcel)')}`);
    const { map } = indexOf({ 'a.py': `PARCEL_KIND = TypeVar("Kind")\n\n\n\n\n${bodies}` });
    expect(excerptsPart(await map('ship a parcel'))).not.toContain('PARCEL_KIND');
    expect(excerptsPart(await map('what is PARCEL_KIND?'))).toContain('PARCEL_KIND');
  });

  it.each([
    ['a.ts', `import {\n${rows(6, (n) => `  parcel${n},`)}} from './parcel';\n\nfunction ship() {\n  parcel0();\n}\n`],
    ['a.rs', `${rows(6, (n) => `mod parcel${n};\npub(crate) use parcel${n}::Parcel;`)}\nfn ship() {\n  parcel();\n}\n`],
  ])('leave out the imports of %s, however they are written', async (path, text) => {
    const map = await indexOf({ [path]: text }).map('ship a parcel');
    expect(excerptsPart(map)).toContain('ship()');
    expect(excerptsPart(map)).not.toContain('parcel3');
  });

  it('do not take a long list of parameters for a long body', async () => {
    const wide = `def first(\n${rows(30, (n) => `    p${n},`)}):\n    ship(parcel)\n`;
    const busy = `def second():\n${rows(8, (n) => `    s${n}()`)}    ship(parcel)\n`;
    const map = await indexOf({ 'a.py': `${wide}\n\n\n\n${busy}` }).map('ship a parcel');
    expect(map.text).toMatch(/^Best matches:\na\.py:\S+ \(second/);
  });

  it('put a body before a type of the same words, and leave out imports', async () => {
    const text = [
      'import { parcel } from "./parcel";\nimport { ship } from "./ship";\nimport { label } from "./label";\n',
      'export interface ShipParcelOptions {\n  parcel: string;\n  ship: boolean;\n}\n',
      'function other() {}\n',
      'export function shipParcelNow(parcel) {\n  const label = print(parcel);\n  return ship(label);\n}\n',
    ].join('\n');
    const map = await indexOf({ 'a.ts': text }).map('ship a parcel');
    expect(map.excerpts[0]).toEqual({ path: 'a.ts', start: 12, end: 15 });
    expect(map.files[0].line).toBe(12);
    expect(map.text).not.toContain('import {');
  });

  it.each([
    [
      'a.ts',
      'export const checkOut = /* @__PURE__ */ core.build(Error);',
      'b.ts',
      'export function build(e) {\n  BODY;\n}',
    ],
    ['a.py', 'from b import build\ncheck_out = build', 'b.py', 'def build(e):\n    BODY\n'],
    ['a.py', 'def check_out(e):\n    """Doc."""\n    return build(e, x=1)\n', 'b.py', 'def build(e):\n    BODY\n'],
    [
      'a.go',
      'package a\nfunc CheckOut() int {\n\treturn build()\n}',
      'b.go',
      'package a\nfunc build() int {\n\tBODY()\n}',
    ],
  ])('follow an alias in %s: %j', async (path, alias, other, target) => {
    expect((await indexOf({ [path]: alias, [other]: target }).map('how does check out work?')).text).toContain('BODY');
  });

  it('are exactly the lines that are listed, each once, within any budget', async () => {
    const word = fc.constantFrom('lease', 'renew', 'other');
    const shape = fc.record({ word, notes: fc.nat(12), steps: fc.nat(80), kind: fc.constantFrom('def', 'class') });
    const written = ({ word, notes, steps, kind }, at) =>
      `${kind} ${word}_${at}():\n    """\n${rows(notes, () => `    ${word}`)}    """\n` +
      rows(steps, (n) =>
        n % 20 === 7 ? `    def inner_${n}():\n${rows(7, () => '        lease()')}` : `    renew(${n})`,
      );
    const holds = async (shapes, tokens, question) => {
      const text = shapes.map(written).join('\n');
      const map = await indexOf({ 'a.py': text }).map(question, { tokens });
      const numbers = map.excerpts.flatMap(({ start, end }) =>
        Array.from({ length: end - start + 1 }, (_, n) => start + n),
      );
      expect(shownLines(map)).toEqual(numbers.map((line) => text.split('\n')[line - 1]));
      expect(new Set(numbers).size).toBe(numbers.length);
      expect(map.tokens).toBeLessThanOrEqual(tokens);
    };
    const question = fc.constantFrom('renew a lease', 'who calls lease?');
    await fc.assert(fc.asyncProperty(fc.array(shape, { minLength: 1 }), fc.nat(4000), question, holds), {
      numRuns: 40,
    });
  });
});

it.each([
  ['a.py', 'def a():|  """One|  two"""|  q = """|  x|  """|  # c', '0110001'],
  ['a.py', 'run(|  """|  x|  """|)', '00000'],
  ['a.ts', '/**| * a| */|/* a */ b();|// c|#d = 1', '111010'],
  ['a.ex', '@doc """|a|"""|def a', '1110'],
  ['a.md', '# Title|// a', '00'],
])('the comments of %s %j', (path, text, marks) => {
  expect(commentLines(path, text.split('|')).slice(1, -1).join('')).toBe(marks);
});

it('a page that is kept follows its text and its outline, and forgets the last question', () => {
  const file = { path: 'a.py' };
  const cut = (text) => passagesOf(pageOf(file, text));
  cut('a\nb')[0].focus = 2;
  expect(cut('a\nb')[0].focus).toBeUndefined();
  expect(cut('a\nb\nc')).toMatchObject([{ end: 3 }]);
  file.outline = { definitions: [{ name: 'c', kind: 'function', depth: 0, start: 3, line: 3, end: 3 }] };
  expect(cut('a\nb\nc')).toMatchObject([{ end: 2 }, { start: 3 }]);
});

describe('who calls', () => {
  it.each([
    ['who calls toCents?', 'toCents'],
    ['Which functions call `Cart.save()`?', 'save'],
    ['where is the parse_args function used', 'parse_args'],
    ['find all callers of Box::open.', 'open'],
    ['where do we call $mount, and why?', '$mount'],
    ['who calls the payment service?', undefined],
    ['what does toCents call?', undefined],
    ['how are calls retried?', undefined],
  ])('%j asks about %s', (question, name) => expect(calleeIn(question)?.name).toBe(name));

  const files = {
    'src/money.ts': '// toCents(1) is 100\nexport function toCents(n) {\n  return n * 100;\n}\n',
    'src/imports.ts': 'import { toCents } from "./money";\nexport const toCentsLater = 1;\n',
    'src/pay.ts': `export function pay() {\n${rows(80, (n) => (n === 50 ? '  money.toCents(2);' : `  step${n}();`))}}\n`,
    'test/money.test.ts': rows(3, (n) => `expect(toCents(${n}));`),
  };

  it('gives the calls under their callers, source before tests, and counts them', async () => {
    const map = await indexOf(files).map('who calls toCents?');
    expect(pathsIn(map).slice(0, 2)).toEqual(['src/pay.ts', 'test/money.test.ts']);
    expect(map.text).toMatch(/^Uses of toCents, .*\(4 of 4 shown\):\nsrc\/pay.ts:1-57 .*\n```ts\nexport function pay/);
    expect(excerptsPart(map)).toContain('money.toCents(2);');
    expect(excerptsPart(map)).not.toContain('imports.ts');
    expect(map.files[0].line).toBe(47);
  });

  it('says how many calls did not fit', async () => {
    const many = Object.fromEntries(
      Array.from({ length: 70 }, (_, n) => [`m${n}.py`, `def f${n}():\n    to_cents()\n`]),
    );
    const map = await indexOf(many).map('who calls to_cents?', { tokens: 600 });
    expect(map.text).toContain(`(${map.excerpts.length} of 70 shown)`);
  });

  it('is an ordinary question when nothing calls the name', async () => {
    expect((await indexOf(files).map('who calls pay?')).text).toMatch(/^Best matches:\nsrc\/pay.ts/);
  });
});

it.each([
  [undefined, 4096, 4096],
  [8000, 1600, 1600],
  [32_000, 4096, 4096],
  [128_000, 12_800, 4096],
  [1_000_000, 16_384, 4096],
])('in a window of %s, a message attaches %i tokens and a map takes %i', (window, attached, map) => {
  expect([attachedTokensFor(window), mapTokensFor(window)]).toEqual([attached, map]);
});
