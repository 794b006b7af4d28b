import fs from 'node:fs';
import { resolve } from 'pathe';
import { describe, expect, it } from 'vitest';
import { flattenSources } from '../../../src/core/context/projectContext';
import { assistantGrid } from '../../../src/core/operations/assistantGrid';
import { showAs } from '../../../src/core/operations/showAs';
import { Gate } from '../../../src/core/workspace/gate';
import { placed, withHeader } from '../support/context';
import { memoryWorkspace } from '../support/memoryWorkspace';

const ROOT = '/base/project';

function workspaceOf(files) {
  return memoryWorkspace({ '.git/HEAD': '', ...files }, { root: ROOT });
}

async function view(id, files, { cwd = '.', read = [], policy = {} } = {}) {
  const workspace = workspaceOf(files);
  const folder = resolve(ROOT, cwd);
  const gate = new Gate(workspace, { root: ROOT, ...policy });
  const shown = await showAs(gate, id, { folder, filesRead: [read].flat().map((path) => resolve(ROOT, path)) });
  const sources = Object.fromEntries(
    flattenSources(shown.sources).map(({ path, state, reason }) => [path, `${state}: ${reason}`]),
  );
  return { ...shown, sources, faults: placed(shown.problems), opened: workspace.opened };
}

describe('recordings of the real assistants', () => {
  const recordings = JSON.parse(fs.readFileSync('test/fixtures/assistants/recordings.json', 'utf8'));
  const textOf = (file) =>
    file.times
      ? file.head + file.repeat.repeat(file.times) + file.tail
      : typeof file !== 'string'
        ? file
        : file.replaceAll('{root}', ROOT);
  const runs = recordings.flatMap(({ seen, ...layout }) =>
    Object.entries(seen).map(([id, markers]) => ({ ...layout, id, markers })),
  );

  it.each(runs)('$id: $name', async ({ id, files, cwd, read, markers }) => {
    const written = Object.fromEntries(Object.entries(files).map(([path, file]) => [path, textOf(file)]));
    const { text } = await view(id, { [`${cwd ?? '.'}/empty`]: '', ...written }, { cwd, read });
    expect([...new Set(text.match(/(?<=MK_)[A-Z_]+/g))].sort().join(' ')).toBe(markers);
  });
});

describe('assistants known from their documents', () => {
  const files = {
    'AGENTS.md': 'AGENTS',
    'CLAUDE.md': 'CLAUDE',
    'api/AGENTS.md': 'NESTED',
    '.cursor/rules/always.mdc': withHeader('alwaysApply: true', 'CURSOR'),
    '.cursor/rules/ts.mdc': withHeader('globs: *.ts', 'CURSOR_TS'),
    '.cursor/rules/manual.mdc': 'CURSOR_MANUAL',
    '.cursor/rules/plain.md': 'CURSOR_PLAIN',
    '.clinerules/a.md': 'CLINE',
    '.clinerules/deep/ts.md': withHeader('paths: ["api/**"]', 'CLINE_TS'),
    '.clinerules/never.md': withHeader('paths: []', 'CLINE_NEVER'),
    '.clinerules/workflows/w.md': 'CLINE_WORKFLOW',
    '.github/copilot-instructions.md': 'COPILOT [more](instructions/linked.instructions.md)',
    '.github/instructions/linked.instructions.md': 'LINKED',
    '.github/instructions/bare.instructions.md': 'BARE',
    '.github/instructions/ts.instructions.md': withHeader('applyTo: "*.ts"', 'COPILOT_TS'),
  };

  it.each([
    ['cursor', {}, [], 'CURSOR AGENTS CLAUDE'],
    ['cursor', {}, 'api/a.ts', 'CURSOR CURSOR_TS AGENTS CLAUDE NESTED'],
    ['cline', {}, [], 'CLINE AGENTS'],
    ['cline', {}, 'api/a.ts', 'CLINE CLINE_TS AGENTS'],
    ['vscode', {}, 'api/a.ts', 'COPILOT LINKED AGENTS CLAUDE COPILOT_TS'],
    [
      'vscode',
      { '.vscode/settings.json': '{ // on\n"chat.useNestedAgentsMdFiles": true,}' },
      'api/a.py',
      'COPILOT LINKED AGENTS CLAUDE NESTED',
    ],
    ['hermes', {}, 'api/a.ts', 'AGENTS NESTED'],
    ['hermes', { '.hermes.md': 'OWN', '~/.hermes/SOUL.md': 'PERSONA' }, [], 'PERSONA OWN'],
    ['hermes', { 'AGENTS.md': '', 'CLAUDE.md': '\n' }, [], 'CURSOR CURSOR_MANUAL CURSOR_TS'],
  ])('%s with %j, after reading %s', async (id, more, read, expected) => {
    const { text } = await view(id, { ...files, ...more }, { read });
    expect(text.match(/^[A-Z_]+/gm).join(' ')).toBe(expected);
  });

  it('cuts the middle of a long file for Hermes Agent', async () => {
    const { text, sources } = await view('hermes', {
      'AGENTS.md': `HEAD${'.'.repeat(15_000)}MIDDLE${'.'.repeat(15_000)}TAIL`,
    });
    expect(text.match(/HEAD|MIDDLE|TAIL/g)).toEqual(['HEAD', 'TAIL']);
    expect(sources['AGENTS.md']).toMatch(/^truncated/);
  });
});

describe('reasons', () => {
  it('says what is hidden, and what is not looked for', async () => {
    const { sources, assistant } = await view('claude', {
      'CLAUDE.md': 'C',
      'AGENTS.md': 'A',
      '.cursorrules': 'R',
      'api/CLAUDE.md': 'N',
    });
    expect(assistant).toMatchObject({ name: 'Claude Code', basis: 'recordings' });
    expect(sources).toEqual({
      'CLAUDE.md': 'loaded: Loaded at the start',
      'AGENTS.md': 'inactive: Hidden by CLAUDE.md',
      '.cursorrules': 'inactive: Claude Code does not look for this file',
      'api/CLAUDE.md': 'inactive: Loaded when a file in api is read',
    });
  });

  it('says what lies out of reach of the start, and what is loaded under another name', async () => {
    const files = {
      'CLAUDE.md': 'C',
      'AGENTS.md': { link: 'CLAUDE.md' },
      'GEMINI.md': { link: 'CLAUDE.md' },
      'api/a': '',
      'web/CLAUDE.md': 'W',
    };
    expect((await view('claude', files, { cwd: 'api' })).sources).toMatchObject({
      'AGENTS.md': 'duplicate: It is the same file as CLAUDE.md',
      'GEMINI.md': 'duplicate: Already loaded as CLAUDE.md',
      'web/CLAUDE.md': 'inactive: Claude Code does not look for it from this starting folder',
    });
  });

  it('says where Codex cuts, counting line ends as they are saved', async () => {
    const files = { 'AGENTS.md': `@a.md   \r\n${'12345678\r\n'.repeat(3500)}`, 'a.md': 'A', 'api/AGENTS.md': 'N' };
    const { sources } = await view('codex', files, { cwd: 'api' });
    expect(sources['AGENTS.md']).toMatch(/^truncated: Cut in line 3,277, at the limit of 32,768 bytes/);
    expect(sources['a.md']).toMatch(/^inactive: Left as text/);
    expect(sources['api/AGENTS.md']).toMatch(/^over-budget: Dropped/);
  });

  it('reports settings that cannot be parsed, and goes on without them', async () => {
    const { text, faults } = await view('codex', { 'AGENTS.md': 'RULE', '.codex/config.toml': 'a = = 1' });
    expect(text).toContain('RULE');
    expect(faults).toEqual(['file.unreadable .codex/config.toml:1']);
  });

  it('ends imports that multiply', async () => {
    const level = (next) => `@${next}.md `.repeat(200);
    const { text } = await view('gemini', {
      'GEMINI.md': level('a'),
      'a.md': level('b'),
      'b.md': level('c'),
      'c.md': 'LEAF',
    });
    expect(text.match(/LEAF/g).length).toBeLessThan(1000);
  });
});

describe('files outside the project', () => {
  const outside = { '~/notes/private.md': 'PRIVATE' };

  it.each([
    ['claude', { 'CLAUDE.md': { link: '/home/user/notes/private.md' } }],
    ['claude', { '.claude/rules': { link: '/home/user/notes' } }],
    ['claude', { '~/.claude/CLAUDE.md': `@${ROOT}/a.md`, 'a.md': '@~/notes/private.md' }],
    ['opencode', { 'opencode.json': '{"instructions": ["~/notes/private.md"]}' }],
    ['opencode', { 'opencode.json': '{"instructions": ["/**/*.md"]}' }],
    ['gemini', { '.gemini/settings.json': '{"context": {"fileName": "../notes/private.md"}}' }],
  ])('%s needs approval for a path that the repository chose: %j', async (id, files) => {
    const { text, problems, opened } = await view(id, { ...outside, ...files });
    expect(text).not.toContain('PRIVATE');
    expect(opened).not.toContain('/home/user/notes/private.md');
    expect(problems.map(({ code }) => code)).toEqual(['file.untrusted']);
    expect((await view(id, { ...outside, ...files }, { policy: { approved: ['/'] } })).text).toContain('PRIVATE');
  });

  it("reads the user's own files and their imports, but not in Restricted Mode", async () => {
    const files = { ...outside, '~/.claude/CLAUDE.md': '@../notes/private.md', '../CLAUDE.md': 'ABOVE' };
    expect((await view('claude', files)).text).toMatch(/PRIVATE[^]*ABOVE/);
    expect((await view('claude', files, { policy: { restricted: true } })).text).toBe('');
  });

  it("does not take the user's CLAUDE.md for that of a project in the home folder", async () => {
    const root = '/home/user/shop';
    const workspace = memoryWorkspace({ '~/.claude/CLAUDE.md': 'MINE', 'AGENTS.md': 'SHARED' }, { root });
    const { sources } = await showAs(new Gate(workspace, { root }), 'claude', { folder: root });
    expect(sources.map(({ path, state }) => `${path} ${state}`)).toEqual([
      '~/.claude/CLAUDE.md loaded',
      'AGENTS.md loaded',
    ]);
  });

  it("follows the user's own setting to a file outside", async () => {
    const files = { ...outside, '~/.config/opencode/opencode.json': '{"instructions": ["~/notes/*.md"]}' };
    expect((await view('opencode', files)).text).toContain('PRIVATE');
  });

  it('shows no credential file', async () => {
    const { text, faults } = await view('gemini', { 'GEMINI.md': '@.env', '.env': 'VALUE=1' });
    expect(text).not.toContain('VALUE');
    expect(faults).toEqual(['file.forbidden GEMINI.md:1']);
  });
});

it('sets rule files against the assistants in use', async () => {
  const files = {
    'AGENTS.md': 'A',
    'CLAUDE.md': '@AGENTS.md\n\nC',
    '.cursorrules': 'A',
    '.claude/rules/ts.md': withHeader('paths: "*.ts"'),
    '.claude/skills/s/SKILL.md': withHeader('name: s\ndescription: d'),
    'api/AGENTS.md': 'N',
    'web/AGENTS.md': 'long '.repeat(7000),
    'web/CLAUDE.md': { link: 'AGENTS.md' },
  };
  const { assistants, rows } = await assistantGrid(new Gate(workspaceOf(files), { root: ROOT }));
  expect(assistants.map(({ id, sign }) => `${id} ${sign}`)).toEqual([
    'claude CLAUDE.md',
    'codex AGENTS.md',
    'cursor .cursorrules',
  ]);
  expect(rows.map(({ path, cells }) => [path, ...cells.map(({ verdict }) => verdict)].join(' '))).toEqual([
    '.claude/rules/ts.md matching notRead notRead',
    '.cursorrules sameText sameText always',
    'AGENTS.md always always always',
    'CLAUDE.md always notRead always',
    'api/AGENTS.md hidden startedThere inFolder',
    'web/AGENTS.md inFolder cut inFolder',
    'web/CLAUDE.md inFolder cut inFolder',
  ]);
});
