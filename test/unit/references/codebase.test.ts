import { describe, expect, it } from 'vitest';
import { findSymbol } from '../../../src/core/codebase/symbols';
import { Gate } from '../../../src/core/workspace/gate';
import { indexOf, pathsIn, shop } from '../codebase/support';
import { expandWith } from './support';

function expanderOf(files) {
  const { index, workspace, use, map } = indexOf(files);
  const codebase = {
    map: (request) => map(request.question, request),
    findSymbol: (name) => use((source, job) => findSymbol(index, name, source, job)),
  };
  return (message) => expandWith(new Gate(workspace, { root: workspace.root }), message, { codebase });
}

describe('a folder beside @codebase', () => {
  const files = { ...shop, 'src/cartography/basket.ts': 'export const basketPrices = [];\n' };
  const found = async (message) => {
    const { attachments } = await expanderOf(files)(message);
    return attachments.flatMap(({ ranked = [] }) => ranked.map(({ path }) => path)).sort();
  };

  it.each([
    ['@codebase @folder:src/cart basket prices', ['src/cart/basket.ts']],
    ['@src/cart/ basket prices @codebase', ['src/cart/basket.ts']],
    ['@codebase @folder:docs @folder:test basket prices', ['docs/basket.md', 'test/basket.test.ts']],
    ['@codebase @folder:src/users', ['src/users/session.ts']],
  ])('"%s" searches only there', async (message, paths) => expect(await found(message)).toEqual(paths));

  it('narrows nothing when it is the root, or missing', async () => {
    const all = await found('@codebase basket prices');
    expect(await found('@codebase @folder:. basket prices')).toEqual(all);
    expect(await found('@codebase @folder:nowhere basket prices')).toEqual(all);
  });

  it('says when it holds nothing to search', async () => {
    const { problems } = await expanderOf({ ...files, '.gitignore': 'out', 'out/a.js': 'a' })('@codebase @out/ basket');
    expect(problems).toMatchObject([{ code: 'index.skipped', message: expect.stringContaining('search in out.') }]);
  });

  it('names nothing outside it, and leaves the index whole', async () => {
    const { map, workspace } = indexOf(files);
    const { text } = await map('basket prices', { folders: [`${workspace.root}/src/cart`] });
    expect(text).not.toMatch(/cartography|docs|test\//);
    expect(pathsIn(await map('basket prices', { folders: ['/elsewhere'] }))).toEqual([]);
    expect(await map('basket prices')).toEqual(await indexOf(files).map('basket prices'));
  });
});

describe('@symbol', () => {
  const placesIn = ({ contents }) => contents.join('\n').match(/^\S+(?=:\d+-\d+$)/gm);

  it('puts source before tests and benchmarks, wherever they lie', async () => {
    const others = ['a/benches/x.py', 'a/src/androidTest/x.py', 'a/x_bench.py', 'asv_bench/x.py', 'test/x.py'];
    const files = Object.fromEntries([...others, 'workbench/x.py'].map((path) => [path, 'def parse(): 1\n']));
    expect(placesIn(await expanderOf(files)('@symbol:parse'))).toEqual(['workbench/x.py', ...others]);
  });

  it.each([
    [
      '@symbol:Cart.empty?',
      'a.ex',
      'defmodule App.Cart do\n  def empty?(cart), do: 1\nend\n',
      '  def empty?(cart), do: 1',
    ],
    ['@symbol:Picker:find', 'a.lua', 'function Picker:find() end\n', 'function Picker:find() end'],
    ['@symbol:wrap-cookies', 'a.clj', '(def x 1)\n(defn wrap-cookies [h]\n  h)\n', '(defn wrap-cookies [h]\n  h)'],
  ])('finds %s', async (message, path, text, shown) => {
    const { contents } = await expanderOf({ [path]: text })(message);
    expect(contents[0].replace(/^.*\n/, '')).toBe(`${shown}\n`);
  });

  it('names the class that defines an inherited method', async () => {
    const expand = expanderOf({ 'a.py': 'class Base:\n  def run(self): 1\nclass Shop(Base):\n  def pay(self): 1\n' });
    expect((await expand('@symbol:Shop.run @symbol:Shop.walk')).problems).toMatchObject([
      { code: 'reference.invalid', message: expect.stringContaining('the same name: Base.run.') },
      { code: 'reference.invalid', message: expect.stringContaining('Pick one from the list') },
    ]);
  });

  it('says where a name stands in a language that is not parsed', async () => {
    const expand = expanderOf({
      'pay.cob': '*\nCALCTAX SECTION.\n',
      'README.md': 'CALCTAX OTHER',
      'a.json': '"OTHER"',
    });
    const { problems } = await expand('@symbol:CALCTAX @symbol:OTHER');
    expect(problems).toMatchObject([
      { code: 'reference.invalid', message: expect.stringContaining('in pay.cob:2, whose language is not parsed') },
      { code: 'reference.invalid', message: expect.stringContaining('names no definition') },
    ]);
  });
});
