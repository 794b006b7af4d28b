import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import manifest from '../../../package.json';
import { problem } from '../../../src/core/base/problems';
import { parseReferences } from '../../../src/core/references/grammar';
import { toolsFor } from '../../../src/core/tools/tools';
import { mcpClient } from '../../support/mcpClient';
import { startWebServer } from '../../support/webServer';
import { withHeader } from '../support/context';
import { diskProject } from '../support/diskProject';
import { factsOf, fixture, runCli } from './support';

// Everything here lets an addition pass, and fails a removal or a change.
const released = JSON.parse(fixture('interface.json'));
const missingFrom = (today, then) => then.filter((item) => !today.includes(item));

it('the declared commands are still declared', () => {
  const declared = manifest.contributes.commands.map(({ command }) => command);
  expect(missingFrom(declared, released.commands.declared)).toEqual([]);
});

it.each(Object.entries(released.settings))('the setting %s keeps its type, default, scope and values', (name, then) => {
  const today = [manifest.contributes.configuration].flat().find(({ properties }) => properties[name])?.properties[
    name
  ];
  const fixed = (setting) => [setting?.default, setting?.scope ?? 'window', setting?.items?.type];
  expect(fixed(today)).toEqual(fixed(then));
  expect(missingFrom([today.type].flat(), [then.type].flat())).toEqual([]);
  if (today.enum) expect(today.enum).toEqual(expect.arrayContaining(then.enum ?? ['any value']));
});

it.each([
  ['0.1', released.problems],
  ['0.2', JSON.parse(fixture('problems.json', '0.2'))],
])('the problem codes of %s keep their severities', async (_, severities) => {
  // A check declares its own severity, so it is run on a file that it finds fault with.
  const theory = `See \`src/gone.ts\`.\n\n${'- [x] Done\n'.repeat(201)}`;
  const project = diskProject({
    'THEORY.MD': theory,
    'CLAUDE.md': 'See `src/gone.ts`.',
    'AGENTS.md': 'Other rules',
    '.cursorrules.md': 'Misplaced',
    '.cursor/rules/a.mdc': withHeader('globs: old/**'),
    'src/gone.ts': '',
    'src/a.ts': '',
  });
  project.commit();
  fs.rmSync(`${project.root}/src/gone.ts`);
  const { stdout } = await runCli(path.resolve('dist/cli.js'), { args: ['check', '--json'] }, project);
  const found = JSON.parse(stdout).problems;
  const severityOf = (code) => (found.find((each) => each.code === code) ?? problem(code, '')).severity;
  const today = Object.keys(severities).map((code) => [code, severityOf(code)]);
  expect(Object.fromEntries(today)).toEqual(severities);
});

it.each(Object.entries(released.references))('%s is read as the same reference', (text, reference) =>
  expect(parseReferences(text)).toMatchObject([reference]),
);

it('the package keeps its name, its program and its entry points', () =>
  expect(manifest).toMatchObject(released.package));

it.each(released.calls.map((call) => [call.args.join(' '), call]))('hermes-context %s', async (_, call) => {
  const project = diskProject(released.project);
  const server = await startWebServer({ '/': [200, { 'content-type': 'text/plain' }, 'PAGE'] });
  onTestFinished(server.close);
  const today = await runCli(path.resolve('dist/cli.js'), call, { ...project, origin: server.origin });
  expect(today).toMatchObject({
    status: call.status,
    stdout: expect.stringMatching(call.stdout ?? ''),
    stderr: expect.stringMatching(call.stderr ?? ''),
  });
  expect(missingFrom(today.facts, call.facts)).toEqual([]);
});

it('the built library keeps its exports, and expandIncludes its options and its result', async () => {
  const library = createRequire(import.meta.url)(path.resolve('dist/index.js'));
  expect(missingFrom(Object.keys(library), released.library.exports)).toEqual([]);
  const { base, root } = diskProject(released.project);
  const result = await library.expandIncludes(released.library.input, {
    file: `${root}/web/RULES.md`,
    root: `${root}/web`,
    trust: [`${base}/mine.md`],
    scan: (text) => (text === 'WEB' ? [{ finding: 'a banned word', line: 1 }] : []),
    truncate: (text) => text.slice(0, 2),
  });
  expect(result.text).toBe(released.library.text);
  expect(missingFrom(factsOf(result), released.library.facts)).toEqual([]);
});

it('an ES module imports the released exports by name', () => {
  const code = "console.log(Object.keys(await import('hermes-context')).join('\\n'))";
  const names = execFileSync(process.execPath, ['--input-type=module', '-e', code], { encoding: 'utf8' });
  expect(missingFrom(names.split(/\r?\n/), released.library.exports)).toEqual([]);
});

const signatureOf = (name, { properties, required = [] }) =>
  `${name}(${Object.keys(properties).map((key) => (required.includes(key) ? key : `${key}?`))})`;

it('the server and the chat offer the released tools with their arguments', async () => {
  const { base, root } = diskProject();
  const env = { PATH: process.env.PATH, HOME: `${base}/home`, USERPROFILE: `${base}/home` };
  const args = [path.resolve('dist/cli.js'), 'mcp'];
  const { client } = await mcpClient({ command: process.execPath, args, cwd: root, env });
  const served = (await client.listTools()).tools.map(({ name, inputSchema }) => signatureOf(name, inputSchema));
  const releasedServed = [
    'search_codebase(question,tokens?,folder?)',
    'project_rules(paths?,all?)',
    'attach(references)',
    'search_docs(name,question,tokens?)',
  ];
  expect(missingFrom(served, releasedServed)).toEqual([]);
  const inChat = toolsFor({}).map(({ name, parameters }) => signatureOf(name, parameters));
  expect(missingFrom(inChat, ['repo_map(question?,tokens?)', 'search_docs(name,question)'])).toEqual([]);
});
