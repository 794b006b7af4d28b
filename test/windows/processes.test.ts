import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { AgentProcess } from '../../src/backends/agent/agentProcess';
import { runInShell } from '../../src/node/runInShell';
import { built, folderWith, until } from './support';

const keeper = built('agentKeeper.js');
const node = `"${process.execPath}"`;

/** Starts two more of itself, one below the other. Each notes its id, and ends by itself if the test does not end it. */
const FAMILY = `const depth = Number(process.argv[2] ?? 2);
require('fs').appendFileSync('ids', process.pid + '\\n');
if (depth > 0) require('child_process').spawn(process.execPath, [__filename, depth - 1], { stdio: 'ignore' });
setTimeout(() => {}, 60_000);`;

function isAlive(id) {
  try {
    return process.kill(id, 0);
  } catch {
    return false;
  }
}

async function endsWhole(start) {
  const folder = folderWith({ 'family.js': FAMILY, ids: '' });
  const ids = () => (fs.readFileSync(path.join(folder, 'ids'), 'utf8').match(/\d+/g) ?? []).map(Number);
  const stop = start(folder);
  await until('all three run', () => ids().filter(isAlive).length === 3);
  await stop();
  await until('all three are gone', () => !ids().some(isAlive));
}

test('stopping an agent ends all that it started', () =>
  endsWhole((folder) => {
    const agent = new AgentProcess({ keeper, program: process.execPath, args: ['family.js'], folder, onNoise() {} });
    return () => (agent.stop(), agent.ended);
  }));

const skip = process.env.HERMES_UNDER_WINE && "Wine's taskkill ignores /t, so the shell's children live on";

test('stopping a command ends all that it started', { skip }, () =>
  endsWhole((folder) => {
    const stop = new AbortController();
    const ended = runInShell(keeper, { line: `${node} family.js`, folder }, () => {}, stop.signal);
    return () => (stop.abort(), ended);
  }),
);

test('a command runs in its folder, with its quotes, and gives its output and exit code', async () => {
  const folder = folderWith({ 'my test.js': 'console.log(process.argv[2], process.cwd()); process.exitCode = 3;' });
  let output = '';
  const command = { line: `${node} "my test.js" "a & é"`, folder };
  assert.equal(await runInShell(keeper, command, (text) => (output += text), new AbortController().signal), 3);
  assert.equal(output.trim(), `a & é ${folder}`);
});
