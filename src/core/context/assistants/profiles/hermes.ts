import type { Assistant, Lookup } from '../assistant';
import { deniesIfFalse, itemsIn, SERVER_NAME, type SettingTests } from '../connection';
import { projectSkills } from '../formatParts';
import { hermesMayReject, hermesRejections as rejects } from '../hermesScanner';
import { ROOT_TO_START, skills } from '../lookups';

/** Its versions differ in the `AGENTS.md` files that they look for. */
function hermesLookups(agentsFiles: Pick<Lookup, 'names' | 'at'>): Lookup[] {
  const limit = { characters: 20_000 };
  const first = { takes: 'first', limit, rejects } satisfies Partial<Lookup>;
  const upwards = { ...first, at: ROOT_TO_START, rootMarkers: ['.git'] };
  const own: Lookup = {
    ...upwards,
    names: ['.hermes.md', 'HERMES.md'],
    takes: 'nearest',
    emptyHides: 'alike',
    removes: ['header'],
  };
  const agents = { ...upwards, ...agentsFiles, hiddenBy: [own], skipsCopies: true };
  const claude: Lookup = { ...first, names: ['CLAUDE.md', 'claude.md'], at: ['start'], hiddenBy: [own, agents] };
  const names = [...own.names, ...agents.names, ...claude.names, '.cursorrules'];
  return [
    { names: ['$HERMES_HOME/SOUL.md'], at: ['home'], limit },
    own,
    agents,
    claude,
    {
      names: ['.cursorrules', '.cursor/rules/*.mdc'],
      at: ['start'],
      limit,
      rejects,
      hiddenBy: [own, agents, claude],
    },
    { ...first, names, at: ['entered'], limit: { characters: 32_000 } },
    ...skills(['$HERMES_HOME'], ['home'], { below: ['**'] }),
  ];
}

/** The agent that is tried when none is chosen. */
export const HERMES_AGENT = { command: 'hermes acp', name: /^hermes-agent$/ };

const HERMES_KEYS = {
  context: 'Paths, globs or references to attach to every conversation.',
  docs: 'Names for `@docs`, each as `NAME: ADDRESS` or `NAME: FOLDER`.',
  inherit: '`false` drops the rule files of the directories above.',
  model: 'The preferred model, among those of the provider that the user set up.',
  personality: 'A line of tone, added after SOUL.md.',
  readOnly: 'Files and folders that the model is not to change.',
  tools: 'The built-in tools that the model may use.',
  theory: '`false` neither loads nor maintains THEORY.MD.',
};

const listsServer = (toolsets: unknown, server: string): boolean =>
  [server, `mcp-${server}`].some((name) => itemsIn(toolsets).includes(name));

const OBSTACLES: SettingTests = {
  [`mcp_servers.${SERVER_NAME}.enabled`]: deniesIfFalse,
  'platform_toolsets.*'(toolsets, { servers }) {
    if (itemsIn(toolsets).includes('no_mcp')) return { deniedBy: 'no_mcp' };
    // A list that names no server lets all of them in.
    return servers.some((server) => listsServer(toolsets, server)) && !listsServer(toolsets, SERVER_NAME) && 'omits';
  },
  'agent.disabled_toolsets': (toolsets) => listsServer(toolsets, SERVER_NAME) && 'denies',
};

export const HERMES: Assistant = {
  id: 'hermes',
  name: 'Hermes Agent',
  clientName: /^hermes/i,
  agent: HERMES_AGENT,
  basis: 'documents',
  version: 'September 2026',
  signs: ['.hermes.md', 'HERMES.md'],
  settings: { home: ['$HERMES_HOME/config.yaml'], project: [], at: [] },
  lookups: (settings) => [
    ...skills(['.hermes', '.agents'], settings.flag('skills.project_discovery') === false ? [] : ['root'], {
      below: ['**'],
    }).map((lookup) => ({ ...lookup, trustedBy: 'skills.trusted_project_dirs' })),
    ...hermesLookups({ names: ['AGENTS.override.md', 'AGENTS.md', 'agents.md'], at: ROOT_TO_START }),
  ],
  mayReject: hermesMayReject,
  // Version 0.18.
  olderLookups: [() => hermesLookups({ names: ['AGENTS.md', 'agents.md'], at: ['start'] })],
  // The least that it cuts at is 20,000 characters, headings included.
  neverCutBytes: 19_500,
  formats: {
    99: [projectSkills('.hermes')],
    100: ['HERMES.md', '.hermes.md'].map((path) => ({ path, configures: true, keys: HERMES_KEYS })),
  },
  connection: {
    files: ['$HERMES_HOME/config.yaml'],
    key: 'mcp_servers',
    skills: '$HERMES_HOME/skills/software-development',
    entry: (command, args) => ({ command, args }),
    obstacles: [['$HERMES_HOME/config.yaml', OBSTACLES]],
  },
};
