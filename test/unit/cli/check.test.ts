import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { diskProject } from '../support/diskProject';

/** A project in which `src/prices.ts` became `src/tariffs.ts`, and `src/gone.ts` was removed. */
function afterRename(files) {
  const project = diskProject({ 'src/prices.ts': 'export const price = 1;\n', 'src/gone.ts': 'gone();\n', ...files });
  const { base, root, git, commit } = project;
  commit();
  git('mv', 'src/prices.ts', 'src/tariffs.ts');
  git('rm', '-q', 'src/gone.ts');
  commit();
  const home = `${base}/home`;
  const env = { ...process.env, HOME: home, USERPROFILE: home, HERMES_HOME: '', XDG_CACHE_HOME: `${base}/cache` };
  const check = (...args) =>
    spawnSync(process.execPath, [path.resolve('dist/cli.js'), 'check', ...args], { cwd: root, env, encoding: 'utf8' });
  return { root, check, bytes: (name) => fs.readFileSync(`${root}/${name}`) };
}

it('--fix makes what is certain, says so, deletes nothing, and reports what remains', () => {
  const rules = '- See `src/prices.ts`.\n- See `src/gone.ts`.\n- See [it](tariffs.ts).\n';
  const { check, bytes } = afterRename({ 'AGENTS.md': rules });
  const { stdout, status } = check('--fix', '--json', '--strict');
  const { fixed, problems } = JSON.parse(stdout);
  expect(fixed).toEqual([{ path: 'AGENTS.md', line: 1, from: 'src/prices.ts', to: 'src/tariffs.ts' }]);
  expect([status, problems.flatMap(({ subject }) => subject ?? [])]).toEqual([1, ['src/gone.ts', 'tariffs.ts']]);
  expect(check('--fix')).toMatchObject({ stdout: '', stderr: expect.stringContaining('nothing was changed') });
  expect(String(bytes('AGENTS.md'))).toBe(rules.replace('prices', 'tariffs'));
});

it("--fix keeps each file's encoding and line ends", () => {
  const filesNaming = (name) => ({
    'AGENTS.md': Buffer.from(`\uFEFFSee \`src/${name}.ts\`.\r\nCafé\nEnd`),
    'CLAUDE.md': Buffer.from(`\uFEFF# 😀\r\n\r\n😀 \`src/${name}.ts\`\r\n`, 'utf16le'),
  });
  const { check, bytes } = afterRename(filesNaming('prices'));
  expect(check('--fix', '--strict').status).toBe(0);
  expect({ 'AGENTS.md': bytes('AGENTS.md'), 'CLAUDE.md': bytes('CLAUDE.md') }).toEqual(filesNaming('tariffs'));
});

it.skipIf(process.platform === 'win32')('--fix edits a linked rule once, and the link stays', () => {
  const link = { link: 'docs/rules.md' };
  const { root, check, bytes } = afterRename({
    'docs/rules.md': 'See `src/prices.ts`.\n',
    'AGENTS.md': link,
    'CLAUDE.md': link,
  });
  expect(check('--fix').stdout).toBe('docs/rules.md:1: changed src/prices.ts to src/tariffs.ts\n');
  expect(String(bytes('CLAUDE.md'))).toBe('See `src/tariffs.ts`.\n');
  expect(fs.readlinkSync(`${root}/AGENTS.md`)).toBe(link.link);
});

it('--fix changes no file if one cannot be saved as it is', () => {
  const rule = 'See `src/prices.ts`.\n';
  const { check, bytes } = afterRename({ 'AGENTS.md': rule, 'CLAUDE.md': Buffer.from(`${rule}Café\n`, 'latin1') });
  const stderr = expect.stringMatching(/CLAUDE\.md is not UTF-8.*Nothing was changed/);
  expect(check('--fix')).toMatchObject({ status: 1, stderr });
  expect(String(bytes('AGENTS.md'))).toBe(rule);
});

it('--unconfirmed lists what is neither borne out nor refuted', () => {
  const { check } = afterRename({ 'AGENTS.md': 'See `src/tariffs.ts` and `src/gone.ts`.\n\nMind `retryBudget`.\n' });
  expect(check('--unconfirmed')).toMatchObject({ status: 0, stdout: 'AGENTS.md:3: unconfirmed name retryBudget\n' });
  expect(JSON.parse(check('--unconfirmed', '--json').stdout).unconfirmed).toEqual([
    { kind: 'name', subject: 'retryBudget', path: 'AGENTS.md', line: 3 },
  ]);
  expect(Object.keys(JSON.parse(check('--json').stdout))).toEqual(['problems']);
});
