// npm run bench -- serving [REPOSITORY]: the server and the hook, as an assistant meets them. It works on a copy.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { cacheFolder } from '../../src/node/dataFolder';
import { bareParse, completeIndex, forgetShownTexts, QUESTIONS } from './codebase/probes';
import { copy, generate, generateWide } from './codebase/trees';
import { percentile, report } from './measure';

const CLI = path.join(__dirname, 'cli.js');
const GENERATED_FILES = 3000;
// A model takes at least this long between two calls.
const PAUSE_MS = 1000;
const IDLE_SECONDS = 65;
const OPENING = 'Where does the program start?';

async function medianOf(items, work) {
  const times = [];
  for (const item of items) {
    await sleep(PAUSE_MS);
    const start = performance.now();
    await work(item);
    times.push(performance.now() - start);
  }
  return percentile(times, 0.5);
}

async function benchmark(scratch, repository) {
  const [cwd, wide, home] = ['tree', 'wide', 'home'].map((name) => path.join(scratch, name));
  if (repository) copy(repository, cwd);
  else generate(cwd, GENERATED_FILES);
  const rules = 'Keep each function short, and name it for what it does.\n'.repeat(100);
  for (const name of ['AGENTS.md', 'CLAUDE.md', 'THEORY.MD']) fs.writeFileSync(path.join(cwd, name), name + rules);
  const env = { PATH: process.env.PATH, HOME: home };

  const clients = [];
  const start = async (cwd) => {
    const client = new Client({ name: 'benchmark', version: '1' });
    const transport = new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd, env });
    clients.push(client);
    await client.connect(transport);
    const search = async (question) => {
      const call = { name: 'search_codebase', arguments: { question } };
      const { isError, content } = await client.callTool(call, undefined, { timeout: 300_000 });
      if (isError) throw new Error(content[0].text);
    };
    const megabytes = () => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(transport.pid)])) / 1024;
    return { search, megabytes };
  };
  const closeAll = () => Promise.all(clients.splice(0).map((client) => client.close()));
  report('From the start of the process to the answer to initialize', await medianOf(QUESTIONS, () => start(cwd)), 500);
  await closeAll();
  const hook = () => execFileSync(process.execPath, [CLI, 'hook', 'codex'], { cwd, env });
  report('The hook, with three rule files of 5.6 KB', await medianOf(QUESTIONS, hook), 500);

  const { milliseconds: bare } = await bareParse(cwd);
  report('B, a bare parse on one thread', bare);
  const inB = (what, time, limit) => report(`${what} (${time.toFixed(0)} ms)`, time / bare, limit, 'B');
  const server = await start(cwd);
  inB('First search', await medianOf([OPENING], server.search));
  await sleep(2 * bare);
  inB('Warm search, a new question each time', await medianOf(QUESTIONS, server.search), 0.015);
  await sleep(IDLE_SECONDS * 1000);
  report(`The server's memory, ${IDLE_SECONDS} s after the last search`, server.megabytes(), 150, 'MB');
  inB('The next search', await medianOf(['How is a template found?'], server.search));
  await closeAll();

  // A server parses only what it is asked, so the searches above included that.
  await completeIndex(cwd, cacheFolder(home, env));
  forgetShownTexts(cacheFolder(home, env));
  const parsed = await start(cwd);
  await parsed.search(OPENING);
  inB('Warm search, a new question each time, complete index cached', await medianOf(QUESTIONS, parsed.search), 0.015);
  await closeAll();

  generateWide(wide);
  const large = await start(wide);
  inB('On 60,000 files in 29,000 folders, first search', await medianOf([OPENING], large.search));
  inB('There, warm search', await medianOf(QUESTIONS, large.search), 0.15);
  const createAndSearch = (question, at = QUESTIONS.indexOf(question)) => {
    fs.writeFileSync(path.join(wide, `package${at}/created.py`), 'def created(): pass\n');
    return large.search(question);
  };
  inB('There, a search right after a file is created', await medianOf(QUESTIONS, createAndSearch));
  await closeAll();
  console.log(`Load average over the last minute: ${os.loadavg()[0].toFixed(1)}`);
}

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'hermes-bench-'));
const [folder] = process.argv.slice(2);
void benchmark(scratch, folder && path.resolve(process.env.INIT_CWD ?? '', folder)).finally(() =>
  fs.rmSync(scratch, { recursive: true, force: true }),
);
