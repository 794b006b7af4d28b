// npm run bench -- docs: @docs on packages of this project and on a stored site, asked through the server.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { DiskDocsStore } from '../../src/node/docs/docsStore';
import { percentile, report } from './measure';

const ROOT = path.join(__dirname, '..');
const SITE = 'https://docs.example/';
const SITE_PAGES = 500;
const QUESTIONS = [
  'How do I handle an error?',
  'Which options set a timeout?',
  'How is a stream closed early?',
  'What is the default encoding?',
  'How do I read a file line by line?',
  'How are nested objects merged?',
  'Can a request be cancelled with a signal?',
  'How do I parse a date from a string?',
  'What does strict mode change?',
  'How do I add a custom header?',
];

/** Up to as many pages as a copy can have: the longer Markdown files of all packages. */
function sitePages() {
  const modules = path.join(ROOT, 'node_modules');
  const names = fs.readdirSync(modules, { recursive: true }).filter((name) => name.endsWith('.md'));
  const texts = names.sort().map((name) => fs.readFileSync(path.join(modules, name), 'utf8'));
  const pages = texts.filter(({ length }) => length > 3000).slice(0, SITE_PAGES);
  return pages.map((text, index) => ({ url: `${SITE}${index}`, text }));
}

async function benchmark(home) {
  const pages = sitePages();
  const store = new DiskDocsStore(path.join(home, 'hermes-context/docs'));
  const characters = pages.reduce((sum, { text }) => sum + text.length, 0);
  await store.save({ address: SITE, fetchedAt: Date.now(), pageCount: pages.length, characters, gaps: [] }, pages);
  const megabytes = characters / 2 ** 20;
  const env = { PATH: process.env.PATH, HOME: home, XDG_DATA_HOME: home };
  const client = new Client({ name: 'benchmark', version: '1' });
  const args = [path.join(__dirname, 'cli.js'), 'mcp'];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: ROOT, env }));

  for (const name of ['zod', '@types/node', 'playwright-core', SITE]) {
    const times = [];
    for (const question of ['Where do I start?', ...QUESTIONS]) {
      const start = performance.now();
      const references = `${question} @docs:${name}`;
      const { isError, content } = await client.callTool({ name: 'attach', arguments: { references } });
      if (isError) throw new Error(content[0].text);
      times.push(performance.now() - start);
    }
    const what = name === SITE ? `A site of ${pages.length} pages and ${megabytes.toFixed(1)} MB` : name;
    report(`${what}, first question`, times.shift());
    report(`${what}, warm, the median of new questions`, percentile(times, 0.5), 300);
    report(`${what}, warm, the slowest`, percentile(times, 1));
  }
  await client.close();
  console.log(`Load average over the last minute: ${os.loadavg()[0].toFixed(1)}`);
}

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'hermes-bench-'));
void benchmark(scratch).finally(() => fs.rmSync(scratch, { recursive: true, force: true }));
