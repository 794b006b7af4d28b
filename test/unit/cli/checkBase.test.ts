import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { diskProject } from '../support/diskProject';

const CLI = path.resolve('dist/cli.js');

/** A project with `files` committed on main, and a branch checked out. */
function branchOf(files) {
  const project = diskProject(files);
  project.commit();
  project.git('switch', '-qc', 'work');
  return project;
}

function check({ base, root }, ...args) {
  const env = { ...process.env, HOME: `${base}/home`, HERMES_HOME: '', XDG_CACHE_HOME: `${base}/cache` };
  return spawnSync(process.execPath, [CLI, 'check', ...args], { cwd: root, env, encoding: 'utf8' });
}

const compared = (project, ref = 'main') => JSON.parse(check(project, '--base', ref, '--json').stdout);
const newPlaces = (project, ref) => compared(project, ref).problems.map((p) => `${p.code} ${p.path}:${p.line}`);

const DEAD_LINK = 'Read [the guide](guide.md).\n';
const FILLER = 'Keep handlers short.\nName things for what they do.\nWrite a test for each fault.\n';

describe('an old problem', () => {
  it('stays old when its line moves or is reworded, and a second copy is new', () => {
    const project = branchOf({ 'AGENTS.md': `${DEAD_LINK}\n@gone.md\n` });
    project.write('AGENTS.md', `${FILLER}\n@gone.md\n\nFirst see [this](guide.md).\n`);
    project.write('gone2.md', 'A near name changes the remedy.');
    expect(compared(project)).toMatchObject({ problems: [], base: { ref: 'main', olderProblems: 2 } });
    project.write('AGENTS.md', `Also [this](guide.md).\n${DEAD_LINK}`);
    expect(newPlaces(project)).toEqual(['rule.stale AGENTS.md:1']);
  });

  it('stays old when its file is renamed, with or without git, or its line goes to another file', () => {
    const long = FILLER.repeat(400);
    const project = branchOf({
      'a/AGENTS.md': DEAD_LINK + long,
      'b/AGENTS.md': `B\n\n@gone.md\n`,
      'AGENTS.md': '[x](x.md)',
    });
    project.git('mv', 'a', 'c');
    project.write('c/AGENTS.md', `See [it](guide.md).\n${long}${FILLER}`);
    fs.renameSync(`${project.root}/b`, `${project.root}/d`);
    project.write('AGENTS.md', FILLER);
    project.write('e/AGENTS.md', 'E\n\n[x](x.md)\n');
    expect(compared(project)).toMatchObject({ problems: [], base: { olderProblems: 4 } });
  });

  it('does not excuse a new place with the same cause', () => {
    const rule = 'See `src/old/a.ts`.\nAnd `src/old/b.ts`.\n';
    const project = diskProject({ 'AGENTS.md': rule, 'src/old/a.ts': 'a', 'src/old/b.ts': 'b', 'src/old/c.ts': 'c' });
    project.commit();
    project.git('mv', 'src/old', 'src/new');
    project.commit();
    project.write('AGENTS.md', `${rule}Then \`src/old/c.ts\`.\n`);
    expect(JSON.parse(check(project, '--json').stdout).problems).toHaveLength(1);
    expect(compared(project, 'HEAD').problems).toMatchObject([{ line: 3, subject: 'src/old/c.ts' }]);
    expect(check(project, '--base', 'HEAD').stderr).toContain('Add --fix to have 1 problem corrected.');
    expect(check(project, '--base', 'HEAD', '--strict', '--fix').status).toBe(0);
    expect(fs.readFileSync(`${project.root}/AGENTS.md`, 'utf8')).toBe(`${rule}Then \`src/new/c.ts\`.\n`);
    project.write('AGENTS.md', 'And `src/old/b.ts`.\n');
    expect(newPlaces(project, 'HEAD')).toEqual([]);
  });

  it('does not excuse another secret in its place', () => {
    const line = (digit) => `Use ghp_${`aB3dE6gH${digit}`.repeat(4)} here.\n`;
    const project = branchOf({ 'AGENTS.md': line(1) });
    project.write('AGENTS.md', line(2));
    expect(newPlaces(project)).toEqual(['secret.redacted AGENTS.md:1']);
  });

  it('is judged at the merge base, whatever main has mended since', () => {
    const project = branchOf({ 'AGENTS.md': DEAD_LINK });
    project.git('switch', '-q', 'main');
    project.write('guide.md', 'Guide');
    project.commit();
    project.git('switch', '-q', 'work');
    project.write('a.txt', 'a');
    expect(check(project, '--strict', '--base', 'main')).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(
        /^No new problems since main \(\w{7}\)\. To see 1 older problem, leave out --base\.\n$/,
      ),
    });
  });
});

describe('a renamed function', () => {
  const code = (...names) => names.map((name) => `export function ${name}(fare) {\n  return fare;\n}\n`).join('');
  const rule = 'Round with `roundFare()`.\nSplit with `splitFare()`.\n';

  it.each([true, false])('fails on the rule that names it, and an older rename does not (committed: %s)', (commits) => {
    const project = diskProject({ 'AGENTS.md': rule, 'src/fare.ts': code('roundFare', 'splitFare') });
    project.commit();
    project.write('src/fare.ts', code('roundFare', 'shareCost'));
    project.commit();
    project.git('switch', '-qc', 'work');
    project.write('src/fare.ts', code('roundPrice', 'shareCost'));
    if (commits) project.commit();
    expect(check(project, '--strict', '--base', 'main').status).toBe(1);
    expect(compared(project)).toMatchObject({ problems: [{ subject: 'roundFare' }], base: { olderProblems: 1 } });
  });

  it.each([true, false])('fails though the rule is older than the function (committed: %s)', (commits) => {
    const project = diskProject({ 'AGENTS.md': 'Round with `roundFare()`.\n' });
    project.commit();
    project.write('src/fare.ts', code('roundFare'));
    project.commit();
    project.git('switch', '-qc', 'work');
    project.write('src/fare.ts', code('toCents'));
    if (commits) project.commit();
    expect(newPlaces(project)).toEqual(['rule.stale AGENTS.md:1']);
  });

  it("fails in a pull request's merge commit, where main has added the rule", () => {
    const project = branchOf({ 'src/fare.ts': code('roundFare') });
    project.write('src/fare.ts', code('roundPrice'));
    project.commit();
    project.git('switch', '-q', 'main');
    project.write('AGENTS.md', 'Round with `roundFare()`.\n');
    project.commit();
    project.git('switch', '-q', '--detach');
    project.git('merge', '-q', '--no-edit', 'work');
    expect(newPlaces(project)).toEqual(['rule.stale AGENTS.md:1']);
  });
});

describe('the assistants', () => {
  const team = (...assistants) => JSON.stringify({ assistants });

  it('are told what they gain and lose', () => {
    const project = branchOf({ 'hermes-context.json': team('claude', 'codex'), 'AGENTS.md': FILLER.repeat(9) });
    project.write('CLAUDE.md', 'Be brief.\n');
    const [claude, ...others] = compared(project).assistants;
    expect([claude, others]).toMatchObject([{ id: 'claude', gained: ['CLAUDE.md'], lost: ['AGENTS.md'] }, []]);
    expect(check(project, '--base', 'main').stderr).toContain(
      `Claude Code: −${claude.tokensBefore - claude.tokens} tokens; now gets CLAUDE.md; no longer gets AGENTS.md\n`,
    );
  });

  it('lose a renamed file only if they do not read its new name', () => {
    const project = branchOf({ 'hermes-context.json': team('claude', 'codex'), 'AGENTS.md': FILLER });
    project.git('mv', 'AGENTS.md', 'CLAUDE.md');
    const losers = compared(project).assistants.filter(({ lost, gained }) => lost.length + gained.length > 0);
    expect(losers).toMatchObject([{ id: 'codex', tokens: 0, lost: ['AGENTS.md'] }]);
  });
});

describe("the team's file", () => {
  const settings = (more) => JSON.stringify({ assistants: ['gemini'], maxTokens: 10, ...more });

  it('can be added without cleaning up, but not with a mistake', () => {
    const project = branchOf({ 'AGENTS.md': FILLER });
    project.write('hermes-context.json', settings({ exclud: [] }));
    expect(check(project).stderr).toContain('warning rule.unseen');
    expect(newPlaces(project)).toEqual(['team.invalid hermes-context.json:1']);
  });

  it('makes an old problem new by raising its severity, while its amounts may change', () => {
    const project = branchOf({ 'hermes-context.json': settings(), 'GEMINI.md': FILLER + DEAD_LINK });
    project.write('GEMINI.md', `${FILLER}${DEAD_LINK}Be brief.\n`);
    project.write('hermes-context.json', settings({ severity: { 'rule.stale': 'error' } }));
    expect(check(project).stderr).toContain('warning rule.costly');
    expect(newPlaces(project)).toEqual(['rule.stale GEMINI.md:4']);
  });
});

describe('several problems that are joined', () => {
  it('tell a new lost import from the old ones', () => {
    const files = {
      'hermes-context.json': '{"assistants": ["codex"]}',
      'a.md': 'Rule A',
      'b.md': 'Rule B',
      'c.md': 'Rule C',
    };
    const project = branchOf({ ...files, 'AGENTS.md': 'Top\n\n@a.md\n@b.md\n' });
    project.write('AGENTS.md', 'Top\n\n@b.md\n');
    expect(newPlaces(project)).toEqual([]);
    project.write('AGENTS.md', 'Top\n\n@b.md\n@c.md\n');
    expect(newPlaces(project)).toEqual(['rule.unseen AGENTS.md:4']);
  });

  it('tell a new hint from the old ones', () => {
    const project = branchOf({ 'GEMINI.md': 'Own', 'a/AGENTS.md': 'Rule A' });
    project.write('b/AGENTS.md', 'Rule B');
    expect(newPlaces(project)).toEqual(['rule.unseen b/AGENTS.md:1']);
  });
});

describe('git', () => {
  const refusal = (text) => ({ status: 2, stdout: '', stderr: expect.stringContaining(text) });

  it('gives the remedy for a ref that will not do', () => {
    const project = branchOf({ 'AGENTS.md': FILLER });
    project.git('update-ref', 'refs/remotes/origin/trunk', 'HEAD');
    expect(check(project, '--base', 'trunk')).toMatchObject(refusal('Write "origin/trunk"'));
    for (const ref of ['nope', '', '--all'])
      expect(check(project, `--base=${ref}`)).toMatchObject(refusal('git branch'));
    project.git('checkout', '-q', '--orphan', 'apart');
    project.commit('Apart');
    expect(check(project, '--base', 'main')).toMatchObject(refusal('no commit in common'));
    expect(check(diskProject({}, { repository: false }), '--base', 'main')).toMatchObject(refusal('in a clone'));
  });

  it('gives a shallow clone a remedy that works', () => {
    const project = branchOf({ 'AGENTS.md': FILLER });
    project.write('AGENTS.md', DEAD_LINK);
    project.commit();
    const cloneOf = (name, ...flags) => {
      project.git('clone', '-q', '--depth=1', ...flags, pathToFileURL(project.root).href, `../${name}`);
      return { base: project.base, root: `${project.base}/${name}` };
    };
    expect(check(cloneOf('all', '--no-single-branch'), '--base', 'origin/main')).toMatchObject(refusal('--unshallow'));
    const clone = cloneOf('one');
    const [remedy] = /git remote .* origin(?=\.)/.exec(check(clone, '--base', 'origin/main').stderr);
    spawnSync('sh', ['-c', remedy], { cwd: clone.root });
    expect(newPlaces(clone, 'origin/main')).toEqual(['rule.stale AGENTS.md:1']);
  });

  it("runs the manual's hook, from the first commit on and with a submodule", () => {
    const project = diskProject({ 'AGENTS.md': DEAD_LINK });
    const [hook] = /#!\/bin\/sh\nexec hermes-context .*\n/.exec(fs.readFileSync('docs/team.md', 'utf8'));
    const command = `env HOME="${project.base}/home" "${process.execPath}" "${CLI}"`;
    project.write('.git/hooks/pre-commit', hook.replace('hermes-context', command));
    fs.chmodSync(`${project.root}/.git/hooks/pre-commit`, 0o755);
    expect(() => project.commit()).toThrow(/1 new warning/);

    const library = diskProject({ 'docs/AGENTS.md': FILLER });
    library.commit();
    project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.root, 'lib');
    project.git('commit', '-qam', 'Start', '--no-verify');
    project.write('AGENTS.md', `${FILLER}${DEAD_LINK}`);
    project.git('commit', '-qam', 'Move the old problem');
    project.write('lib/docs/AGENTS.md', '@gone.md\n');
    project.write('AGENTS.md', DEAD_LINK);
    expect(() => project.git('commit', '-qam', 'Break')).toThrow(/lib\/docs\/AGENTS\.md:1: error[^]*1 new error since/);
  });
});

it('the plain output ends with a count and the next step', () => {
  const lastLine = (text, ...args) =>
    check(diskProject({ 'AGENTS.md': text }), ...args)
      .stderr.trimEnd()
      .split('\n')
      .at(-1);
  expect(lastLine(FILLER)).toBe('No problems.');
  expect(lastLine(DEAD_LINK)).toBe('1 warning. The check passes. Add --strict to fail on warnings.');
  expect(lastLine(`${DEAD_LINK}\n@a.md\n@b.md`, '--strict')).toBe(
    '2 errors and 1 warning. To pass, correct each error and warning.',
  );
});
