import { expect, it } from 'vitest';
import { ownLineEdits } from '../../../src/core/context/includes/ownLine';
import { findAllCandidates, inspectAll } from '../../../src/core/context/inspection';
import { openGraph } from '../../../src/core/context/loader';
import { memoryGate } from '../support/memoryWorkspace';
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
    'a folder is reported once a slash makes it a path': {
      files: rules('@docs/\n@docs/api\n@docs\n@gone/\n@docs/ holds the manual', { 'docs/api/a.md': '' }),
      has: ['@unreadable: docs/ ', '@unreadable: docs/api ', '@docs\n@gone/\n@docs/ holds the manual'],
      faults: ['file.unreadable AGENTS.md:1', 'file.unreadable AGENTS.md:2'],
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
    'what CLAUDE.md leads to imports inline too, at every level': {
      files: { 'CLAUDE.md': '@AGENTS.md', 'AGENTS.md': 'See @d/a.md.', 'd/a.md': 'Then @b.md.', 'd/b.md': 'THIRD' },
      has: ['THIRD'],
    },
    'a commented-out include stays out, and the comment stays': {
      files: {
        'CLAUDE.md':
          '<!-- @a.md -->\n<!--\n\n@a.md\n@gone.md\n\n    -->\nOld: <!-- see\n@a.md --> now @b.md.\n@c.md <!-- why -->',
        'a.md': 'RETIRED',
        'b.md': 'BEE',
        'c.md': 'SEA',
      },
      has: ['@gone.md', 'SEA', '<!-- why -->', 'BEE'],
      lacks: ['RETIRED'],
    },
    'a comment does not open in code, across paragraphs from a sentence, or without an end': {
      files: rules('`<!--`\n@a.md\n```\n<!--\n```\n@b.md\nType <!-- first\n\n@c.md\nthen -->\n<!--\n@d.md', {
        'a.md': 'V1',
        'b.md': 'V2',
        'c.md': 'V3',
        'd.md': 'V4',
      }),
      has: ['V1', 'V2', 'V3', 'V4'],
    },
    'paths may be escaped as in a shell, and globs may name route folders': {
      files: {
        'CLAUDE.md': '@x\\ y/a.md\n@app/\\(auth\\)/b.md\n@app\\(auth)\\c.md\n@app/[...slug]/*.md\nSee @x\\ y/e.md too.',
        'x y/a.md': 'V1',
        'app/(auth)/b.md': 'V2',
        'app/(auth)/c.md': 'V3',
        'app/[...slug]/d.md': 'V4',
        'x y/e.md': 'V5',
      },
      has: ['V1', 'V2', 'V3', 'V4', 'V5'],
    },
    'variables may be written as on Windows': {
      files: rules('@%USERPROFILE%\\a.md\n@%team%/b.md\n@$env:USERPROFILE\\c.md\n@%NONE%\\d', {
        '~/a.md': 'V1',
        't/b.md': 'V2',
        '~/c.md': 'V3',
      }),
      workspace: { variables: { TEAM: '/project/t' } },
      policy: { approved: ['/home/user'] },
      has: ['V1', 'V2', 'V3'],
      faults: ['file.missing AGENTS.md:4'],
    },
    'a missing path with spaces is reported if its folder exists': {
      files: rules('@x y/gone.md\n@docs/my plan.md\n@see docs/a.md\n@my\\ plan.md', {
        'x y/a.md': '',
        'docs/b.md': '',
      }),
      faults: [1, 2, 4].map((line) => `file.missing AGENTS.md:${line}`),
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
        { edits: [{ at: { line: 1, columns: [2, 15] }, text: '@docs/style.md' }] },
        { edits: [{ at: { file: '/project/doc/styel.md' }, text: '' }] },
      ],
    },
  ]);
});

it.each([
  ['docs/styel.md', '@docs/style.md', 'docs/styel.md'],
  ['basse.mdc', '@base.mdc', '.cursor/rules/basse.mdc'],
  ['testin.mdc', undefined, '.cursor/rules/testin.mdc'],
  ['docs/api.md', undefined, 'docs/api.md'],
  ['app/[id]/notse.md', '@app/[id]/notes.md', 'app/[id]/notse.md'],
])('in an .mdc file, @%s offers %s and to create %s', async (written, text, file) => {
  const { problems } = await load({
    '.cursor/rules/testing.mdc': withHeader('alwaysApply: true', `@${written}`),
    '.cursor/rules/base.mdc': '',
    'docs/style.md': '',
    'docs/api.d/a': '',
    'app/[id]/notes.md': '',
  });
  expect(problems[0].fixes.map(({ title }) => title)).toEqual([
    ...(text ? [`Change to ${text}`] : []),
    `Create ${file}`,
  ]);
});

it.each([
  ['- @a.md\n- b', '@a.md\n- b'],
  ['See @a.md and\nmore.\n\nNext', 'See a.md and\nmore.\n@a.md\n\nNext'],
  ['| x |\n|---|\n| @a.md |\n| y |\n\nNext', '| x |\n|---|\n| a.md |\n| y |\n\n@a.md\n\nNext'],
  ['> See @a.md\n>\n> More', '> See a.md\n>\n> More\n\n@a.md'],
])('moving the path of %j to its own line gives %j', async (text, expected) => {
  const lines = text.split('\n');
  const index = lines.findIndex((line) => line.includes('@'));
  const start = lines[index].indexOf('@');
  for (const { at, text: inserted } of (
    await ownLineEdits(text, { line: index + 1, columns: [start, start + 5] })
  ).reverse())
    lines[at.line - 1] =
      lines[at.line - 1].slice(0, at.columns[0]) + inserted + lines[at.line - 1].slice(at.columns[1]);
  expect(lines.join('\n')).toBe(expected);
});

it('a path in a sentence gets no hint where CLAUDE.md has it included', async () => {
  const gate = memoryGate({
    'CLAUDE.md': '@AGENTS.md',
    'AGENTS.md': 'See @a.md.',
    '.cursorrules': 'Or @a.md.',
    'a.md': 'A',
  });
  const inspections = await inspectAll(await openGraph(gate, { folder: gate.root }), await findAllCandidates(gate));
  expect(inspections.flatMap(({ problems }) => problems)).toMatchObject([
    { code: 'include.inline', path: '.cursorrules' },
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
