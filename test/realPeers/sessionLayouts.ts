import { SETUPS } from './setups';

/** Each rule holds its own path, so a request tells which files reached it. */
const rule = (path, { header = '', more = '' } = {}) => ({ [path]: `${header}RULE<${path}> Keep it short.\n${more}` });
const rules = (...paths) => Object.assign({}, ...paths.map((path) => rule(path)));
const forEach = (folder, options?) =>
  Object.assign({}, ...['AGENTS', 'CLAUDE', 'GEMINI'].map((name) => rule(`${folder}${name}.md`, options)));
const linksIn = (folder) => ({
  [`${folder}CLAUDE.md`]: { link: 'AGENTS.md' },
  [`${folder}GEMINI.md`]: { link: 'AGENTS.md' },
});
const scoped = (name, glob) => ({
  ...rule(`.claude/rules/${name}.md`, { header: `---\npaths: ["${glob}"]\n---\n` }),
  ...rule(`.github/instructions/${name}.instructions.md`, { header: `---\napplyTo: "${glob}"\n---\n` }),
});
const skillsIn = (folder) =>
  Object.fromEntries(
    ['.agents', '.claude'].flatMap((tool) =>
      ['deploy', 'idle'].map((name) => [
        `${folder}${tool}/skills/${name}/SKILL.md`,
        `---\nname: ${name}\ndescription: How to ${name}.\n---\nSKILL<${name}> Tag first.\n`,
      ]),
    ),
  );

const COMMON = {
  'api/x.ts': 'export const x = 1;\n',
  'api/v2/y.ts': 'export const y = 2;\n',
  'web/a.css': 'a {}\n',
  ...scoped('types', '**/*.ts'),
  ...scoped('styles', '**/*.css'),
  ...skillsIn(''),
};
const EACH = { ...COMMON, ...forEach(''), ...forEach('api/'), ...forEach('web/') };
const SHARED = { ...COMMON, ...rules('AGENTS.md', 'api/AGENTS.md', 'web/AGENTS.md') };
const asOnWindows = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, `\ufeff${text.replaceAll('\n', '\r\n')}`]));

/**
 * Projects, and what the model does in each turn of one session. The first turn also uses the skill `deploy`.
 * `home` is in the home folder. A turn's `change` is written before it.
 */
export const LAYOUTS = {
  'a file for each assistant': {
    files: { ...EACH, ...rules('.github/copilot-instructions.md', '.claude/rules/all.md', 'api/v2/AGENTS.md') },
    turns: [{ read: ['api/v2/y.ts'] }],
  },
  'AGENTS.md alone': {
    files: {
      ...SHARED,
      ...rule('api/AGENTS.md', { more: '\n@more.md\n' }),
      ...rules('api/more.md', 'api/v2/AGENTS.md'),
      '.gemini/settings.json': '{"context": {"fileName": ["AGENTS.md"]}}',
    },
    turns: [{ read: ['api/v2/y.ts'] }],
  },
  'chains of imports': {
    files: {
      ...EACH,
      ...forEach('', { more: '\n@docs/first.md\n\nThe end of the rules.\n' }),
      ...rule('docs/first.md', { more: '\nSee @deep/second.md too.\n' }),
      ...forEach('api/', { more: '\n@../docs/third.md\n' }),
      ...rules('docs/deep/second.md', 'docs/third.md'),
    },
    turns: [{ read: ['api/x.ts'] }],
  },
  'links to AGENTS.md': {
    files: { ...SHARED, ...linksIn(''), ...linksIn('api/') },
    turns: [{ read: ['api/x.ts', 'web/a.css'] }],
  },
  'a start in a subfolder': {
    files: { ...EACH, ...forEach('api/v2/'), ...skillsIn('api/') },
    start: 'api',
    turns: [{ read: ['api/v2/y.ts'] }],
  },
  "overrides, and the user's own rules": {
    files: { ...EACH, ...rules('AGENTS.override.md', 'CLAUDE.local.md', '.claude/CLAUDE.md') },
    home: Object.fromEntries(
      ['.claude/CLAUDE.md', '.codex/AGENTS.md', '.copilot/copilot-instructions.md'].map((path) => [
        path,
        `RULE<~/${path}> Be brief.\n`,
      ]),
    ),
    turns: [{ read: ['web/a.css'] }],
  },
  'an edit in a folder that was not read': {
    files: EACH,
    turns: [{ read: ['api/x.ts'], write: ['web/new.css'] }],
  },
  'a worktree': { files: EACH, isWorktree: true, turns: [{ read: ['api/x.ts'] }] },
  'a resumed session, after a rule has changed': {
    files: EACH,
    turns: [{ read: ['api/x.ts'] }, { change: forEach('', { more: 'And test it.\n' }), read: ['web/a.css'] }],
  },
  'a compaction': {
    files: EACH,
    turns: [{ read: ['api/x.ts'] }, { compacts: true }, { read: ['web/a.css'] }],
  },
  'files as Windows saves them, a long rule and an odd name': {
    files: {
      ...COMMON,
      ...asOnWindows({
        ...forEach('', { more: `<!-- A note. -->\n${'- Name each handler for its job.\n'.repeat(1200)}` }),
        ...forEach('café menu/'),
      }),
      'café menu/z.ts': 'export {};\n',
    },
    turns: [{ read: ['café menu/z.ts'] }],
  },
  'a subagent': { files: EACH, turns: [{ read: ['api/x.ts'], delegate: ['web/a.css'] }] },
  'our server and hook': {
    files: {
      ...SHARED,
      ...rule('.cursor/rules/all.mdc', { header: '---\nalwaysApply: true\n---\n' }),
      ...rule('web/AGENTS.md', { more: '\n@../docs/colours.md\n' }),
      ...rules('CLAUDE.md', 'GEMINI.md', 'docs/colours.md'),
    },
    isConnected: true,
    turns: [{ askFor: ['web/a.css'], write: ['web/new.css'] }],
  },
};

const STYLES = ['.claude/rules/styles.md', '.github/instructions/styles.instructions.md'];

/** By layout and assistant, the rules that govern an edited file and do not load. */
export const MISSED = new Map([
  [
    LAYOUTS['an edit in a folder that was not read'],
    {
      codex: [...STYLES, 'web/AGENTS.md'],
      gemini: STYLES,
      copilot: [...STYLES, 'web/AGENTS.md', 'web/CLAUDE.md', 'web/GEMINI.md'],
    },
  ],
]);

const TASK = { description: 'Look', prompt: 'Look at the styles' };
const exec = (script) => ({ name: 'exec', input: `text(await ${script})` });

/** How each assistant's model uses a skill, writes and delegates, and what makes it allow that, go on and compact. */
export const ACTIONS = {
  claude: {
    skill: (skill) => ({ name: 'Skill', input: { skill } }),
    write: (file_path, content) => ({ name: 'Write', input: { file_path, content } }),
    subagent: { name: 'Agent', input: { ...TASK, subagent_type: 'general-purpose', run_in_background: false } },
    flags: ['--allowedTools', 'mcp__hermes-context,Agent,Read,Skill,Write'],
    resume: { flags: ['--continue'] },
    compact: { prompt: '/compact' },
  },
  codex: {
    skill: (name, root) => SETUPS.codex.read(`${root}/.agents/skills/${name}/SKILL.md`),
    write: (file, text) =>
      exec(`tools.apply_patch(${JSON.stringify(`*** Begin Patch\n*** Add File: ${file}\n+${text}\n*** End Patch`)})`),
    // The scratch folders and the network of loopback alone are its sandbox.
    flags: [...SETUPS.codex.approvals, '-c', 'sandbox_mode="danger-full-access"'],
    resume: { prompt: ['resume', '--last', 'Go on'] },
    compact: { flags: ['-c', 'model_auto_compact_token_limit=100'] },
  },
  gemini: {
    skill: (name) => ({ name: 'activate_skill', input: { name } }),
    write: SETUPS.gemini.write,
    subagent: { name: 'invoke_agent', input: { agent_name: 'generalist', prompt: TASK.prompt } },
    endOfSubagent: { name: 'complete_task', input: { result: { response: 'Done' } } },
    flags: SETUPS.gemini.approvals,
    resume: { flags: ['--resume', 'latest'] },
    compact: { settings: { '.gemini/settings.json': '{"model": {"compressionThreshold": 0.0001}}' } },
  },
  copilot: {
    skill: (skill) => ({ name: 'skill', input: { skill } }),
    write: (path, file_text) => ({ name: 'create', input: { path, file_text } }),
    subagent: { name: 'task', input: { ...TASK, name: 'look', agent_type: 'general-purpose', mode: 'sync' } },
    flags: [...SETUPS.copilot.approvals, '--allow-tool', 'write'],
    resume: { flags: ['--continue'] },
    compact: { prompt: '/compact' },
  },
};
