import { expect, it } from 'vitest';
import { staleAfter, subjectsOf } from '../support/claims';

const needs = (dependencies, rest = {}) => JSON.stringify({ dependencies, ...rest }, null, 2);
const MANIFESTS = {
  'package.json': needs(
    { react: '^19.1.0', next: '15.2.1', tailwindcss: '^4', open: '^10' },
    { engines: { node: '>=20' } },
  ),
  'examples/old/package.json': needs({ react: '^18' }),
  'go.mod': 'module a\n\ngo 1.24\n\nrequire (\n\texample.com/x/echo/v4 v4.1.0\n)\n',
  'pyproject.toml': '[project]\nrequires-python = ">=3.11"\ndependencies = ["django>=5.0,<6"]\n',
  'Cargo.toml': '[package]\nrust-version = "1.80"\n[dependencies]\naxum = { version = "0.8" }\n',
  'Gemfile.lock': 'GEM\n  specs:\n    rails (8.0.1)\n',
  '.ruby-version': '3.4.1\n',
  'composer.json': JSON.stringify({ require: { php: '^8.2', 'laravel/framework': '^11.0' } }),
  'pom.xml': '<java.version>21</java.version>',
  'a.csproj': '<TargetFrameworks>net9.0;net10.0</TargetFrameworks>',
  'Package.swift': '// swift-tools-version: 6.0\n',
  'mix.exs': 'elixir: "~> 1.17",\n{:phoenix, "~> 1.8.0"}\n',
};

it.each([
  ['This is a React 18 app, built with Next.js 14 and Tailwind CSS v3.', ['18', '14', '3']],
  ['- Next.js 14 with TypeScript', ['14']],
  ['- **Go version**: 1.21+\n- Python 3.10+\n- Node.js >= 18\n- Rust 1.75 or later', ['1.21', '3.10', '18', '1.75']],
  ['| Tool | Version |\n|---|---|\n| Rails | 7.2 |\n| Ruby | 3.3.0 |\n| `axum` | 0.7 |', ['7.2', '3.3.0', '0.7']],
  ['- PHP 8.1+, Laravel 10\n- Java 17\n- .NET 8\n- Swift 5.10+', ['8.1', '10', '17', '8', '5.10']],
  ['- Elixir 1.15+ with Phoenix 1.7\n- Django 4.2\n- Echo v3', ['1.15', '1.7', '4.2', '3']],
  ['- React 19.2, Next.js 15, Tailwind 4.x, Django 5.2, Rails 8, Go 1.25, Node 22, Python 3.12+', []],
  ['- React 18+\n- Ruby 3.2+\n- React 18 or 19', []],
  [
    '- We migrated from React 18.\n- Do not use Tailwind v3.\n- Use Python 3.9+ syntax.\n- Since Go 1.22, loops differ.',
    [],
  ],
  ['- It keeps the Laravel 10 file structure', []],
  ['- Next 3 steps\n- Go 2 levels up\n- Open 2 terminals\n- Postgres 16', []],
  ['```\nReact 18\n```\n\n## Planned\n\n- React 20', []],
])('the versions in %j', async (text, wrong) => {
  expect(subjectsOf(await staleAfter({ ...MANIFESTS, 'AGENTS.md': text }))).toEqual(wrong);
});

it("a package's rule is held against its own manifest", async () => {
  const problems = await staleAfter({
    'AGENTS.md': '- React 18',
    'a/package.json': needs({ react: '^18' }),
    'b/package.json': needs({ react: '^19.1' }),
    'b/AGENTS.md': '- React 18',
  });
  expect(problems).toMatchObject([
    { path: 'b/AGENTS.md', message: 'The rule says React 18, but b/package.json:3 has ^19.1.' },
  ]);
});

it.each([
  ['We use Jest.', {}, ['Jest']],
  ['- **Testing**: Jest', {}, ['Jest']],
  ['We use Vitest and Mocha.', {}, []],
  ['Do not use Jest.', {}, []],
  ['We use Jest.', { 'ci.sh': 'npx jest\n' }, []],
  ['We use Jest.', { 'b/package.json': needs({ jest: '29' }) }, []],
])('a library that was removed, in %j with %j', async (text, files, wrong) => {
  const first = { 'AGENTS.md': text, 'package.json': needs({ jest: '29' }), ...files };
  expect(subjectsOf(await staleAfter(first, { 'package.json': needs({ vitest: '3' }) }))).toEqual(wrong);
});
