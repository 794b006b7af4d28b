import path from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { showAs } from '../../src/core/operations/showAs';
import { Gate } from '../../src/core/workspace/gate';
import { createDiskWorkspace } from '../../src/node/diskWorkspace';
import { lineCounter } from './lineCopies';
import { firstRequests, requestsOf } from './oneTurn';
import { ruleFilesIn } from './ruleFiles';
import { scratchFolder, scratchRepository } from './scratch';
import { SETUPS } from './setups';

afterEach(() => vi.unstubAllEnvs());

const { PROJECTS, START } = process.env;
if (!PROJECTS) throw new Error('Name the projects to compare in PROJECTS, with colons between them.');

const MOST_READS = 6;

/** A file to read in each folder that has rules of its own. */
function filesToRead(files) {
  const nested = Object.keys(files).filter((name) => /^[^.].*\/(AGENTS|CLAUDE|GEMINI)\.md$/.test(name));
  const folders = [...new Set(nested.map((name) => path.dirname(name)))];
  return folders.slice(0, MOST_READS).map((folder) => `${folder}/probe.ts`);
}

/** The text of `show --as`, without the headings that it puts between files. */
async function shownAs(id, root, read) {
  const gate = new Gate(createDiskWorkspace(), { root });
  const { text } = await showAs(gate, id, { folder: root, filesRead: read.map((name) => path.join(root, name)) });
  return text.replace(/^# \S+\.mdc?$/gim, '');
}

it('counts what reaches each model, so that agreement means something', async () => {
  const rule = 'Indent every file with tabs.';
  const files = { 'AGENTS.md': rule, 'CLAUDE.md': '@AGENTS.md', 'GEMINI.md': '@AGENTS.md' };
  const requests = Object.entries(await firstRequests(scratchFolder(files)));
  const copies = Object.fromEntries(requests.map(([id, text]) => [id, lineCounter(files)(text).get(rule)]));
  expect(copies).toEqual({ opencode: 1, gemini: 1, claude: 1, codex: 1, copilot: 2 });
});

describe.each(PROJECTS.split(':'))('%s', (project) => {
  const rules = ruleFilesIn(path.resolve(START, project));
  const read = filesToRead(rules);
  const files = { ...rules, ...Object.fromEntries(read.map((name) => [name, 'export {};\n'])) };
  const count = lineCounter(files);

  it.each(Object.keys(SETUPS))('%s sends each line as often as we show it', async (id) => {
    const requests = await requestsOf(id, files, { read });
    // Its own prompt may hold a line of the project's by chance.
    const own = count((await requestsOf(id, {}))[0]);
    vi.stubEnv('HOME', scratchFolder());
    const root = scratchRepository(files);

    const differences = [];
    const moments = [['at the start', requests[0], []]];
    if (read.length > 0) moments.push(['after the reads', requests.at(-1), read]);
    for (const [moment, request, filesRead] of moments) {
      const [real, shown] = [count(request), count(await shownAs(id, root, filesRead))];
      const lines = new Set([...real.keys(), ...shown.keys()]);
      for (const line of lines) {
        const [sent, ours] = [(real.get(line) ?? 0) - (own.get(line) ?? 0), shown.get(line) ?? 0];
        if (sent !== ours) differences.push(`${moment}, sent ${sent}, shown ${ours}: ${line.slice(0, 100)}`);
      }
      console.log(`${project}, ${id}, ${moment}: ${lines.size} lines`);
    }
    expect(differences.slice(0, 20), `${differences.length} lines differ`).toEqual([]);
  });
});
