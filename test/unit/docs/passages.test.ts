import { expect, it } from 'vitest';
import { documentOf, passageTextOf, passageTitlesOf } from '../../../src/core/docs/document';
import { withoutLinkTargets } from '../../../src/core/docs/prose';
import { convertPage } from '../../../src/node/web/markdown';

function cut(name, text) {
  const { passages, form, lines } = documentOf(`/a/${name}`, text, true);
  return passages.map((passage) => [passageTitlesOf(passage, form, lines).join('>'), passageTextOf(passage, lines)]);
}

const titles = (name, text) => cut(name, text).map(([title]) => title);

it.each([
  ['a.md', '# A\n\n## B\n\nb\n\n```sh\n# no\n```\n\n### [`C`](x)\nc\n## D {#d}\nd', ['A>B', 'A>B>C', 'A>D']],
  ['a.md', 'Opening\n\nA\n===\na\n\nB\n---\nb', ['', 'A', 'A>B']],
  ['a.md', '---\ntitle: T\nlayout: doc\n---\n# A\na', ['', 'A']],
  ['a.rst', 'A\n===\n\na\n\nB\n~~~\n\nb\n\nC\n~~~\n\nc', ['A', 'A>B', 'A>C']],
  ['a.adoc', '= A\n\na\n\n== B\n\nb', ['A', 'A>B']],
])('%s is cut at its headings: %j', (name, text, expected) => expect(titles(name, text)).toEqual(expected));

it('a long section is parted between paragraphs, and an example stays with its sentence', () => {
  const step = (n) => `Step ${n} ${'word '.repeat(220)}\n\n\`\`\`\nrun(${n})\n\nend(${n})\n\`\`\`\n`;
  const parts = cut('a.md', `# A\n\n${[1, 2, 3].map(step).join('\n')}`);
  expect(parts.map(([, text]) => text.match(/\d/g).join(''))).toEqual(['111', '222', '333']);
});

it('type declarations keep their comments and their owners, and lose their imports', () => {
  const text = `import {\n  A,\n} from './a';\nexport declare class Cart<\nout T> {\n  id: string;\n  /** Adds up. */\n  total(options: {\n    net: boolean;\n  }): number;\n}\nexport type Id = string;`;
  expect(cut('a.d.ts', text)).toEqual([
    ['Cart', 'export declare class Cart<\nout T> {\n  id: string;'],
    ['Cart>total', '  /** Adds up. */\n  total(options: {\n    net: boolean;\n  }): number;\n}'],
    ['Id', 'export type Id = string;'],
  ]);
});

it('of a script only the documented lines are kept', () =>
  expect(
    cut('a.js', '// Plain\nlet a;\n/**\n * Sends.\n */\nres.send = function (body) {\n  write(body);\n};'),
  ).toEqual([['res.send', '/**\n * Sends.\n */\nres.send = function (body) {']]));

it('Python keeps signatures, docstrings and constants, and no body, import or private function', () => {
  const text = `"""Fares."""\nfrom a import (\n    b,\n)\nLIMIT = 20\n\nclass Cart:\n    """A cart (of rides.\n\ndef not_code():\n    """\n    @cached(\n        1)\n    def total(\n        self, sign=")",\n    ) -> int:\n        '''Adds up.'''\n        def inner():\n            """Hidden."""\n        return BODY\n    def _own(self):\n        """Hidden."""\n    def __call__(self): ...\n`;
  expect(cut('a.py', text)).toEqual([
    ['', '"""Fares."""'],
    ['', 'LIMIT = 20'],
    ['Cart', 'class Cart:\n    """A cart (of rides.\n\ndef not_code():\n    """'],
    [
      'Cart>total',
      `    @cached(\n        1)\n    def total(\n        self, sign=")",\n    ) -> int:\n        '''Adds up.'''`,
    ],
    ['Cart>__call__', '    def __call__(self): ...'],
  ]);
});

it("a page's links lose their addresses, and its code stays", () =>
  expect(withoutLinkTargets('See [`a`](https://a.example/x_(y) "T") `b[0](c)`\n```\nd[0](e)\n```')).toBe(
    'See `a` `b[0](c)`\n```\nd[0](e)\n```',
  ));

it("each entry of Sphinx's API pages heads its own passage", async () => {
  const entry = (name, text) => `<dl><dt class="sig"><em>${name}</em>()</dt><dd>${text}</dd></dl>`;
  const html = `<main><h1>API</h1>${entry('Cart', `<p>A cart.</p>${entry('total', 'Adds.')}`)}${entry('pay', 'Pays.')}</main>`;
  const { markdown } = await convertPage(html, new URL('https://a.example/'));
  expect(titles('a.md', markdown)).toEqual(['API>Cart()', 'API>Cart()>total()', 'API>pay()']);
});
