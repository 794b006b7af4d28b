import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { mapTokensFor } from '../../../src/core/codebase/codebase';
import { readRecentCommits } from '../../../src/core/codebase/history';
import { countTerms } from '../../../src/core/codebase/index/postings';
import { parseQuestion } from '../../../src/core/codebase/ranking/question';
import { reportPartsOf } from '../../../src/core/codebase/ranking/report';
import { createDiskWorkspace } from '../../../src/node/diskWorkspace';
import { indexOf, pathsIn } from './support';

const firstOf = async (files, question) => pathsIn(await indexOf(files).map(question))[0];

describe('a question', () => {
  it('loses its template, links and versions, and keeps prose apart from code', () => {
    const report = [
      'Saving fails',
      '<!-- Please read\nthe guide -->',
      '### Steps to reproduce',
      'It fails twice, see https://example.com/issues/1',
      '```py',
      'save it',
      '```',
      'cart.save(force=True)',
      'numpy: 1.21.0',
    ];
    const { title, prose, code } = reportPartsOf(report.join('\r\n'));
    expect([title, prose, code].map((part) => part.trim())).toEqual([
      'Saving fails',
      'It fails twice, see',
      'save it\ncart.save(force=True)',
    ]);
  });

  it.each([
    ['which tests cover the basket?', 'asked', 'none'],
    ['tests for the basket', 'asked', 'none'],
    ['where is the basket documented?', 'none', 'asked'],
    ['which tests cover this?\nbasket.sum()', 'asked', 'none'],
    ['unit tests for the basket', 'asked', 'none'],
    ['Crash when collecting tests that patch a list\nIt began today.', 'none', 'none'],
    ['the basket test is slow', 'mentioned', 'none'],
    ["The basket doesn't show up in docs", 'none', 'mentioned'],
    ['The basket fails its tests\nIt began with the last release.', 'none', 'none'],
  ])('%j has its interest in tests and docs', (text, tests, docs) => {
    expect(parseQuestion(text)).toMatchObject({ tests, docs });
  });
});

it("a verb of like meaning counts for less than the question's own", async () => {
  const files = { 'a.py': 'def spawn_worker(): 1', 'b.py': 'def start_worker(): 1' };
  expect(await firstOf(files, 'how is a worker started?')).toBe('b.py');
});

describe('between two files with the same words', () => {
  const filler = 'def rest():\n' + '    pass\n'.repeat(60);

  it('the one that has them close together wins', async () => {
    const [apart, together] = [
      `def one():\n    lease\n${filler}def two():\n    expiry\n    other\n`,
      `def one():\n    other\n${filler}def two():\n    expiry\n    lease\n`,
    ];
    expect(await firstOf({ 'a.py': apart, 'b.py': together }, 'lease expiry')).toBe('b.py');
  });

  it.each([
    ['the stable fragment is lost', 'FRAGMENT_STABLE = 1', 'STABLE_FRAGMENT = 1'],
    ['how is mail sent?', 'def mail_size(): 1', 'def send_mail(): 1'],
    ['how is a worker started?', 'def worker_size(): 1', 'def spawn_worker(): 1'],
    ['how does mail get signed?', 'def get_mail(): sign', 'def sign_mail(): 1'],
    ['Cart.save fails', 'class Box:\n  def save(): 1\nclass Cart: 1', 'class Cart:\n  def save(): 1\nclass Box: 1'],
    ['It fails\nFile "a.py", line 1\nFile "b.py", line 1', 'line = 1', 'line = 1'],
    ['It fails\n  at run (b.py:1)\n  at run (a.py:1)', 'run = 1', 'run = 1'],
  ])('%j prefers the second', async (question, a, b) => {
    expect(await firstOf({ 'a.py': a, 'b.py': b }, question)).toBe('b.py');
  });

  it('the one that the first line names by a rare word wins over one in a folder of that name', async () => {
    const others = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`lib/m${n}.py`, 'other']));
    const files = { ...others, 'a/lease/x.py': 'lease', 'b/x/lease.py': 'lease' };
    expect(await firstOf(files, 'a lease is lost')).toBe('b/x/lease.py');
  });

  it('the one whose neighbours match wins', async () => {
    const files = { 'a/x.py': 'lease', 'a/y.py': 'other', 'b/x.py': 'lease', 'b/y.py': 'lease other' };
    expect(await firstOf(files, 'lease')).toBe('b/x.py');
  });
});

describe('history', () => {
  function repository(hasReflog = true) {
    const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'hermes-history-')));
    onTestFinished(() => fs.rmSync(root, { recursive: true, force: true }));
    const settings = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
    const git = (...args) => execFileSync('git', [...settings, ...args], { cwd: root });
    git('init', '-q');
    git('config', 'core.logAllRefUpdates', String(hasReflog));
    const commit = (subject, ...files) => {
      for (const file of files) {
        fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
        fs.writeFileSync(path.join(root, file), 'def retry(): pass\n');
      }
      git('add', '.');
      git('commit', '-qm', subject);
    };
    return { root: root.replaceAll('\\', '/'), commit };
  }
  const workspace = createDiskWorkspace({ restricted: false });

  const commitsIn = async (root, from = workspace) => (await readRecentCommits(from, root)).commits;

  it.each([true, false])('follows HEAD, and gives paths from the project root (reflog: %s)', async (hasReflog) => {
    const { root, commit } = repository(hasReflog);
    expect(await commitsIn(root)).toEqual([]);
    commit('Start', 'app/é b.py', 'top.py');
    const first = await readRecentCommits(workspace, root);
    expect(first.commits).toMatchObject([{ subject: countTerms('Start'), paths: ['app/é b.py', 'top.py'] }]);
    expect(await readRecentCommits(workspace, root, first)).toBe(first);
    commit('Go on', 'c.py');
    commit('Reformat', ...Array.from({ length: 41 }, (_, n) => `f${n}.py`));
    expect((await readRecentCommits(workspace, root, first)).commits).toMatchObject([
      { paths: ['c.py'] },
      { subject: countTerms('Start') },
    ]);
    expect(await commitsIn(`${root}/app`)).toContainEqual(expect.objectContaining({ paths: ['é b.py'] }));
    expect(await commitsIn(root, createDiskWorkspace({ restricted: true }))).toEqual([]);
  });

  it('is not taken to be empty because git once failed', async () => {
    const { root, commit } = repository();
    commit('Start', 'a.py');
    const failed = await readRecentCommits({ ...workspace, git: async () => ({ ok: false, output: '' }) }, root);
    expect((await readRecentCommits(workspace, root, failed)).commits).toHaveLength(1);
  });

  it('is read again when a shallow clone gets the rest', async () => {
    const { root, commit } = repository();
    commit('Start', 'a.py');
    commit('Go on', 'b.py');
    execFileSync('git', ['clone', '-q', '--depth=1', '--no-local', '.', 'clone'], { cwd: root });
    const shallow = await readRecentCommits(workspace, `${root}/clone`);
    expect(shallow.commits).toHaveLength(1);
    execFileSync('git', ['fetch', '-q', '--unshallow'], { cwd: `${root}/clone` });
    expect((await readRecentCommits(workspace, `${root}/clone`, shallow)).commits).toHaveLength(2);
  });

  it('lifts the file that a commit on the same subject changed', async () => {
    const { root, commit } = repository();
    commit('Retry a failed upload', 'b.py');
    commit('Retry a failed download', 'c.py');
    commit('Start', 'a.py');
    const { map } = indexOf({}, { workspace: { ...workspace, root } });
    expect(pathsIn(await map('retry the upload'))[0]).toBe('b.py');
    expect(pathsIn(await map('retry the download'))[0]).toBe('c.py');
  });
});

it('the ten best files are in the default output, however long their paths and definitions', async () => {
  const body = Array.from({ length: 40 }, (_, n) => `def ship_parcel_${n}(${'parcel, '.repeat(30)}):\n    pass\n`);
  const folder = Array.from({ length: 30 }, (_, n) => `q${n}z`).join('/');
  const files = Object.fromEntries(Array.from({ length: 25 }, (_, n) => [`${folder}/m${n}.py`, body.join('')]));
  const map = await indexOf(files).map('ship a parcel', { tokens: mapTokensFor() });
  expect(map.files).toHaveLength(20);
  for (const file of pathsIn(map).slice(0, 10)) expect(map.text).toContain(`\n${file}\n`);
});

it('a settings file that matches well beats source that barely does', async () => {
  const files = {
    'deploy.yml': 'deploy:\n  replicas: 3\n  region: north\n  timeout: 30\n',
    'src/wait.py': 'def wait(timeout):\n    pass\n',
    'src/other.py': 'def other():\n    pass\n',
  };
  expect(await firstOf(files, 'deploy replicas, region and timeout')).toBe('deploy.yml');
});
