import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { CLIENTS } from '../../src/node/connect/clients';
import { run } from './oneTurn';
import { scratchRepository } from './scratch';
import { SETUPS } from './setups';

const CLI = path.resolve('dist/cli.js');
const marksIn = (text) => [...new Set(text.match(/\bMK_\w+/g))];
const rules = (name, count) =>
  Array.from({ length: count }, (_, n) => `- MK_${name}_${n} Keep each handler short, and name it for its job.\n`).join(
    '',
  );
/** Rules that none of these assistants loads, and more than any of them takes. */
const cursorRules = (prefix, header) =>
  Array.from({ length: 90 }, (_, n) => [
    `.cursor/rules/${prefix}${n}.mdc`,
    `---\n${header}\n---\n${rules(prefix + n, 20)}`,
  ]);
const FILES = {
  'AGENTS.md': rules('SHARED', 600),
  'fare.py': 'def night_fare(ride):\n    return ride.fare * NIGHT_FACTOR\n',
  ...Object.fromEntries([...cursorRules('always', 'alwaysApply: true'), ...cursorRules('scoped', 'globs: "*.py"')]),
};

it.each(Object.keys(SETUPS))('%s passes on all that the hook and a tool send, and lists the skills', async (id) => {
  const { served, approvals } = SETUPS[id];
  const { hook } = CLIENTS.find((client) => client.id === id);
  const root = scratchRepository(FILES);
  let home;
  const requests = await run(id, root, {
    calls: [
      served('project_rules', { paths: ['a.py'] }),
      served('check_rules', { theory: '- [ ] Do it' }),
      served('search_codebase', { question: 'night fare' }),
    ],
    flags: approvals,
    prepare(env) {
      home = env.HOME;
      execFileSync(process.execPath, [CLI, 'connect', id, '--yes', ...(hook ? ['--hook'] : [])], { env });
    },
  });

  const log = fs.readFileSync(`${home}/.local/share/hermes-context/calls.jsonl`, 'utf8').trim().split('\n');
  const calls = log.map((line) => JSON.parse(line));
  const tools = [...(hook ? ['hook'] : []), 'project_rules', 'check_rules', 'search_codebase'];
  expect(calls.map(({ client, tool }) => [client, tool])).toEqual(tools.map((tool) => [id, tool]));
  for (const { tool, files } of calls.slice(0, -2)) {
    const sent = files.flatMap((file) => marksIn(fs.readFileSync(file, 'utf8')));
    const arrived = new Set(marksIn(requests[tool === 'hook' ? 0 : 1]));
    const lost = sent.filter((mark) => !arrived.has(mark));
    console.log(`${id}, ${tool}: ${files.length} files, ${sent.length} rules, ${lost.length} lost`);
    expect.soft(sent.length).toBeGreaterThan(100);
    expect.soft(lost.slice(0, 5)).toEqual([]);
  }
  if (id === 'codex') expect(requests[0].match(/MK_SHARED_\d+/g).length).toBeOneOf([600, 601]);
  // After a colon or an underscore, the name would be that of the server's prompt.
  for (const skill of ['theorist', 'audit-rules'])
    expect.soft(new RegExp(`[ >]${skill}\\b`).test(requests[0]), skill).toBe(true);
  expect(requests[2].includes('A checkbox belongs in a task list')).toBe(true);
  expect(requests[3].includes('ride.fare * NIGHT_FACTOR')).toBe(true);
});
