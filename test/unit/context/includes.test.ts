import { expect, it } from 'vitest';
import { checkContext, load, withHeader } from '../support/context';

const rules = (text, others = {}) => ({ 'AGENTS.md': text, ...others });
const chain = Object.fromEntries([1, 2, 3, 4, 5, 6].map((n) => [`d${n}.md`, `DEPTH${n}\n@d${n + 1}.md`]));

it.each(
  Object.entries({
    'an include stands between its markers, and the text around it is whole': {
      files: rules('one\n \t@docs/a.md \ntwo', { 'docs/a.md': 'A\n' }),
      has: ['## AGENTS.md\n\none\n<!-- @include-begin: docs/a.md -->\nA\n<!-- @include-end: docs/a.md -->\ntwo'],
    },
    'a path is relative to the real directory of the file that holds it': {
      files: {
        'AGENTS.md': { link: 'shared/rules.md' },
        'shared/rules.md': '@a.md',
        'shared/a.md': 'NEAR',
        'a.md': 'FAR',
      },
      has: ['NEAR'],
      lacks: ['FAR'],
    },
    'an .mdc file also tries the parent of .cursor': {
      files: {
        '.cursor/rules/r.mdc': withHeader('alwaysApply: true', '@a.md\n@b.md'),
        '.cursor/rules/a.md': 'OWN',
        'a.md': 'SHADOWED',
        'b.md': 'TOP',
      },
      has: ['OWN', 'TOP'],
      lacks: ['SHADOWED'],
    },
    'paths may be absolute, quoted, spaced, bracketed or backslashed': {
      files: rules("@/project/a.md\n@'x y/b.md'\n@x y/c.md\n@x y\\d.md\n@app/(auth)/[id].md\n@Makefile", {
        'a.md': 'V1',
        'x y/b.md': 'V2',
        'x y/c.md': 'V3',
        'x y/d.md': 'V4',
        'app/(auth)/[id].md': 'V5',
        Makefile: 'V6',
      }),
      has: ['V1', 'V2', 'V3', 'V4', 'V5', 'V6'],
    },
    'the sixth level is refused': {
      files: rules('@d1.md', chain),
      has: ['DEPTH5', '<!-- @max-depth: d6.md -->'],
      lacks: ['DEPTH6'],
      faults: ['include.depth d5.md:2'],
    },
    'a cycle is a problem, and a second route to a file is not': {
      files: rules('@a.md\n@b.md', { 'a.md': 'AAA\n@b.md', 'b.md': 'BBB\n@a.md' }),
      has: ['AAA', 'BBB', 'already-included a.md', 'already-included b.md'],
      faults: ['include.cycle b.md:2'],
    },
    'each failure leaves its own marker, at a line that counts the header': {
      files: rules(withHeader('a: b', '@gone.md\n@./docs\n@x.png\n@locked.md\n@../out.md\n@./.env\nEND'), {
        'docs/a.md': '',
        'x.png': new Uint8Array([1, 0, 2]),
        'locked.md': new Error('EACCES: permission denied'),
        '.env': 'x',
      }),
      has: [
        '@missing: gone.md',
        '@unreadable: ./docs',
        '@unreadable: x.png',
        '@unreadable: locked.md',
        '@untrusted: ../out.md',
        '@forbidden: ./.env',
        'END',
      ],
      faults: ['missing', 'unreadable', 'unreadable', 'unreadable', 'untrusted', 'forbidden'].map(
        (code, n) => `file.${code} AGENTS.md:${n + 4}`,
      ),
    },
    'code blocks stay as they are': {
      files: rules(
        '````\n```\n@a.md\n```\n````\n- item\n  ~~~\n  @a.md\n  ~~~\n\ntext\n\n    @a.md\n    class A {}\n\n@b.md\n```\n@a.md',
        { 'a.md': 'CODE', 'b.md': 'PROSE' },
      ),
      has: ['PROSE'],
      lacks: ['CODE'],
    },
    'an indented include is still an include': {
      files: rules('text\n\n    @a.md', { 'a.md': 'INDENTED' }),
      has: ['INDENTED'],
    },
    'annotations, packages and aliases are text, also under an allow-list': {
      files: rules(
        '@Inject\n@app.route("/x.json")\n@angular/core\n@/lib/utils\n@docs\n@$el = 1\n@see the file x.md\n@types/*',
        { 'docs/a.md': '', '.hermesignore': '*\n!AGENTS.md' },
      ),
      lacks: ['<!--'],
    },
    'a path in a sentence or bullet gets a hint, unless it is code or no file': {
      files: rules('Read @a.md, then `@a.md`, bob@a.md and @b.md.\n- @a.md\n@./a.md is the guide', {
        'a.md': 'INLINE',
      }),
      lacks: ['INLINE'],
      faults: ['include.inline AGENTS.md:1', 'include.inline AGENTS.md:2', 'include.inline AGENTS.md:3'],
    },
    'GEMINI.md imports inline, after its text': {
      files: { 'GEMINI.md': 'See (@a.md) and @~/mine.md.\nLAST', 'a.md': 'INLINE', '~/mine.md': 'MINE' },
      has: ['See (@a.md) and @~/mine.md.\nLAST', 'INLINE', '@untrusted: ~/mine.md'],
      faults: ['file.untrusted GEMINI.md:1'],
    },
    'a glob is sorted, and leaves out itself, noise and forbidden names': {
      files: rules('@**/*.md', {
        'z.md': 'ZED',
        'a/b.md': 'BEE',
        'out/c.md': 'BUILT',
        'pay.md': 'x',
        '.gitignore': 'out',
        '.hermesignore': 'pay.md',
      }),
      has: ['include-begin: a/b.md', 'BEE', 'ZED'],
      lacks: ['BUILT', 'pay.md', 'already-included'],
    },
    'a glob that matches nothing is missing': {
      files: rules('@r/*.md'),
      has: ['@missing: r/*.md'],
      faults: ['file.missing AGENTS.md:1'],
    },
    'a glob stops at 200 files and says so': {
      files: rules(
        '@r/*.md',
        Object.fromEntries(Array.from({ length: 203 }, (_, n) => [`r/${n + 100}.md`, `N${n + 100}`])),
      ),
      has: ['N299', '3 more files'],
      lacks: ['N300'],
      faults: ['budget.exceeded AGENTS.md:1'],
    },
    'a variable’s value never shows, even in a truncation marker': {
      files: rules('@$DIR/a.md\n@${NONE}/b.md', { 'hush/a.md': '@b.md', 'hush/b.md': 'word\n'.repeat(5000) }),
      workspace: { variables: { DIR: '/project/hush' } },
      has: ['include-begin: $DIR/a.md', '[...truncated $DIR/b.md', '@missing: ${NONE}/b.md'],
      lacks: ['hush'],
      faults: ['file.truncated hush/b.md:2801', 'file.missing AGENTS.md:2'],
    },
    'a name cannot close its marker': {
      files: rules('@./a-->b.md'),
      has: ['<!-- @missing: ./a--&gt;b.md -->'],
      faults: ['file.missing AGENTS.md:1'],
    },
    'an included Markdown file loses its header, and a YAML file keeps its first document': {
      files: rules('@a.md\n@b.yaml', {
        'a.md': withHeader('title: HEADER', 'TEXT'),
        'b.yaml': '---\nfirst: 1\n---\nsecond: 2',
      }),
      has: ['TEXT', 'first: 1'],
      lacks: ['HEADER'],
    },
    'expansion can be switched off': {
      files: rules('@a.md\n@gone.md', { 'a.md': 'AAA' }),
      expandIncludes: false,
      has: ['@a.md\n@gone.md'],
    },
    'drive letters and any letter case work on Windows': {
      files: rules('@DOCS\\A.md\n@c:\\work\\app\\b.md\n@D:\\other.md', {
        'docs/a.md': 'V1',
        'b.md': 'V2',
        'D:/other.md': 'V3',
      }),
      workspace: { root: 'C:/Work/App', home: 'C:/Users/me', ignoresCase: true },
      has: ['V1', 'V2', '@untrusted: D:\\other.md'],
      faults: ['file.untrusted AGENTS.md:3'],
    },
  }),
)('%s', (_, test) => checkContext(test));

it('a missing include offers the nearest name and to create the file, on the exact range', async () => {
  const { problems } = await load(rules('  @doc/styel.md', { 'docs/style.md': '' }));
  expect(problems).toMatchObject([
    {
      columns: [2, 15],
      fixes: [
        { kind: 'replace', text: '@docs/style.md' },
        { kind: 'create', file: '/project/doc/styel.md' },
      ],
    },
  ]);
});

it('one prompt reads at most 1,000 included files', async () => {
  const files = rules([0, 1, 2, 3, 4, 5].map((n) => `@${n}/*.md`).join('\n'));
  for (let n = 0; n < 1200; n++) files[`${n % 6}/${n}.md`] = `F${n}`;
  const { opened, faults } = await load(files, { window: 1_000_000 });
  expect(opened.filter((path) => /\d\.md$/.test(path))).toHaveLength(1000);
  expect(faults).toContain('budget.exceeded AGENTS.md:6');
});

it('only the first 2,000 paths of a file are looked at', async () => {
  const { faults } = await load(rules('@a.md\n'.repeat(2500), { 'a.md': 'A' }), { window: 1_000_000 });
  expect(faults).toEqual(['budget.exceeded AGENTS.md:2001']);
});
