import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { writeSession } from '../support/sessionRecords';
import { cli, folderWith, home } from './support';

const outside = folderWith({ 'team.md': 'Outside rule.' });
const project = folderWith({
  'AGENTS.md': '\ufeffUse tabs.\r\n@docs/style.md\r\n@docs\\naming.md\r\n',
  'docs/style.md': 'Short lines.\r\n',
  'docs/naming.md': 'Literal names.\r\n',
  'src/AGENTS.md': 'Source rule.\r\n',
  'src/cart total.ts': 'export function cartTotal(items) {\r\n  return items.length;\r\n}\r\n',
  '.hermesignore': 'private/\r\n',
  'private/plan.txt': 'The hidden plan.',
  '.env': 'The hidden plan.',
});
const lowerDrive = project.replace(/^./, (letter) => letter.toLowerCase());

test('this is Windows, on a path with a drive letter and spaces', () => {
  assert.equal(process.platform, 'win32');
  assert.match(project, /^[A-Z]:\\.* /);
});

test('show expands includes with either slash, and says the same however the folder is spelled', () => {
  const { text, problems } = cli(project, 'show', '--json');
  assert.match(text, /Use tabs\.[^]*Short lines\.[^]*Literal names\./);
  assert.deepEqual(problems, []);
  for (const spelling of [lowerDrive, project.replaceAll('\\', '/'), `${project.toUpperCase()}\\`])
    assert.equal(cli(outside, 'show', '--json', '--cwd', spelling).text, text);
});

test('a file in play brings its rules, however it is spelled', () => {
  assert.doesNotMatch(cli(project, 'show').stdout, /Source rule/);
  for (const file of ['src\\cart total.ts', `${lowerDrive}\\src\\cart total.ts`, 'SRC\\Cart Total.ts'])
    assert.match(cli(project, 'show', '--for', file).stdout, /Source rule/, file);
});

test('expand attaches a range by a relative path or one with a drive', () => {
  for (const file of ['src\\cart total.ts', `${project}\\src\\cart total.ts`]) {
    const { text, problems } = cli(project, 'expand', `@file:"${file}":2`, '--json');
    assert.deepEqual(problems, []);
    assert.match(text, /return items\.length/);
    assert.doesNotMatch(text, /cartTotal|\r/);
  }
});

test('no other spelling of a forbidden file gets it sent', () => {
  const spellings = ['private\\plan.txt', 'PRIVATE\\PLAN.TXT', 'private.\\plan.txt', 'src\\..\\private\\plan.txt'];
  for (const file of [...spellings, '.ENV', '.env.', '.env ', '.env::$DATA', `\\\\?\\${project}\\.env`]) {
    const { stdout, problems } = cli(project, 'expand', `@file:"${file}"`, '--json');
    assert.doesNotMatch(stdout, /hidden plan/, file);
    assert.notDeepEqual(problems, [], file);
  }
});

test('an include from outside loads only once it is trusted', () => {
  const folder = folderWith({ 'AGENTS.md': `@"${path.join(outside, 'team.md')}"\r\n` });
  const { text, problems } = cli(folder, 'show', '--json');
  assert.doesNotMatch(text, /Outside rule/);
  assert.equal(problems[0].code, 'file.untrusted');
  assert.match(cli(folder, 'show', '--trust', outside).stdout, /Outside rule/);
});

test('map finds a definition, and follows an edit with its cache in place', () => {
  const folder = folderWith({ 'my src/cart.py': 'def cart_total(items):\r\n    return sum(items)\r\n' });
  const ask = () => cli(folder, 'map', 'cart total', '--json');
  assert.deepEqual(ask().excerpts, [{ path: 'my src/cart.py', start: 1, end: 2 }]);
  fs.writeFileSync(path.join(folder, 'my src/cart.py'), '\r\n\r\ndef cart_total(all):\r\n    return len(all)\r\n');
  const { excerpts, problems } = ask();
  assert.deepEqual(excerpts, [{ path: 'my src/cart.py', start: 3, end: 4 }]);
  assert.deepEqual(problems, []);
});

test('check names a missing include with forward slashes, and fails', () => {
  const { status, problems } = cli(folderWith({ 'a b/AGENTS.md': 'x\r\n@gone.md\r\n' }), 'check', '--json');
  assert.equal(status, 1);
  assert.deepEqual(
    problems.map(({ code, path, line }) => [code, path, line]),
    [['file.missing', 'a b/AGENTS.md', 2]],
  );
});

test('@docs reads an installed package', () => {
  const folder = folderWith({
    'package.json': '{"dependencies": {"pad": "1"}}',
    'node_modules/pad/package.json': '{"name": "pad", "version": "1.2.3"}',
    'node_modules/pad/README.md': '# Pad\r\n\r\n## Width\r\n\r\nThe width defaults to eighty.\r\n',
  });
  assert.match(cli(folder, 'expand', '@docs:pad what is the width?').stdout, /1\.2\.3[^]*defaults to eighty/);
});

test('sync keeps CRLF, writes paths with forward slashes, and then changes nothing', () => {
  const folder = folderWith({
    'hermes-context.json': '{ "assistants": ["claude", "codex"] }',
    'AGENTS.md': 'Use tabs.\r\n\r\n@docs\\style.md\r\n',
    'docs/style.md': 'Short lines.\r\n',
    '.agents/skills/ship/SKILL.md': '---\r\nname: ship\r\ndescription: Ships it.\r\n---\r\nSteps.\r\n',
  });
  const read = (name) => fs.readFileSync(path.join(folder, name), 'utf8');
  assert.equal(cli(folder, 'sync', '--yes').status, 0);
  assert.match(read('AGENTS.md'), /\r\nShort lines\.\r\n/);
  assert.doesNotMatch(read('AGENTS.md'), /[^\r]\n/);
  assert.match(read('.claude/skills/ship/SKILL.md'), /\(\.\.\/\.\.\/\.\.\/\.agents\/skills\/ship\/SKILL\.md\)/);
  assert.deepEqual(cli(folder, 'sync', '--yes', '--json').files, []);
});

test('show --as all tells who misses the rules', () => {
  const folder = folderWith({ 'AGENTS.md': 'Use tabs.\r\n' });
  const rowOf = (wanted) => cli(folder, 'show', '--as', 'all', '--json').assistants.find(({ id }) => id === wanted);
  assert.equal(rowOf('codex').files[0].path, 'AGENTS.md');
  assert.notDeepEqual(rowOf('gemini').losses, []);
});

test('check finds a path in the wrong letter case, names it in a log, and mends it', () => {
  const folder = folderWith({ 'AGENTS.md': 'Read [this](docs/Style.md).\r\n', 'docs/style.md': 'Short lines.' });
  const [result] = JSON.parse(cli(folder, 'check', '--format', 'sarif').stdout).runs[0].results;
  assert.equal(result.ruleId, 'rule.stale');
  assert.equal(result.locations[0].physicalLocation.artifactLocation.uri, 'AGENTS.md');
  assert.equal(cli(folder, 'check', '--fix', '--strict').status, 0);
  assert.equal(fs.readFileSync(path.join(folder, 'AGENTS.md'), 'utf8'), 'Read [this](docs/style.md).\r\n');
});

test('@outline, @uses and @tests take a path with backslashes', () => {
  const folder = folderWith({
    'src/cart.ts': 'export function cartTotal(items) {\r\n  return items.length;\r\n}\r\n',
    'src/shop.ts': "import { cartTotal } from './cart';\r\n",
    'test/cart.test.ts': "import { cartTotal } from '../src/cart';\r\n",
  });
  const expanded = (kind) => cli(folder, 'expand', `@${kind}:src\\cart.ts`).stdout;
  assert.match(expanded('outline'), /cartTotal/);
  assert.match(expanded('uses'), /src\/shop\.ts/);
  assert.match(expanded('tests'), /test\/cart\.test\.ts/);
});

test('sessions finds the records of a folder with a drive letter, and names rules from the root', () => {
  const text = 'Keep each function short, and name it for what it does.';
  const names = { claude: 'CLAUDE.md', codex: 'AGENTS.md', gemini: 'GEMINI.md', copilot: 'AGENTS.md' };
  for (const [assistant, name] of Object.entries(names)) {
    const root = folderWith({ [name]: `${text}\r\n` });
    writeSession(home, assistant, { id: `${assistant}-1`, root, rules: { [name]: text } });
    const { sessions, problems } = cli(root, 'sessions', '--json');
    const found = sessions.map((each) => [each.assistant, ...each.rules.map(({ path }) => path)]);
    assert.deepEqual([found, problems], [[[assistant, name]], []]);
  }
});
