import path from 'node:path';
import { expect, it } from 'vitest';
import { planSync } from '../../src/core/operations/sync';
import { Gate } from '../../src/core/workspace/gate';
import { applyChanges } from '../../src/node/changes/applyChanges';
import { createDiskWorkspace } from '../../src/node/diskWorkspace';
import { lineCounter } from './lineCopies';
import { firstRequests, requestsOf } from './oneTurn';
import { ruleFilesIn } from './ruleFiles';
import { scratchRepository } from './scratch';
import { SETUPS } from './setups';

const { PROJECTS, START } = process.env;
if (!PROJECTS) throw new Error('Name the projects to sync in PROJECTS, with colons between them.');

const assistants = Object.keys(SETUPS);

/** The root's shared file and those that it imports on lines of their own, as they were before the sync. */
function sharedTextOf(files, name = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md'].find((own) => files[own])) {
  const own = files[name] ?? '';
  if (typeof own !== 'string') return sharedTextOf(files, path.join(path.dirname(name), own.link));
  return own
    .replace(/^<!--[^]*?-->/gm, '')
    .replace(/^@(\S+)$/gm, (_, written) => sharedTextOf(files, path.join(path.dirname(name), written)));
}

it.each(PROJECTS.split(':'))(
  "after a sync, each assistant gets the root's shared rules of %s once",
  async (project) => {
    const files = ruleFilesIn(path.resolve(START, project));
    const root = scratchRepository({ ...files, 'hermes-context.json': JSON.stringify({ assistants }) });
    const plan = () => planSync(new Gate(createDiskWorkspace(), { root }));
    await applyChanges((await plan()).changes);
    expect((await plan()).changes).toEqual([]);

    const shared = sharedTextOf(files);
    const count = lineCounter({ 'shared.md': shared });
    const due = count(shared);
    expect(due.size).toBeGreaterThan(0);
    // Claude's own file may give the same short command in a passage of its own, which sync must leave whole.
    const own = files['AGENTS.md'] && typeof files['CLAUDE.md'] === 'string' ? count(files['CLAUDE.md']) : new Map();
    const byChance = (line) => (line.length < 40 && own.get(line)) || 0;
    const wrong = [];
    for (const [id, request] of Object.entries(await firstRequests(root))) {
      // Its own prompt may hold a line of the project's by chance.
      const [sent, inPrompt] = [count(request), count((await requestsOf(id, {}))[0])];
      for (const [line, copies] of due) {
        const got = (sent.get(line) ?? 0) - (inPrompt.get(line) ?? 0);
        if (got < copies || got > copies + byChance(line))
          wrong.push(`${id} gets ${got}, not ${copies}: ${line.slice(0, 100)}`);
      }
      console.log(`${project}, ${id}: ${due.size} lines`);
    }
    expect(wrong.slice(0, 20), `${wrong.length} lines are wrong`).toEqual([]);
  },
  900_000,
);
