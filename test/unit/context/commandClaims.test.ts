import { expect, it } from 'vitest';
import { lineOfCommand } from '../../../src/core/project/definedCommands';
import { staleAfter, subjectsOf } from '../support/claims';

const scripts = (own, rest = {}) => JSON.stringify({ scripts: own, ...rest }, null, 2);
const MANIFESTS = {
  'package.json': scripts({ build: 'tsc' }, { devDependencies: { '@biomejs/biome': '2' } }),
  'apps/web/package.json': scripts({ 'test:e2e': 'x' }, { name: '@shop/site' }),
  Makefile: 'include more.mk\nFLAGS := -x\nlint fmt: deps\n\techo a: b\nimage-%:\n\ttrue\n',
  'more.mk': 'release:\n',
  justfile: 'set shell := ["sh"]\nalias t := test\n@test *args="a":\n    pytest\n',
  'Taskfile.yml': 'includes:\n  docs: ./docs\ntasks:\n  lint:\n    aliases: [l]\n',
  'composer.json': scripts({ stan: 'x' }),
  Rakefile: 'task :seed\n',
  'pyproject.toml': '[project]\nname = "a"\n[project.optional-dependencies]\nfast_io = []\n',
};

it.each([
  ['`npm run gone`, `pnpm --filter web run lost -- -x`, `yarn run typecheck`', ['gone', 'lost', 'typecheck']],
  ['```sh\n$ cd apps && CI=1 pnpm test:unit\n```\n```sh\nmake -j4 deploy # ships\n```', ['test:unit', 'deploy']],
  ['`make FLAGS`, `make deps`', ['deps']],
  ['`cd apps/web && npm run build`', ['build']],
  ['`npm run build -w @shop/site`, `npm --prefix apps/web run build`', ['build', 'build']],
  ['`just typecheck`, `task fmt`, `composer run cs`', ['typecheck', 'fmt', 'cs']],
  ['`pip install -e ".[dev,fast-io]"`, `uv sync --extra docs`', ['dev', 'docs']],
  ['`npm run build`, `pnpm test:e2e`, `pnpm install`, `pnpm vitest`, `bun run biome`, `yarn run tsc`, `bun test`', []],
  ['`pnpm -F @shop/site test:e2e`, `yarn workspace @shop/site test:e2e`, `pnpm -r test:e2e`', []],
  ['`npm run <name>`, `npm run test:*`, `bun run src/a.ts`, `npm run gone --if-present`', []],
  ['`make fmt`, `make release`, `make image-web`. Do npm run things, and make sure.', []],
  ['```\nmake sure that it works\njust do it now\n```\n```text\nmake sense\n```', []],
  ['`just t`, `just test`, `task l`, `task docs:serve`, `composer stan`, `composer install`', []],
  ['`rake db:migrate`, `cargo nextest run`, `uv run pytest`', []],
  ['`cd ../api && npm run serve`, `cd build && make install`, `make -f other.mk all`', []],
  ['```sh\ncd ../api\nnpm run serve\n```', []],
  ['There is no `npm run lint` here. Never run `make deploy`.', []],
])('the commands in %j', async (text, lacking) => {
  expect(subjectsOf(await staleAfter({ ...MANIFESTS, 'AGENTS.md': text }))).toEqual(lacking);
});

it.each([
  ['no manifest', { 'AGENTS.md': '`npm run dev` or `make all`' }],
  ['an include that is not in the project', { 'AGENTS.md': '`make deploy`', Makefile: 'include $(SDK)/rules\n' }],
  ['a broken manifest', { 'AGENTS.md': '`npm run gone`', 'package.json': '{ "scripts": ' }],
  ['a skill for any project', { '.claude/skills/a/SKILL.md': '`npm run gone`', 'package.json': '{}' }],
])('no command is false with %s', async (_, files) => expect(await staleAfter(files)).toEqual([]));

it.each([
  ['npm run check', 'package.json', scripts({ check: 'tsc' }), scripts({ types: 'tsc' })],
  ['make check', 'Makefile', 'check:\n\ttsc\n', 'types:\n\ttsc\n'],
  ['just check', 'justfile', 'check:\n    tsc\n', 'types:\n    tsc\n'],
  ['task check', 'Taskfile.yml', 'tasks:\n  check:\n    cmd: tsc\n', 'tasks:\n  types:\n    cmd: tsc\n'],
  ['cargo ck', '.cargo/config.toml', '[alias]\nck = "c"\n', '[alias]\ntypes = "c"\n'],
  ['uv run ck', 'pyproject.toml', '[project.scripts]\nck = "a:b"\n', '[project.scripts]\ntypes = "a:b"\n'],
])('a rename of `%s` that git shows is certain', async (command, path, before, after) => {
  const [found] = await staleAfter({ 'AGENTS.md': `Run \`${command}\`.`, [path]: before }, { [path]: after });
  expect(found.message).toMatch(/was renamed to `types` in \S+ in [\da-f]{7}, today/);
  expect(found.fixes[0]).toMatchObject({ isCertain: true, edits: [{ text: 'types' }] });
});

it('a near twin is offered, and is not certain', async () => {
  const [found] = await staleAfter({
    'AGENTS.md': '`npm run typecheck`',
    'package.json': scripts({ 'type-check': 'x' }),
  });
  expect(found.fixes[0].edits[0].text).toBe('type-check');
  expect(found.fixes[0].isCertain).toBeFalsy();
});

it('a task that a framework could supply is false once git shows its removal', async () => {
  const files = { 'AGENTS.md': '`bin/rails demo:load`', 'lib/tasks/a.rake': 'namespace :demo do\n  task :load\nend\n' };
  expect(subjectsOf(await staleAfter(files, { 'lib/tasks/a.rake': 'task :other\n' }))).toEqual(['demo:load']);
});

it.each([
  ['Run `npm run watch`.', ['watch']],
  ['## Editor\n\nRun `npm run watch`.', []],
])('a script that moved to a package, in %j', async (text, lacking) => {
  const moved = { 'package.json': scripts({}), 'apps/editor/package.json': scripts({ watch: 'x' }) };
  const problems = await staleAfter({ 'AGENTS.md': text, 'package.json': scripts({ watch: 'x' }) }, moved);
  expect(subjectsOf(problems)).toEqual(lacking);
});

it.each([
  ['npm', '{\n"bin": {"build": "a"},\n"scripts": {\n"build:a": "",\n"build": ""}}', 'build', 5],
  ['make', '.PHONY: fmt\nall: fmt\nlint fmt: x\n', 'fmt', 3],
  ['just', 'test-all:\n  a\n@test x:\n', 'test', 3],
])('the line of a command for %s', (kind, text, name, line) => expect(lineOfCommand(kind, text, name)).toBe(line));

it('finds a rename in each of many packages, though another still has the script', async () => {
  const folders = Array.from({ length: 45 }, (_, index) => `packages/p${index}`);
  const each = (name, text) => Object.fromEntries(folders.map((folder) => [`${folder}/${name}`, text]));
  const before = scripts({ verify: 'tsc' });
  const found = await staleAfter(
    { ...each('AGENTS.md', 'Run `npm run verify`.'), ...each('package.json', before), 'other/package.json': before },
    each('package.json', scripts({ types: 'tsc' })),
  );
  expect(
    found.map(({ message }) => /renamed to `types` in (\S+)\/package.json in \w+, today\.$/.exec(message)?.[1]).sort(),
  ).toEqual(folders.sort());
});
