import { basename, dirname } from 'pathe';
import type { Assistant, Listing } from '../assistant';
import { deniesIfFalse, nestedHook, SERVER_NAME, stopsHookIf } from '../connection';
import { skillsIn } from '../formatParts';
import { ROOT_TO_START, skills } from '../lookups';

/** Codex tells the model a skill's name and place only. */
const codexSkill: Listing['entry'] = ({ header, path }) =>
  header.text('description') ? { name: header.text('name') ?? basename(dirname(path)), description: '' } : undefined;

const OBSTACLES = {
  [`mcp_servers.${SERVER_NAME}.enabled`]: deniesIfFalse,
  'features.hooks': stopsHookIf(false),
  'features.codex_hooks': stopsHookIf(false),
};
/** How Codex estimates tokens. */
const BYTES_IN_A_TOKEN = 4;
const REQUIREMENTS = 'etc/codex/requirements.toml';

export const CODEX: Assistant = {
  id: 'codex',
  name: 'Codex',
  clientName: /^codex/i,
  agent: { command: 'codex-acp', name: /^(@[\w-]+\/)?codex-acp$/ },
  basis: 'recordings',
  version: '0.177.3',
  signs: ['.codex', 'AGENTS.override.md'],
  sharedSign: 'AGENTS.md',
  settings: { home: ['.codex/config.toml'], project: ['.codex/config.toml'], at: ROOT_TO_START },
  namesSetting: { file: '.codex/config.toml', keys: ['project_doc_fallback_filenames'], defaults: [] },
  sizeSetting: { file: '.codex/config.toml', keys: ['project_doc_max_bytes'] },
  lookups(settings) {
    const fallbacks = settings.lists('project_doc_fallback_filenames').at(-1)?.items ?? [];
    return [
      { names: ['.codex/AGENTS.override.md', '.codex/AGENTS.md'], at: ['home'], takes: 'first' },
      {
        names: ['AGENTS.override.md', 'AGENTS.md', ...fallbacks.filter((name) => !/[\\/*]/.test(name))],
        rootMarkers: settings.lists('project_root_markers').at(-1)?.items,
        at: ROOT_TO_START,
        takes: 'first',
        emptyHides: true,
        group: 'none',
        limit: { sharedBytes: settings.number('project_doc_max_bytes') ?? 32 * 1024 },
      },
      ...skills(['.agents', '.codex'], ['home', ...ROOT_TO_START], {
        entry: codexSkill,
        below: ['**'],
        repeatsNames: true,
      }),
    ];
  },
  records: async () => (await import('./codexRecords')).CODEX_RECORDS,
  homeVariables: { '.codex': '$CODEX_HOME' },
  formats: {
    70: [skillsIn('.codex')],
    90: [
      { path: 'AGENTS.md', user: ['.codex/AGENTS.md', '.agents/AGENTS.md'], replaces: 'AGENT.md' },
      { path: 'AGENTS.override.md', replaces: 'AGENTS.md' },
      skillsIn('.agents'),
    ],
  },
  connection: {
    files: ['.codex/config.toml'],
    key: 'mcp_servers',
    skills: '.codex/skills',
    // Without `required`, its first request does not wait for the tools.
    entry: (command, args) => ({ command, args, required: true }),
    resultLimit: { bytes: 9000 * BYTES_IN_A_TOKEN },
    hook: {
      ...nestedHook('.codex/hooks.json'),
      options: { additionalContextLimit: 25_000 },
      // 0 lifts the limit.
      limit: ({ additionalContextLimit: tokens = 2500 }) =>
        tokens === 0 ? undefined : { bytes: Number(tokens) * BYTES_IN_A_TOKEN },
    },
    afterHook: 'Codex runs a hook only once you have approved it there.',
    obstacles: [
      ['.codex/config.toml', OBSTACLES],
      [
        { linux: REQUIREMENTS, darwin: REQUIREMENTS, win32: 'ProgramData/OpenAI/Codex/requirements.toml' },
        { mcp_servers: (_, { servers }) => !servers.includes(SERVER_NAME) && 'omits' },
      ],
    ],
  },
};
