import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { run } from './oneTurn';
import { writeFiles } from './scratch';
import { ACTIONS, LAYOUTS, MISSED } from './sessionLayouts';
import { SETUPS } from './setups';

const CLI = path.resolve('dist/cli.js');
const INSTALLED = fs.readFileSync(path.join(process.env.PROGRAMS, '../.package-lock.json'), 'utf8');

/** A real session in a layout. It is kept, in the place that its records name, until the layout or a program changes. */
async function sessionIn(id, layout) {
  const hash = createHash('sha256').update(JSON.stringify([INSTALLED, layout]));
  const folder = path.join(fs.realpathSync(os.tmpdir()), 'hermes-sessions', `${id}-${hash.digest('hex').slice(0, 8)}`);
  const [root, home, kept] = ['project', 'home', 'requests.json'].map((name) => path.join(folder, name));
  if (!fs.existsSync(kept)) {
    fs.rmSync(folder, { recursive: true, force: true });
    writeFiles(root, layout.files);
    writeFiles(home, layout.home ?? {});
    const git = (...args) => execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@t', ...args], { cwd: root });
    git('init', '-q');
    git('add', '.');
    git('commit', '-qm', 'Start');
    if (layout.isWorktree) git('worktree', 'add', '-q', '../second');
    const requests = await takeTurns(id, layout, layout.isWorktree ? path.join(folder, 'second') : root, home);
    fs.writeFileSync(kept, JSON.stringify(requests));
  }
  return { root, home, sent: JSON.parse(fs.readFileSync(kept, 'utf8')).join('\n') };
}

async function takeTurns(id, { turns, start, isConnected }, root, home) {
  const actions = ACTIONS[id];
  const requests = [];
  const connect = (env) => execFileSync(process.execPath, [CLI, 'connect', id, '--yes', '--hook'], { env });
  for (const [index, { read, write = [], askFor, delegate, change = {}, compacts }] of turns.entries()) {
    const [resume, compact] = [index > 0 ? actions.resume : {}, compacts ? actions.compact : {}];
    writeFiles(root, { ...change, ...compact.settings });
    const calls = [
      ...(askFor ? [SETUPS[id].served('project_rules', { paths: askFor })] : []),
      ...write.map((name) => actions.write(path.join(root, name), 'b {}')),
      ...(index === 0 ? [actions.skill('deploy', root)] : []),
      // Codex's subagents are sessions of their own, so it reads by itself.
      ...(delegate
        ? [
            actions.subagent,
            ...delegate.map((name) => SETUPS[id].read(path.join(root, name))),
            actions.endOfSubagent,
          ].filter(Boolean)
        : []),
    ];
    const flags = [...actions.flags, ...(resume.flags ?? []), ...(compact.flags ?? [])];
    const options = { home, start, read, calls, flags, prompt: compact.prompt ?? resume.prompt };
    requests.push(...(await run(id, root, { ...options, prepare: isConnected ? connect : undefined })));
    for (const name of Object.keys(compact.settings ?? {})) fs.rmSync(path.join(root, name));
  }
  return requests;
}

const marked = (kind, text) => [...new Set(text.match(new RegExp(`(?<=${kind}(<|&lt;)).+?(?=>|&gt;)`, 'g')))].sort();

describe.each(Object.entries(LAYOUTS))('%s', (_, layout) => {
  it.each(Object.keys(ACTIONS))('%s: the rules and skills named are those that reached the model', async (id) => {
    const { root, home, sent } = await sessionIn(id, layout);
    const output = execFileSync(process.execPath, [CLI, 'sessions', '--json', '--since', '999w'], {
      cwd: root,
      env: { PATH: process.env.PATH, HOME: home },
      encoding: 'utf8',
    });
    const { sessions, problems } = JSON.parse(output);
    const has = (step) => layout.turns.some((turn) => turn[step]);
    expect(problems).toEqual([]);
    expect(sessions).toMatchObject([
      {
        assistant: id,
        folder: layout.start ?? '.',
        rulesRecorded: true,
        actionsRecorded: true,
        unnamedRuleTokens: 0,
        compactions: Number(has('compacts')),
        tools: has('askFor') ? [{ server: 'hermes-context', name: 'project_rules', calls: 1 }] : [],
        window: { isRecorded: true },
      },
    ]);
    const [{ rules, skills, missedRules, differences }] = sessions;
    // Each turn writes the assistant's settings anew, which counts as a change.
    expect(differences).toBeOneOf(has('change') ? [null] : layout.turns.length > 1 ? [null, []] : [[]]);
    expect(rules.length).toBeGreaterThan(0);
    expect(rules.map(({ path }) => path).sort()).toEqual(marked('RULE', sent));
    expect([skills.map(({ name }) => name), marked('SKILL', sent)]).toEqual([['deploy'], ['deploy']]);
    expect(missedRules.map(({ path }) => path).sort()).toEqual(MISSED.get(layout)?.[id] ?? []);
    expect(output).not.toMatch(/RULE<|SKILL<|Go on|export const/);
  });
});
