import { describe, expect, it } from 'vitest';
import { lookUp } from '../../../src/core/codebase/lookup/lookup';
import { complete } from '../../../src/core/references/completion';
import { PathCatalog } from '../../../src/core/references/pathCatalog';
import { repoMap } from '../../../src/core/tools/repoMap';
import { Gate } from '../../../src/core/workspace/gate';
import { gateForModel } from '../../../src/core/workspace/release';
import { WorkerCodebase } from '../../../src/node/codebase/workerCodebase';
import { dist, indexOf, shop } from '../codebase/support';
import { expandWith, hostOf } from './support';

function projectOf(files) {
  const { index, workspace, use } = indexOf(files);
  const { root } = workspace;
  const codebase = {
    lookUp: async (request) => [{ ...(await use((source, job) => lookUp(index, request, source, job))), root }],
    searchSymbols: async () => [{ name: 'toCents' }],
  };
  const gate = gateForModel(new Gate(workspace, { root }));
  return { host: hostOf(gate, { codebase }), expand: (message) => expandWith(gate, message, { codebase }) };
}

const answer = async (files, message) =>
  (await projectOf(files).expand(message)).contents.join('\n').replace(/\nRead lines with.*/, '');

/** Files called `yes…` import the first file, those called `via…` reach it otherwise, and `like…` only match by name. */
const IMPORTS = {
  'relative paths': {
    'src/a/index.ts': 'export const one = 1;',
    'src/a/yes1.ts': "import { one } from '.';",
    'src/a/b/yes2.js': "const a = require('..');",
    'src/yes3.ts': "import type {\n  one,\n} from './a/index.js';",
    'src/yes4.vue': "<script>\n  import a from './a'\n</script>",
    'src/yes5.ts': "await import('./a');",
    'src/no1.ts': "// import './a';\nconst code = `\n  import './a';\n`;\nimport 'a';",
    'lib/a/index.ts': '',
    'lib/no2.ts': "import './a';",
  },
  'inherited aliases': {
    'app/src/util/x.ts': '',
    'base.json':
      '\uFEFF{ // shared\n"compilerOptions": { "baseUrl": "app/src", "paths": { "@/*": ["*"], "tools": ["util/x"], } } }',
    'app/tsconfig.json': '{ "extends": ["../base", "./tsconfig.json"] }',
    'app/yes1.ts': "import '@/util/x';",
    'app/yes2.ts': "import 'tools';",
    'app/yes3.ts': "import 'util/x';",
    'other/no.ts': "import 'tools';",
    'other/like.ts': "import '~/util/x';",
  },
  'workspace packages': {
    'p/money/src/round.ts': 'export function round() {}',
    'p/money/src/index.ts': "export * from './yes1';\nexport const other = 1;",
    'p/money/src/yes1.ts': "export { round as toEven } from '#maths';",
    'p/money/package.json': JSON.stringify({
      name: '@shop/cash',
      exports: { '.': { import: './dist/index.mjs' }, './even': './dist/round.js' },
      imports: { '#maths': './src/round.ts' },
    }),
    'p/web/yes2.ts': "import '@shop/cash/even';",
    'p/web/via1.ts': "import { toEven } from '@shop/cash';",
    'p/web/via2.ts': "import * as cash from '@shop/cash';\ncash.toEven();",
    'p/web/no.ts': "import { other } from '@shop/cash';\nround();",
  },
  Python: {
    'src/shop/json.py': 'def dump(): pass',
    'src/shop/__init__.py': 'from .yes1 import *',
    'src/shop/yes1/__init__.py': 'from ..json import dump',
    'src/shop/yes2.py': 'from . import (\r\n  other,  # why (not)\r\n  json,\r\n)',
    'src/shop/no1.py': 'import json',
    'tests/yes3.py': 'def f():\n    import os, shop.json as j',
    'tests/via.py': 'import shop\nshop.dump()',
    'tests/no2.py': '"""\nimport shop.json\n"""\nimport shop\ndump()',
    'tests/like.py': 'patch("shop.json.dump")',
  },
  Go: {
    'go-pay/card.go': 'package pay\nfunc Charge() {}',
    'go.mod': 'module example.com/shop/v2',
    'go-pay/via.go': 'package pay\nfunc f() { Charge() }',
    'go-pay/no1.go': 'package pay\nfunc Refund() { x.Charge("Charge") }',
    'yes1.go': 'package main\nimport (\n\t"fmt" // (sic)\n\t"example.com/shop/v2/go-pay"\n)\nvar a = pay.Charge',
    'yes2.go': 'package main\nimport p "example.com/shop/v2/go-pay"\nvar b = p.Charge',
    'no2.go': 'package main\nimport "example.com/shop/v2/go-pay"\nvar c = pay.Refund',
    'no3.go': 'package main\nimport "example.com/bank/go-pay"\nvar d = pay.Charge',
  },
  Rust: {
    'src/yes1/card.rs': 'pub struct Card;',
    'Cargo.toml': '[package]\nname = "my-shop"',
    'src/lib.rs': 'pub mod yes1;',
    'src/yes1.rs': 'pub mod card;\npub use card::Card;',
    'src/yes1/yes2.rs': 'use super::{\n    card::{self, Card},\n};',
    'src/yes1/card/yes3.rs': 'use super::*;',
    'src/yes1/card/no1.rs': 'mod tests {\n    use super::*;\n}',
    'src/yes4.rs': 'fn f() { crate::yes1::card::new() }',
    'tests/via.rs': 'use my_shop::yes1;\nfn f(a: yes1::Card) {}',
    'src/no2.rs': 'use bank::card::Card;\nlog("at crate::yes1::card");',
  },
  'Java and Kotlin': {
    'main/Card.java': 'package shop.pay;\npublic class Card {}',
    'a/yes1.kt': 'package web\nimport shop.pay.Card as C',
    'a/yes2.java': 'package web;\nimport static shop.pay.Card.*;',
    'a/yes3.java': 'package web;\nclass A { shop.pay.Card c; }',
    'a/via1.java': 'package web;\nimport shop.pay.*;\nclass B { Card c; }',
    'test/via2.java': 'package shop.pay;\nclass C { Card c; }',
    'a/no1.java': 'package shop.pay;\nimport bank.Card;\nclass D { Card c; }',
    'a/no2.java': 'package web;\nclass E { Card c; }',
  },
  C: {
    'include/shop/time.h': '',
    'include/shop/yes1.h': '#include "time.h"',
    'src/yes2.c': '#  include <shop/time.h>',
    'src/like.c': '#include <time.h>',
    'lib/time.h': '',
    'lib/no.c': '#include "time.h"',
  },
  'other languages': {
    'lib/card.rb': 'class Card\nend',
    'like1.rb': "require_relative 'lib/card'",
    'like2.rb': 'Card.new',
    'no.rb': '# Card\ncard = 1',
  },
};

it.each(Object.entries(IMPORTS))('@uses follows the imports of %s', async (_, files) => {
  const paths = Object.keys(files);
  const sections = (await answer(files, `@uses:${paths[0]}`)).split(/^(?=.*:$)/m);
  const namesIn = (texts) => [...new Set(texts.join().match(/\b(yes|via|like|no)\d?(?=\.|\/__)/g))].sort();
  const under = (heading) => namesIn(sections.filter((section) => heading.test(section)));
  const called = (word) => namesIn(paths).filter((name) => name.startsWith(word));
  expect([under(/^Import it/), under(/^(Use|See) its/), under(/^Matched by name alone/)]).toEqual(
    ['yes', 'via', 'like'].map(called),
  );
});

const fares = {
  'fare.py': 'class Fare:\n    def total(\n        self,\n    ) -> int: return 7\n',
  'ride.py': 'from fare import (\n    total,\n)\n# total\ndef price(a):\n    return f(\n        total,\n    )\n',
  'tests/test_a.py': 'from fare import Fare\ndef test_sum():\n    Fare().total()\n    subtotal()\n',
  'tests/test_fare.py': 'def test_other(): pass\n',
  'a.test.js': "describe('a', () => {\n  it('adds up', () => {\n    const f = () => total();\n  });\n});\n",
  'a.ts': 'export const f = (a = 1) => 7;\nexport class A<T = B> { x = 7 }\nexport const N = 7;\n',
  'a.rb': 'def pay(a)\n  7\nend\n',
  'lib.rs': 'fn one() {}\nfn two() { one() }\nmod tests {\n    fn works() { one() }\n}\n',
  'README.md': 'total',
};

it.each([
  ['@outline:fare.py', 'fare.py\n 1-4 class Fare\n  2-4 def total(self) -> int'],
  ['@outline:a.ts:1-2', 'a.ts\n 1 export const f = (a = 1)\n 2 export class A<T = B>'],
  ['@outline:a.rb', 'a.rb\n 1-3 def pay(a)'],
  ['@outline:tests', 'tests/test_a.py\n test_sum 2\ntests/test_fare.py\n test_other 1'],
  [
    '@uses:Fare.total',
    'Defined at:\nfare.py:2-4\nMatched by name alone, in files that name its owner too:\n' +
      'tests/test_a.py\n 3 in test_sum: Fare().total()\n' +
      'Matched by name alone:\nride.py\n 7 in price: total,\na.test.js\n 3 in f: const f = () => total();',
  ],
  ['@tests:total()', 'Matched by name alone:\na.test.js\n 2-4 adds up\ntests/test_a.py\n 2-4 test_sum'],
  ['@tests:one', 'Matched by name alone:\nlib.rs\n 4 works'],
  ['@tests:fare.py', "Import it:\ntests/test_a.py:1\nMatched by the file's name or folder alone:\ntests/test_fare.py"],
  ['@uses:nothing', 'No code uses this name. Comments and prose are not searched.'],
])('%s', async (message, expected) => expect(await answer(fares, message)).toBe(expected));

describe('a long answer', () => {
  const many = (count, make) => Array.from({ length: count }, (_, n) => make(n));
  const files = {
    'big.py': many(400, (n) => `def function_${n}(): pass\n`).join(''),
    ...Object.fromEntries(many(90, (n) => [`all/user_${n}.py`, 'import big\nbig.pay()\n'])),
  };

  it.each([
    ['@outline:big.py', /function_\d+/g, 400],
    ['@outline:all', /user_\d+/g, 90],
    ['@uses:big.py', /user_\d+/g, 90],
    ['@uses:pay', /user_\d+/g, 90],
  ])('to %s leads to all the rest, once', async (first, item, count) => {
    const { expand } = projectOf(files);
    const pages = [];
    for (let next = first; next;) {
      const { contents, codes } = await expand(next);
      next = /Next: (.*)\]/.exec(contents[0])?.[1];
      expect(codes).toEqual(next ? ['budget.exceeded'] : []);
      pages.push(contents[0].match(item));
    }
    expect([pages.length > 1, pages.flat().length, new Set(pages.flat()).size]).toEqual([true, count, count]);
  });
});

it.each([
  ['@outline:fair.py', 'Did you mean fare.py?'],
  ['@uses:fair.py', 'Did you mean fare.py?'],
  ['@uses:gone.css', 'does not exist'],
  ['@uses:total:9', 'past the last'],
  ['@outline:out/a.js', 'is not in the index'],
  ['@tests:""', 'names nothing'],
])('%s is an error', async (message, reason) => {
  const { problems } = await projectOf({ ...fares, '.gitignore': 'out', 'out/a.js': '' }).expand(message);
  expect(problems).toMatchObject([{ message: expect.stringContaining(reason) }]);
});

it('lists first the uses that are written with their owner', async () => {
  const files = { 'a.rs': 'fn f() {\n    map.get(1);\n    Settings::get();\n}\n' };
  expect(await answer(files, '@uses:Settings.get')).toBe(
    'Written with its owner:\na.rs\n 3 in f: Settings::get();\n' +
      'Matched by name alone, in files that name its owner too:\na.rs\n 2 in f: map.get(1);',
  );
});

it('names test data that holds a name, and quotes settings', async () => {
  const files = { 'app.yml': 'retries: 3\n', 'testdata/run.yml': 'a: 1\nretries: 1\nb: retries\n' };
  expect(await answer(files, '@uses:retries')).toContain('app.yml\n 1: retries: 3\ntestdata/run.yml:2');
});

it('gives an error, and no empty list, when the index fails', async () => {
  const { gate } = projectOf(fares).host;
  const codebase = new WorkerCodebase({ policy: gate.policy, workerFile: `${dist}/none.js`, cacheFolder: dist });
  const { codes } = await expandWith(gate, '@uses:total @tests:fare.py @outline:a.ts @symbol:Fare', { codebase });
  await codebase.dispose();
  expect(codes).toEqual(Array(4).fill('reference.failed'));
});

it('shows no forbidden file and no secret, and confirms no guess at one', async () => {
  const secret = 'q8Zr4Lw0Xn2Vb7Kd';
  const files = {
    '.hermesignore': 'hidden.py',
    '.env': `DB_PASSWORD=${secret}`,
    'hidden.py': 'import db\ndef hush(): connect()',
    'db.py': `def connect(a="${secret}"): pass\nconnect("${secret}")`,
  };
  const text = await answer(files, '@outline:. @outline:db.py @uses:db.py @uses:connect');
  expect(text).toContain('2: connect("[REDACTED');
  expect(text).not.toMatch(new RegExp(`hidden|hush|${secret}`));
  expect(await answer(files, `@uses:${secret}`)).toBe(await answer(files, '@uses:wrong'));
  expect(await answer(files, '@outline:hidden.py')).toBe('');
});

it('leaves files and folders of these names alone', async () => {
  const { expand } = projectOf({ 'tests/a.py': '', outline: 'a\nb\nc\n', uses: 'u' });
  const { attachments } = await expand('@tests: see @outline:2-3 and @uses, then @tests/a.py');
  expect(attachments.map(({ kind }) => kind)).toEqual(['folder', 'file', 'file', 'file']);
  expect(attachments[1].content).toBe('b\nc\n');
});

it("answers the chat's model through repo_map", async () => {
  const host = { ...projectOf(shop).host, resultTokens: 1000 };
  const { text } = await repoMap.run({ question: '@uses:src/currency.ts' }, host);
  expect(text).toContain('Import it:\nsrc/cart/basket.ts:1\nsrc/users/session.ts:1\n');
});

it.each([
  ['@uses:toC', '@uses:toCents '],
  ['@tests:curr', '@tests:src/currency.ts '],
  ['@tests', '@folder:tests '],
  ['@outline:cart', '@outline:src/cart '],
])('the picker completes %s', async (text, insert) => {
  const { host } = projectOf({ ...shop, 'tests/a.ts': '' });
  const paths = { catalogs: [new PathCatalog(() => host.gate, host.gate.root)], recent: [] };
  expect((await complete(text, text.length, host, paths)).items[0].insert).toBe(insert);
});
