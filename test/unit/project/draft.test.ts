import fs from 'node:fs';
import { expect, it } from 'vitest';
import { check } from '../../../src/core/operations/check';
import { draftFacts, draftHermesFile, factsLackingIn } from '../../../src/core/project/draft';
import { diskProject } from '../support/diskProject';
import { memoryGate } from '../support/memoryWorkspace';

it.each([
  [
    {
      'package.json': JSON.stringify({ scripts: { test: 'vitest', dev: 'vite' }, dependencies: { react: '1' } }),
      'tsconfig.json': '',
      'pnpm-lock.yaml': '',
    },
    ['TypeScript, with React', '- Test: `pnpm run test`', '- Run: `pnpm run dev`'],
    ['Lint', 'Build'],
  ],
  [{ 'package.json': '{ broken' }, ['JavaScript'], ['Test']],
  [
    { 'pyproject.toml': '[project]\ndependencies = ["django>=5", "ruff"]', 'uv.lock': '', 'manage.py': '' },
    ['Python, with Django', '`uv run python manage.py test`', '`uv run ruff check`'],
    ['pytest'],
  ],
  [
    { 'Cargo.toml': '', Makefile: 'lint:\n\tcargo clippy' },
    ['Written in Rust.', '`cargo test`', '`make lint`'],
    ['make test'],
  ],
  [
    { 'api/go.mod': '', 'out/a': '', 'pay/a': '', '.gitignore': 'out', '.hermesignore': 'pay' },
    ['- `api/`: Go'],
    ['out/', 'pay/', 'Commands'],
  ],
  [
    {
      'pyproject.toml': `[project]\nname = "Flask"\nclassifiers = ["Framework :: Django"]\n[dependency-groups]\ntyping = ["mypy"]\n[tool.mypy]\nfiles = ["src"]`,
      'uv.lock': '',
    },
    ['Written in Python.', '- Type-check: `uv run --group typing mypy`\n'],
    ['Flask', 'Django', 'Test'],
  ],
  [
    { 'requirements.txt': '# Not django, nor black\nFlask[async]>=3 # or pytest\nmypy\n-r fastapi.txt' },
    ['Python, with Flask.', '`pip install -r requirements.txt`'],
    ['Django', 'FastAPI', 'black', 'pytest', 'mypy'],
  ],
  [
    { 'setup.py': 'setup(name="django-like", install_requires=[\n  # "django",\n  "fastapi[all]", "flask"])' },
    ['Python, with FastAPI and Flask.'],
    ['Django'],
  ],
  [
    {
      'pyproject.toml':
        '[tool.poetry.group.dev.dependencies]\npytest = "*"\nflask = "*"\npoethepoet = "*"\n[tool.poe.tasks]\nlint = "x"',
      'poetry.lock': '',
    },
    ['`poetry install`', '`poetry run pytest`', '`poetry run poe lint`'],
    ['Flask'],
  ],
  [{ 'pyproject.toml': '[broken' }, ['Written in Python.'], ['Commands']],
  [
    { 'package.json': JSON.stringify({ scripts: { check: 'biome check' }, devDependencies: { express: '5' } }) },
    ['- Check: `npm run check`'],
    ['Type-check', 'Express', 'Install'],
  ],
  [{ 'package.json': '{"packageManager": "yarn@4.1.0"}' }, ['`yarn install`'], ['npm']],
  [{ 'go.mod': 'module example.com/echo\nrequire google.golang.org/grpc v1.0.0 // indirect' }, ['Written in Go.'], []],
  [{ 'go.mod': 'require (\n\tgithub.com/labstack/echo/v4 v4.1.0\n)' }, ['Go, with Echo.'], []],
  [{ Gemfile: '# gem "rails"\ngem "rspec-core"' }, ['Written in Ruby.', '`bundle exec rspec`'], ['rubocop']],
  [{ 'Cargo.toml': '[package]\nname = "axum"\n[dependencies]\ntokio = "1"' }, ['Rust, with Tokio.'], ['clippy']],
  [{ 'pom.xml': '<!-- spring-boot -->' }, ['Written in Java.'], []],
  [
    { 'go.mod': '', justfile: 'test:\n  x\nbuild target:\n  x' },
    ['`just test`', '`go build'],
    ['go test', 'just build'],
  ],
])('a draft for %j says only what the files tell', async (files, has, lacks) => {
  const draft = await draftHermesFile(memoryGate(files), '/project');
  for (const part of has) expect(draft).toContain(part);
  for (const part of lacks) expect(draft).not.toContain(part);
});

it('a package of a workspace takes the package manager from above', async () => {
  const gate = memoryGate({ 'pnpm-workspace.yaml': '', 'packages/a/package.json': '{"scripts": {"test": "x"}}' });
  expect(await draftHermesFile(gate, '/project/packages/a')).toContain(
    '- Install: `pnpm install`\n- Test: `pnpm run test`',
  );
});

it('a draft names the rule files that it hides from Hermes Agent', async () => {
  const draft = await draftHermesFile(memoryGate({ 'web/a.ts': '' }), '/project/web', ['/project/AGENTS.md']);
  expect(draft).toContain('The rules in `../AGENTS.md` apply too.');
});

it.each(['node-typescript', 'react', 'python', 'django', 'rust', 'go', 'monorepo'])(
  'the %s example has no problem',
  async (name) => {
    const project = diskProject();
    fs.cpSync(`examples/${name}`, project.root, { recursive: true });
    expect(fs.existsSync(`${project.root}/.hermes.md`)).toBe(true);
    expect(await check(project.gate(), { folder: project.root })).toEqual([]);
  },
);

it('a file lacks only the parts of the draft that it has in no form', async () => {
  const facts = await draftFacts(
    memoryGate({ 'package.json': '{"scripts": {"test": "x"}}', 'src/a.js': '' }),
    '/project',
  );
  expect(factsLackingIn('# Rules\n', facts)).toHaveLength(3);
  expect(factsLackingIn(facts.join('\n\n').replaceAll('\n', '\r\n'), facts)).toEqual([]);
  expect(factsLackingIn('Written in Go.\n\n## Commands\n\nMine.', facts)).toEqual(['## Layout\n\n- `src/`']);
});
