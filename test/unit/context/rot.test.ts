import fs from 'node:fs';
import { expect, it } from 'vitest';
import { check } from '../../../src/core/operations/check';
import { loadProjectContext } from '../../../src/core/context/loader';
import { show } from '../../../src/core/operations/show';
import { Gate } from '../../../src/core/workspace/gate';
import { createDiskWorkspace } from '../../../src/node/diskWorkspace';
import { fixed, placed, withHeader } from '../support/context';
import { diskProject } from '../support/diskProject';

const ROT = /^(rule\.(stale|unmatched|misplaced)|check\.incomplete|theory\.stale)$/;
const rotIn = async (gate) => (await check(gate, { folder: gate.root })).filter(({ code }) => ROT.test(code));
const read = (project, path) => fs.readFileSync(`${project.root}/${path}`, 'utf8');

/** A project whose last commit removed `gone`. */
function without(gone, files) {
  const project = diskProject({ ...Object.fromEntries(gone.map((path) => [path, path])), ...files });
  project.git('add', '-f', '.');
  project.commit();
  if (gone.length > 0) project.git('rm', '-q', ...gone);
  project.git('commit', '-qm', 'Remove', '--allow-empty');
  return project;
}

/** Makes the edit that the editor would. */
function apply(project, { path }, fix) {
  project.write(path, fixed(read(project, path), fix));
}

const GONE = ['src/old.ts', 'apps/web/lib/tools/a.ts', 'legacy/a.ts', 'docs/My Notes.md', 'données/é.ts'];
const KEPT = { 'src/kept.ts': '', 'apps/web/lib/b.ts': '', 'docs/a (1).md': '' };

it.each([
  ['See `src/old.ts`.', 'src/old.ts'],
  ['See `./src/old.ts:12-14`.', 'src/old.ts'],
  ['See src/old.ts.', 'src/old.ts'],
  ['See **src/old.ts** (or not).', 'src/old.ts'],
  ['Run `node src/old.ts --all`.', 'src/old.ts'],
  ['```sh\ncat src/old.ts\n```', 'src/old.ts'],
  ['Wire it in `old.ts`.', 'old.ts'],
  ['Tools are in `lib/tools/`.', 'lib/tools'],
  ['Tools are `lib/tools/*.ts`.', 'lib/tools'],
  ['Files like `src/ol*.ts`.', 'src/ol*.ts'],
  ['Leave `legacy/` alone.', 'legacy'],
  ['Read `docs/My Notes.md`.', 'docs/My Notes.md'],
  ['Voir `données/é.ts`.', 'données/é.ts'],
  ['Read [`old.ts`](src/old.ts#L3 "Old").', 'src/old.ts'],
  ['Read [it](<docs/never was.md>).', 'docs/never was.md'],
  ['Read [it](mdc:docs/never.md).', 'docs/never.md'],
  ['The old way is slow. Do it like `src/old.ts`, where rows are deleted.', 'src/old.ts'],
  ['Read [it](legacy).', 'legacy'],
  ['- Leave generated files alone\n- See `src/old.ts`', 'src/old.ts'],
  ['## Examples\nSee `src/old.ts`', 'src/old.ts'],
  ['Some files are generated.\nSee `src/old.ts`', 'src/old.ts'],
  ['- See `src/old.ts`\n- Was removed: nothing', 'src/old.ts'],
  ['[![A badge](src/kept.ts)](docs/never.md)', 'docs/never.md'],
  ['[guide]: ./docs/never.md', 'docs/never.md'],
])('%j is stale once, at %s', async (text, marked) => {
  const problems = await rotIn(without(GONE, { ...KEPT, 'AGENTS.md': text }).gate());
  expect(problems.map(({ code, line, columns }) => [code, text.split('\n')[line - 1].slice(...columns)])).toEqual([
    ['rule.stale', marked],
  ]);
});

it('examples, symbols, addresses and whatever still exists are no rot', async () => {
  const text = [
    'Name it `MyService.ts`, in `src/<domain>/`, as `acme/handbook` does. The `legacy` flag and/or `lib/b.ts`.',
    'See https://example.com/src/old.ts, `~/src/old.ts`, `@scope/src/old.ts`, src/old.tsx and `src/*.ts`.',
    '[a](https://example.com/a.md) [b](#top) [c](url) [d](/guide/start) [e]({path}.md) [f](../outside.md)',
    '[g](docs/a%20(1).md) [h](src/kept.ts:4) [i](src) `[j](never.md)` [k](mailto:a@example.com)',
    'Never import from the old `src/old.ts`. `legacy/` was removed. Name files like `old.ts`. Example: [m](a/b.md)',
    'Generated types go to `legacy/`. Import it from `web/lib/tools`.',
    '```js\nload("src/old.ts");\n```',
    '```md\n[l](never.md)\n```',
  ].join('\n');
  const files = {
    ...KEPT,
    'AGENTS.md': text,
    'apps/web/package.json': '{"exports": {"./lib/tools": "./a.js"}}',
    'docs/ja/agents.md': '[A page of the site](ref/a.md)',
  };
  expect(await rotIn(without(GONE, files).gate())).toEqual([]);
});

it.each([
  '- Generated outputs under `src/`,\n  `docs/` or\n  `legacy/` are local.',
  'Never import from the\nold `src/old.ts`.',
  'Mind that `src/old.ts` has\nbeen removed.',
  'Name files, for example,\r\n`old.ts`.',
])('a sentence says the same when it is wrapped: %j', async (text) => {
  expect(await rotIn(without(GONE, { ...KEPT, 'AGENTS.md': text }).gate())).toEqual([]);
});

it('what is generated or forbidden is never gone, even in a package that has moved', async () => {
  const project = without(['.codex/a', 'out/a.js', 'src/proto/a.ts', 'private/a.md'], {
    'AGENTS.md': 'See `.codex/`, `out/`, `src/proto/`, `private/a.md` and [the report](out/report.html).',
    '.gitignore': '.codex/*\n/out/\napp/src/proto/\n',
    '.hermesignore': 'private\n',
    'app/src/a.ts': '',
  });
  expect(await rotIn(project.gate())).toEqual([]);
});

it('a sparse checkout has lost nothing', async () => {
  const project = without([], { 'AGENTS.md': 'See `b/x.ts` and [it](b/x.ts).', 'a/y.ts': '', 'b/x.ts': '' });
  project.git('sparse-checkout', 'set', 'a');
  expect(fs.existsSync(`${project.root}/b`)).toBe(false);
  expect(await rotIn(project.gate())).toEqual([]);
});

it('covers included files, skills and commands, and reports THEORY.MD and a linked file once', async () => {
  const stale = 'See `src/old.ts`.';
  const project = without(GONE, {
    'AGENTS.md': `@docs/more.md\n${stale}`,
    'CLAUDE.md': { link: 'AGENTS.md' },
    'THEORY.MD': stale,
    'docs/more.md': stale,
    '.claude/commands/ship.md': stale,
    '.gemini/commands/ship.toml': `prompt = """\n${stale}\n"""`,
    '.agents/skills/a/SKILL.md': withHeader('name: a\ndescription: A.', '[Here](here.md)\n[Gone](gone.md)'),
    '.agents/skills/a/here.md': '',
  });
  expect(placed(await rotIn(project.gate()))).toEqual([
    'rule.stale .agents/skills/a/SKILL.md:6',
    'rule.stale .claude/commands/ship.md:1',
    'rule.stale .gemini/commands/ship.toml:2',
    'rule.stale AGENTS.md:2',
    'theory.stale THEORY.MD:1',
    'rule.stale docs/more.md:1',
  ]);
});

it('offers the new path, written as the old one was, through several renames', async () => {
  const project = diskProject({
    'web/AGENTS.md': '`src/a.ts:1`\n`web/lib/`\n[a](./src/a.ts#top)\n[b](mdc:web/lib/b.ts)\n`web/staged.ts`\n',
    ...Object.fromEntries(['src/a', 'lib/b', 'lib/c', 'staged'].map((name) => [`web/${name}.ts`, name])),
  });
  project.commit();
  for (const names of ['web/src/a.ts web/src/first.ts', 'web/src/first.ts web/src/last.ts', 'web/lib shared']) {
    project.git('mv', ...names.split(' '));
    project.commit();
  }
  project.git('mv', 'web/staged.ts', 'web/moved.ts');
  for (const found of await rotIn(project.gate())) apply(project, found, found.fixes[0]);
  expect(read(project, 'web/AGENTS.md')).toBe(
    '`src/last.ts:1`\n`shared/`\n[a](./src/last.ts#top)\n[b](mdc:shared/b.ts)\n`web/moved.ts`\n',
  );
  expect(await rotIn(project.gate())).toEqual([]);
});

it('offers no forbidden new path, and no edit where redaction has moved the columns', async () => {
  const token = `ghp_${'a1B2c3'.repeat(6)}`;
  const files = { 'AGENTS.md': `\`a.ts\`\n${token} \`b.ts\``, '.hermesignore': 'hidden.ts', 'a.ts': 'a', 'b.ts': 'b' };
  const project = without([], files);
  project.git('mv', 'a.ts', 'hidden.ts');
  project.git('mv', 'b.ts', 'c.ts');
  const problems = await rotIn(project.gate());
  expect(problems.map(({ fixes }) => fixes.map(({ title }) => title.split(' ')[0]))).toEqual([
    ['Silence'],
    ['Silence'],
  ]);
  expect(JSON.stringify(problems)).not.toMatch(/hidden\.ts|ghp_/);
});

it('a shallow clone says what it could not check, and checks the rest', async () => {
  const project = without(GONE, { 'AGENTS.md': 'See `src/old.ts`, `legacy/`\nand [this](never.md).' });
  const root = `${project.base}/shallow`;
  project.git('clone', '-q', '--depth=1', `file://${project.root}`, root);
  const problems = await rotIn(new Gate(createDiskWorkspace({}), { root }));
  expect(placed(problems)).toEqual(['check.incomplete AGENTS.md:1', 'rule.stale AGENTS.md:2']);
  expect(problems[0].message).toMatch(/src\/old\.ts.*shallow clone.*git fetch --unshallow/);
});

it('neither the loader nor show looks for rot', async () => {
  const project = without(GONE, { 'AGENTS.md': 'See `src/old.ts` and [this](never.md).' });
  const request = { folder: project.root };
  expect((await loadProjectContext(project.gate(), request)).problems).toEqual([]);
  expect((await show({ gate: project.gate() }, request)).problems).toEqual([]);
});

it.each([
  ['.cursor/rules/a.mdc', 'description: For old/**\nglobs: src/**, old/**', [3]],
  ['.claude/rules/a.md', 'paths:\n  - "src/*.ts"\n  - "*.ts"', []],
  ['.clinerules/a.md', 'paths:\n  - "src/*.ts"\n  - "*.ts"', [4]],
  ['.github/instructions/a.instructions.md', 'applyTo: "**/*.py"', [2]],
  ['web/.cursor/rules/a.mdc', 'globs: src/*.ts', [2]],
  ['.cursor/rules/a.mdc', 'globs: src/*.ts, src/*.jsx, !old/**, dist/**/*.js, .env*', []],
  ['.cursor/rules/a.mdc', 'globs: old/**\nalwaysApply: true', []],
])('%s with %j has unmatched globs on lines %j', async (path, header, lines) => {
  const project = diskProject({ [path]: withHeader(header), 'src/a.ts': '', '.gitignore': 'dist' });
  expect(placed(await rotIn(project.gate()))).toEqual(lines.map((line) => `rule.unmatched ${path}:${line}`));
});

it.each([
  ['docs/.cursor/rules.mdc', 'docs/.cursor/rules/rules.mdc'],
  ['.cursor/rules/web/style.md', '.cursor/rules/web/style.mdc'],
  ['.cursorrules.md', '.cursorrules'],
  ['copilot-instructions.md', '.github/copilot-instructions.md'],
  ['.github/copilot_instructions.md', '.github/copilot-instructions.md'],
  ['.github/go.instructions.md', '.github/instructions/go.instructions.md'],
  ['.github/instructions/go.md', '.github/instructions/go.instructions.md'],
  ['.github/ship.prompt.md', '.github/prompts/ship.prompt.md'],
  ['.claude/rules/go.mdc', '.claude/rules/go.md'],
  ['.claude/command/ship.md', '.claude/commands/ship.md'],
  ['.claude/skills/ship.md', '.claude/skills/ship/SKILL.md'],
  ['.claude/skill/ship.md', '.claude/skills/ship/SKILL.md'],
  ['.roo/rules.md', '.roo/rules/rules.md'],
  ['.kiro/rules/go.md', '.kiro/steering/go.md'],
])('%s belongs at %s, where it loads', async (wrong, right) => {
  const project = diskProject({ [wrong]: 'Text' });
  const [found, ...others] = await rotIn(project.gate());
  expect([found.code, found.fixes[0], others]).toEqual([
    'rule.misplaced',
    { kind: 'move', from: `${project.root}/${wrong}`, to: `${project.root}/${right}` },
    [],
  ]);
  const moved = diskProject({ [right]: '[a](never.md)' });
  expect(placed(await rotIn(moved.gate()))).toEqual([`rule.stale ${right}:1`]);
});

it('a misplaced file is not moved over another', async () => {
  const [found] = await rotIn(diskProject({ '.cursorrules.md': 'A', '.cursorrules': 'B' }).gate());
  expect(found).toMatchObject({
    message: expect.stringContaining('Merge this file into'),
    fixes: [{ title: expect.stringMatching(/^Silence/) }],
  });
});

it('a README, a skill’s own notes and a file that a rule names are not misplaced', async () => {
  const files = [
    '.cursor/rules/README.md',
    '.claude/skills/a/notes.md',
    '.cursor/rules/named.md',
    '.cursor/matched.mdc',
    'docs/copilot-instructions.md',
  ];
  const project = diskProject({
    ...Object.fromEntries(files.map((path) => [path, 'Text'])),
    'AGENTS.md': '@.cursor/rules/named.md\n@.cursor/*.mdc',
  });
  expect(await rotIn(project.gate())).toEqual([]);
});

it('the offered comment silences its own finding alone, and leaves headers as they were read', async () => {
  const project = without(GONE, {
    'package.json': '{}',
    'AGENTS.md': '`src/old.ts`\n\n```sh\n  npm run gone\n```\n\n`legacy/` <!-- hermes-disable-line rule.unmatched -->',
    '.cursor/rules/a.mdc': withHeader('globs: old/**'),
    '.claude/rules/a.md': withHeader('paths:\n  - docs/**'),
    '.cursor/b.mdc': withHeader('alwaysApply: true'),
  });
  for (let left = 6; left > 0; left--) {
    const problems = await rotIn(project.gate());
    expect(problems).toHaveLength(left);
    apply(project, problems[0], problems[0].fixes.at(-1));
  }
  expect((await check(project.gate(), { folder: project.root })).filter(({ code }) => code !== 'rule.unseen')).toEqual(
    [],
  );
  expect(read(project, 'AGENTS.md')).toContain('  # hermes-disable-next-line rule.stale\n  npm run gone');
  const { sources } = await loadProjectContext(project.gate(), { folder: project.root });
  expect(sources.flatMap(({ reason }) => /matches (.*)/.exec(reason)?.[1] ?? [])).toEqual(['old/**', 'docs/**']);
});
