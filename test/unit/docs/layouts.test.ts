import { createHash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { listDocs } from '../../../src/core/references/docs/sources';
import { docsProject, npmPackage, wheel } from './support';

const README = '# Fares\n\nRounding is HALF-EVEN.\n';
const OUTSIDE = { approved: ['/'] };

async function versionOf(files, { name = 'fares', variables = {}, selected = undefined } = {}) {
  const { ask, docs } = docsProject(files, { variables, policy: OUTSIDE });
  docs.selectedPython = () => selected;
  const { attachments, messages } = await ask(`Rounding? @docs:${name}`);
  return attachments[0].detail ?? messages;
}

describe('in Python', () => {
  const environment = (path, version = '2.4.1', marker = 'pyvenv.cfg') => ({
    [`${path}/${marker}`]: '',
    ...wheel(`${path}/lib/python3.12/site-packages`, 'fares', { 'fares.py': '"""Rounding."""' }, version),
  });
  const hashOf = (path) => createHash('sha256').update(path).digest('base64url').slice(0, 8);
  const [HASH, OTHER] = [hashOf('/project'), hashOf('/other')];
  const POETRY = '~/.cache/pypoetry/virtualenvs';
  const old = (path) => environment(path, '1.0.0');

  it.each([
    ['the active one', { ...old('.venv'), ...environment('/envs/a') }, { variables: { VIRTUAL_ENV: '/envs/a' } }],
    [
      'the selected one',
      { ...old('/envs/a'), ...environment('/envs/b') },
      { variables: { VIRTUAL_ENV: '/envs/a' }, selected: '/envs/b/bin/python3' },
    ],
    [
      "the project's, before conda's base",
      { ...old('/conda'), ...environment('.venv') },
      { variables: { CONDA_PREFIX: '/conda', CONDA_DEFAULT_ENV: 'base' } },
    ],
    ['the one with a usual name', { ...old('venv-old'), ...environment('.venv') }],
    [
      "pixi's default",
      { ...old('.pixi/envs/lint'), ...environment('.pixi/envs/default', '2.4.1', 'conda-meta/history') },
    ],
    ["direnv's newest", { ...old('.direnv/python-3.9'), ...environment('.direnv/python-3.12') }],
    [
      "Poetry's that is in use",
      {
        'pyproject.toml': '',
        [`${POETRY}/envs.toml`]: `[shop-${HASH}]\nminor = "3.11"`,
        ...old(`${POETRY}/shop-${OTHER}-py3.11`),
        ...old(`${POETRY}/shop-${HASH}-py3.12`),
        ...environment(`${POETRY}/shop-${HASH}-py3.11`),
      },
    ],
    [
      "Poetry's, where its settings put it",
      {
        'pyproject.toml': '',
        '~/.config/pypoetry/config.toml': '[virtualenvs]\npath = "/envs"',
        ...environment(`/envs/shop-${HASH}-py3.12`),
      },
    ],
    ["Pipenv's", { Pipfile: '', ...environment(`~/.local/share/virtualenvs/project-${hashOf('/project/Pipfile')}`) }],
    [
      "Hatch's default",
      {
        'pyproject.toml': '',
        ...old(`~/.local/share/hatch/env/virtual/shop/${HASH}/test`),
        ...environment(`~/.local/share/hatch/env/virtual/shop/${HASH}/shop`),
      },
    ],
  ])('the environment is %s', async (_, files, options = {}) => expect(await versionOf(files, options)).toBe('2.4.1'));

  it("another project's environment is not used", async () => {
    const files = { 'pyproject.toml': '', ...environment(`${POETRY}/shop-${OTHER}-py3.12`) };
    expect(await versionOf(files)).toContain('names no package');
  });

  it("a tool's environment needs approval, and Restricted Mode does not look for it", async () => {
    const files = {
      'pyproject.toml': '[project]\ndependencies = ["fares"]',
      ...environment(`${POETRY}/shop-${HASH}-py3.12`),
    };
    expect((await docsProject(files).ask('@docs:fares')).codes).toEqual(['file.untrusted']);
    const { messages } = await docsProject(files, { policy: { restricted: true } }).ask('@docs:fares');
    expect(messages).toContain('no copy of it was found. Trust the workspace');
  });
});

describe('in JavaScript', () => {
  const at = (folder, version = '2.4.1', name = 'fares') =>
    npmPackage(name, version, { README }, `${folder}/node_modules/${name}`);
  const member = { 'a/b/c/web/package.json': '{}', ...at('a/b/c/web') };

  it.each([
    ["a member of pnpm's workspace", { 'pnpm-workspace.yaml': 'packages:\r\n  - "a/**"\r\n', ...member }],
    ["a member of npm's", { 'package.json': '{"workspaces": ["./a/*/c/{web,api}/"]}', ...member }],
    ["a member of Yarn's, below the root", { 'a/package.json': '{"workspaces": {"packages": ["b/c/*"]}}', ...member }],
    [
      "Bun's store, at the highest version",
      { ...at('node_modules/.bun/fares@2.4.0', '2.4.0'), ...at('node_modules/.bun/fares@2.4.1') },
    ],
    [
      "pnpm's store, at the version in use",
      {
        ...at('node_modules/.pnpm/fares@3.0.0', '3.0.0'),
        ...at('node_modules/.pnpm/fares@2.4.1'),
        'node_modules/.pnpm/node_modules/fares': { link: '/project/node_modules/.pnpm/fares@2.4.1/node_modules/fares' },
      },
    ],
    [
      "pnpm's store, with a scope",
      at('node_modules/.pnpm/@city+fares@2.4.1_react@19.0.0', '2.4.1', '@city/fares'),
      '@city/fares',
    ],
    ['what Yarn has unpacked', { '.pnp.cjs': '', ...at('.yarn/unplugged/fares-npm-2.4.1-0a1b2c3d4e') }],
  ])('a package is found in %s', async (_, files, name = 'fares') =>
    expect(await versionOf(files, { name })).toBe('2.4.1'),
  );

  it('a broken list of members does no harm', async () =>
    expect(
      await versionOf({ 'pnpm-workspace.yaml': 'packages: [*a', ...npmPackage('fares', '2.4.1', { README }) }),
    ).toBe('2.4.1'));

  it("a package in Yarn's archives is said to be there", async () =>
    expect(await versionOf({ '.pnp.cjs': '', 'yarn.lock': '\n"fares@npm:^2":\n' })).toContain('yarn unplug fares'));
});

describe('in Go', () => {
  const PATH = 'example.com/City/fares/v2';
  const SOURCE = '// Round does the rounding.\nfunc Round() {}\n';
  const cached = (version, cache = '~/go/pkg/mod') => ({
    [`${cache}/example.com/!city/fares/v2@${version}/tax/a.go`]: SOURCE,
  });
  const goMod = (version, more = '') =>
    `module shop\r\n\r\nrequire (\r\n\t${PATH} ${version}\r\n\ta.example/b v1.0.0 // indirect\r\n)\r\n${more}`;
  const FILES = { 'go.mod': goMod('v2.4.1'), ...cached('v2.4.1'), ...cached('v2.10.0') };

  it.each(['fares', 'go:fares', PATH, `${PATH}/tax`])('%s is read at the required version', async (name) =>
    expect(await versionOf(FILES, { name })).toBe('v2.4.1'),
  );

  it.each([
    [
      'a moved cache',
      { 'go.mod': goMod('v2.4.1'), '~/.config/go/env': 'GOPATH=/a:/b\n', ...cached('v2.4.1', '/a/pkg/mod') },
      'v2.4.1',
    ],
    ['vendor', { 'go.mod': goMod('v2.4.1'), [`vendor/${PATH}/a.go`]: SOURCE }, 'v2.4.1'],
    ['a replacement', { ...FILES, 'go.mod': goMod('v2.4.1', `replace ${PATH} => ${PATH} v2.10.0`) }, 'v2.10.0'],
    [
      "another version's replacement",
      { ...FILES, 'go.mod': goMod('v2.4.1', `replace ${PATH} v2.0.0 => ./a`) },
      'v2.4.1',
    ],
    [
      'a local replacement',
      { ...FILES, 'go.mod': goMod('v2.4.1', `replace ${PATH} => ./a`), 'a/a.go': SOURCE },
      'of no stated version',
    ],
    ['a workspace', { ...FILES, 'go.work': 'use (\n.\n./a/b/c\n)', 'a/b/c/go.mod': goMod('v2.10.0') }, 'v2.10.0'],
    ['a version that is not cached', { ...FILES, 'go.mod': goMod('v2.5.0') }, 'go mod download'],
    [
      'two modules of one name',
      { ...FILES, 'go.mod': goMod('v2.4.1', 'require b.example/fares v1.0.0') },
      'Write the whole path',
    ],
  ])('with %s', async (_, files, expected) => expect(await versionOf(files)).toContain(expected));

  it('the cache needs approval, and the picker lists the direct modules', async () => {
    const { ask, host } = docsProject(FILES);
    expect((await ask('@docs:fares')).codes).toEqual(['file.untrusted']);
    expect(await listDocs(host())).toEqual([{ value: PATH, detail: 'go package' }]);
  });
});

describe('in Rust', () => {
  const REGISTRY = 'registry+https://github.com/rust-lang/crates.io-index';
  const crate = (folder, version) => ({
    [`${folder}/Cargo.toml`]: `[package]\nname = "city-fares"\nversion = "${version}"`,
    [`${folder}/src/lib.rs`]: '/// Rounding.\npub fn round() {}\n',
  });
  const cached = (version) =>
    crate(`~/.cargo/registry/src/index.crates.io-1949cf8c6b5b557f/city-fares-${version}`, version);
  const locked = (version, source) =>
    `[[package]]\nname = "city-fares"\nversion = "${version}"\nsource = "${source}"\n`;
  const project = (source = REGISTRY) => ({
    'Cargo.toml': '[package]\nname = "shop"\n[dependencies]\nprices = { package = "city-fares" }',
    'Cargo.lock': `${locked('2.4.1', source)}${locked('3.0.0', REGISTRY)}[[package]]\nname = "shop"\ndependencies = ["city-fares 2.4.1"]`,
    ...cached('3.0.0'),
  });

  it.each([
    ['the cache', { ...project(), ...cached('2.4.1') }],
    ['vendor', { ...project(), ...crate('vendor/city-fares', '3.0.0'), ...crate('vendor/city-fares-2.4.1', '2.4.1') }],
    [
      'a checkout',
      {
        ...project('git+https://a.example/all#0a1b2c3d4e'),
        ...crate('~/.cargo/git/checkouts/all-1/0a1b2c3/crates/fares', '2.4.1'),
      },
    ],
  ])('the version that the project uses is read from %s', async (_, files) =>
    expect(await versionOf(files, { name: 'city_fares' })).toBe('2.4.1'),
  );

  it('no other version stands in for the locked one', async () =>
    expect(await versionOf(project(), { name: 'city-fares' })).toMatch(/locked at 2\.4\.1.*cargo fetch/));

  it('the cache needs approval, and the picker lists the real name', async () => {
    const { ask, host } = docsProject({ ...project(), ...cached('2.4.1') });
    expect((await ask('@docs:city-fares')).codes).toEqual(['file.untrusted']);
    expect(await listDocs(host())).toEqual([{ value: 'city-fares', detail: 'cargo package' }]);
  });
});
