import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { Gate } from '../../../src/core/workspace/gate';
import { createDiskWorkspace, realPathOf } from '../../../src/node/diskWorkspace';

/** A project in a temporary folder, removed after the test. A file is text, bytes or `{ link }`. */
export function diskProject(files = {}, { repository = true } = {}) {
  const base = realPathOf(fs.mkdtempSync(path.join(os.tmpdir(), 'hermes-test-')));
  onTestFinished(() => fs.rmSync(base, { recursive: true, force: true }));
  const root = `${base}/project`;
  fs.mkdirSync(root);

  const write = (name, content) => {
    const file = path.join(root, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (typeof content.link === 'string') fs.symlinkSync(content.link, file);
    else fs.writeFileSync(file, content);
  };
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  const git = (...args) => execFileSync('git', [...identity, ...args], { cwd: root, encoding: 'utf8', stdio: 'pipe' });
  const commit = (message = 'Change') => {
    git('add', '-A');
    git('commit', '-qm', message);
  };

  for (const [name, content] of Object.entries(files)) write(name, content);
  if (repository) git('init', '-q', '-b', 'main');
  return {
    base,
    root,
    write,
    git,
    commit,
    gate: (policy = {}) => new Gate(createDiskWorkspace(policy), { root, ...policy }),
  };
}
