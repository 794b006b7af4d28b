import type { Assistant, AssistantLabel, Listing, Lookup, Position, Walk } from './assistant';
import { geminiTrusts } from './geminiTrust';
import { CLAUDE_IMPORTS, COPILOT_IMPORTS, CURSOR_MENTIONS, GEMINI_IMPORTS, LINKED_INSTRUCTIONS } from './imports';
import { claudeSkill, codexSkill, copilotSkill, standardSkill } from './listings';
import { applyToScope, claudeScope, clineScope, copilotScope, cursorScope, pathsScope } from './scopes';

const ROOT_TO_START: Position[] = ['root', 'between', 'start'];
const UP_TO_START: Position[] = ['aboveLoose', ...ROOT_TO_START];
const ROOT_TO_FILE: Position[] = [...ROOT_TO_START, 'entered'];

const SUBAGENTS: Lookup = {
  names: ['.claude/agents/*.md'],
  at: ROOT_TO_START,
  lists: { entry: standardSkill, repeatsNames: true },
};

/** The skills in these tools' folders. Of two with one name, the earlier tool's wins. */
function skills(
  tools: string[],
  at: Position[],
  { below = ['*'], walk, ...lists }: Partial<Listing> & { below?: string[]; walk?: Walk } = {},
): Lookup[] {
  return tools.map((tool) => ({
    names: below.map((folder) => `${tool}/skills/${folder}/SKILL.md`),
    walk,
    at,
    lists: { entry: standardSkill, ...lists },
  }));
}

/** Its versions differ in the `AGENTS.md` files that they look for. */
function hermesLookups(agentsFiles: Pick<Lookup, 'names' | 'at'>): Lookup[] {
  const first = { takes: 'first', limit: { characters: 20_000 } } satisfies Partial<Lookup>;
  const upwards = { ...first, at: ROOT_TO_START, rootMarkers: ['.git'] };
  const own: Lookup = {
    ...upwards,
    names: ['.hermes.md', 'HERMES.md'],
    takes: 'nearest',
    emptyHides: 'alike',
    removes: ['header'],
  };
  const agents = { ...upwards, ...agentsFiles, hiddenBy: [own] };
  const claude: Lookup = { ...first, names: ['CLAUDE.md', 'claude.md'], at: ['start'], hiddenBy: [own, agents] };
  const names = [...own.names, ...agents.names, ...claude.names, '.cursorrules'];
  return [
    { ...first, names: ['$HERMES_HOME/SOUL.md'], at: ['home'] },
    own,
    agents,
    claude,
    {
      names: ['.cursorrules', '.cursor/rules/*.mdc'],
      at: ['start'],
      limit: first.limit,
      hiddenBy: [own, agents, claude],
    },
    { names, at: ['entered'], takes: 'first', limit: { characters: 32_000 } },
    ...skills(['$HERMES_HOME'], ['home'], { below: ['**'] }),
  ];
}

/** The agent that is tried when none is chosen. */
export const HERMES_AGENT = { command: 'hermes acp', name: /^hermes-agent$/ };

/** Adding an assistant is adding a row. */
export const ASSISTANTS: Assistant[] = [
  {
    id: 'claude',
    name: 'Claude Code',
    clientName: /^claude-code/i,
    agent: { command: 'claude-agent-acp', name: /^@[\w-]+\/claude-(agent|code)-acp$/ },
    basis: 'recordings',
    version: '2.1.358',
    signs: ['CLAUDE.md', 'CLAUDE.local.md', '.claude'],
    bridge: ['CLAUDE.md', '.claude/CLAUDE.md'],
    settings: {
      home: ['.claude/settings.json'],
      project: ['.claude/settings.json', '.claude/settings.local.json'],
      at: ['start'],
    },
    lookups(settings) {
      const globs = settings.lists('claudeMdExcludes').flatMap(({ items }) => items);
      const memory: Omit<Lookup, 'names'> = {
        at: ['above', ...ROOT_TO_FILE],
        imports: CLAUDE_IMPORTS,
        removes: ['header', 'comments'],
        limit: { fileBytes: 4 * 1024 * 1024 },
        excludes: { setting: 'claudeMdExcludes', globs },
      };
      const shared = { ...memory, names: ['CLAUDE.md', '.claude/CLAUDE.md'] };
      const lists = { entry: claudeSkill };
      const local = { ...memory, names: ['CLAUDE.local.md'] };
      return [
        { ...memory, names: ['.claude/CLAUDE.md'], at: ['home'] },
        shared,
        { ...memory, names: ['AGENTS.md', '.claude/AGENTS.md'], hiddenBy: [shared, local], comesLast: true },
        { ...memory, names: ['.claude/rules/**/*.md'], at: ['home', ...memory.at], scope: claudeScope },
        local,
        { names: ['.claude/skills/*/SKILL.md'], at: ['home'], lists, scope: claudeScope },
        { names: ['.claude/skills/*/SKILL.md'], at: ['aboveLoose', ...ROOT_TO_FILE], lists, scope: claudeScope },
        { names: ['.claude/commands/**/*.md'], at: ['home', ...UP_TO_START], lists },
        { ...SUBAGENTS, at: ['home', ...UP_TO_START] },
      ];
    },
  },
  {
    id: 'codex',
    name: 'Codex',
    clientName: /^codex/i,
    agent: { command: 'codex-acp', name: /^(@[\w-]+\/)?codex-acp$/ },
    basis: 'recordings',
    version: '0.177.3',
    signs: ['.codex', 'AGENTS.override.md'],
    weakSign: 'AGENTS.md',
    settings: { home: ['.codex/config.toml'], project: ['.codex/config.toml'], at: ROOT_TO_START },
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
          limit: { sharedBytes: settings.number('project_doc_max_bytes') ?? 32 * 1024 },
        },
        ...skills(['.agents', '.codex'], ['home', ...ROOT_TO_START], {
          entry: codexSkill,
          below: ['**'],
          repeatsNames: true,
        }),
      ];
    },
  },
  {
    id: 'gemini',
    name: 'Gemini CLI',
    clientName: /^gemini-cli/i,
    agent: { command: 'gemini --acp', name: /^gemini-cli$/, trusts: geminiTrusts, wantsMissingAsEmpty: true },
    basis: 'recordings',
    version: '0.72.0',
    signs: ['GEMINI.md', '.gemini/settings.json', '.gemini/commands', '.gemini/skills'],
    bridge: ['GEMINI.md'],
    settings: { home: ['.gemini/settings.json'], project: ['.gemini/settings.json'], at: ['start'] },
    lookups(settings) {
      const { items = [], isFromRepository } = settings.lists('context.fileName').at(-1) ?? {};
      const names = [...items, 'GEMINI.md'];
      const imports = GEMINI_IMPORTS;
      const listing = { below: ['.', '*'], walk: { skipsHidden: true } };
      return [
        ...names.map((name): Lookup => ({
          names: [`.gemini/${name}`],
          at: ['home'],
          imports,
          // A Markdown file in its own folder is a fixed place, whoever names it.
          isFromRepository: isFromRepository && !/^[\w.-]+\.md$/.test(name),
        })),
        { names, at: ROOT_TO_START, imports },
        // These arrive as part of a tool's result, and share its limit.
        { names, at: ['entered'], imports, limit: { sharedBytes: 64 * 1024 } },
        ...skills(['.agents', '.gemini'], ['start'], listing),
        ...skills(['.agents', '.gemini'], ['home'], listing),
      ];
    },
  },
  {
    id: 'opencode',
    name: 'OpenCode',
    clientName: /^opencode/i,
    agent: { command: 'opencode acp', name: /^OpenCode$/, writesByItself: true },
    basis: 'recordings',
    version: '1.19.5',
    signs: ['.opencode', 'opencode.json', 'opencode.jsonc'],
    settings: {
      home: ['.config/opencode/opencode.json', '.config/opencode/opencode.jsonc'],
      project: ['opencode.json', 'opencode.jsonc', '.opencode/opencode.json', '.opencode/opencode.jsonc'],
      at: ROOT_TO_START,
    },
    lookups(settings) {
      const agents: Lookup = { names: ['AGENTS.md'], at: UP_TO_START, emptyHides: true };
      const claude = { ...agents, names: ['CLAUDE.md'], hiddenBy: [agents] };
      return [
        { names: ['.config/opencode/AGENTS.md', '.claude/CLAUDE.md'], at: ['home'], takes: 'first', emptyHides: true },
        agents,
        claude,
        { ...agents, names: ['CONTEXT.md'], hiddenBy: [agents, claude] },
        { ...agents, names: ['AGENTS.md', 'CLAUDE.md', 'CONTEXT.md'], at: ['entered'], takes: 'first' },
        ...settings.lists('instructions').flatMap(({ items, isFromRepository }) =>
          items.map((name): Lookup => ({
            names: [name],
            at: /^[~/]/.test(name) ? ['home'] : ROOT_TO_START,
            isFromRepository,
          })),
        ),
        ...skills(['.opencode', '.agents', '.claude'], UP_TO_START, { below: ['**'] }),
        ...skills(['.config/opencode', '.opencode', '.agents', '.claude'], ['home'], { below: ['**'] }),
      ];
    },
  },
  {
    id: 'copilot',
    name: 'Copilot CLI',
    clientName: /^(github-)?copilot/i,
    agent: { command: 'copilot --acp', name: /^Copilot$/ },
    basis: 'recordings',
    version: '1.0.102',
    signs: ['.github/copilot-instructions.md', '.github/instructions', '.github/skills'],
    lookups() {
      const imports = COPILOT_IMPORTS;
      const listing = { entry: copilotSkill, below: ['**'], walk: { skipsHidden: true, takesOutermost: true } };
      const scoped = {
        walk: { anyCase: true, skipsHidden: true, skipsLinkedFolders: true },
        scope: copilotScope,
        matchesFromRoot: true,
      };
      return [
        { names: ['.copilot/copilot-instructions.md'], at: ['home'], imports },
        { ...scoped, names: ['.copilot/instructions/**/*.instructions.md'], at: ['home'] },
        {
          names: ['.github/copilot-instructions.md', 'AGENTS.md', 'CLAUDE.md'],
          at: ROOT_TO_FILE,
          walk: { anyCase: true },
          imports,
        },
        { names: ['.claude/CLAUDE.md'], at: ['between', 'entered'], walk: { anyCase: true }, imports },
        { names: ['GEMINI.md'], at: ROOT_TO_FILE, walk: { anyCase: true } },
        {
          names: ['.github/instructions/**/*.instructions.md', '.claude/rules/**/*.md'],
          at: ['root', 'start', 'entered'],
          ...scoped,
        },
        ...skills(['.github', '.agents', '.claude'], UP_TO_START, listing),
        ...skills(['.copilot', '.agents'], ['home'], listing),
        { names: ['.claude/commands/*.md'], at: ROOT_TO_START, lists: { entry: claudeSkill } },
        SUBAGENTS,
      ];
    },
  },
  {
    id: 'cursor',
    name: 'Cursor',
    clientName: /^cursor/i,
    basis: 'documents',
    version: 'December 2026',
    signs: ['.cursor', '.cursorrules'],
    lookups: () => [
      { names: ['.cursorrules'], at: ['start'] },
      {
        names: ['.cursor/rules/**/*.mdc'],
        at: ['start'],
        scope: cursorScope,
        imports: CURSOR_MENTIONS,
        removes: ['header'],
      },
      { names: ['AGENTS.md', 'CLAUDE.md'], at: ['start', 'entered'] },
      ...skills(['.agents', '.cursor', '.claude', '.codex'], ['start']),
    ],
  },
  {
    id: 'cline',
    name: 'Cline',
    clientName: /^cline/i,
    basis: 'documents',
    version: 'August 2026',
    signs: ['.clinerules', '.cline'],
    lookups() {
      const rules: Omit<Lookup, 'names'> = { at: ['start'], scope: clineScope, removes: ['header'] };
      return [
        {
          ...rules,
          names: ['Documents/Cline/Rules/**/*.{md,txt}', '.cline/rules/**/*.{md,txt}', '.agents/AGENTS.md'],
          at: ['home'],
        },
        {
          ...rules,
          names: [
            '.clinerules',
            '.clinerules/*.{md,txt}',
            '.clinerules/!(workflows|hooks|skills)/**/*.{md,txt}',
            '.cline/rules/**/*.{md,txt}',
          ],
        },
        { names: ['.cursorrules', '.windsurfrules', 'AGENTS.md'], at: ['start'] },
        ...skills(['.cline'], ['home']),
        ...skills(['.cline', '.clinerules', '.claude'], ['start']),
      ];
    },
  },
  {
    id: 'vscode',
    name: 'Copilot in VS Code',
    clientName: /^visual studio code/i,
    basis: 'documents',
    version: 'July 2026',
    signs: ['.github/copilot-instructions.md', '.github/instructions', '.github/prompts'],
    settings: { home: [], project: ['.vscode/settings.json'], at: ['start'] },
    lookups(settings) {
      const imports = LINKED_INSTRUCTIONS;
      const scoped: Omit<Lookup, 'names'> = { at: ['home', 'start'], imports, removes: ['header'] };
      return [
        { names: ['.claude/CLAUDE.md'], at: ['home'] },
        { ...scoped, names: ['.copilot/instructions/**/*.instructions.md'], at: ['home'], scope: applyToScope },
        { names: ['.github/copilot-instructions.md'], at: ['start'], imports },
        {
          names: ['AGENTS.md'],
          at: settings.flag('chat.useNestedAgentsMdFiles') ? ['start', 'entered'] : ['start'],
          imports,
        },
        { names: ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'], at: ['start'], imports },
        { ...scoped, names: ['.github/instructions/**/*.instructions.md'], at: ['start'], scope: applyToScope },
        { ...scoped, names: ['.claude/rules/**/*.md'], scope: pathsScope },
        ...skills(['.github', '.claude', '.agents'], ['start']),
      ];
    },
  },
  {
    id: 'hermes',
    name: 'Hermes Agent',
    clientName: /^hermes/i,
    agent: HERMES_AGENT,
    basis: 'documents',
    version: 'September 2026',
    signs: ['.hermes.md', 'HERMES.md'],
    lookups: () => hermesLookups({ names: ['AGENTS.override.md', 'AGENTS.md', 'agents.md'], at: ROOT_TO_START }),
    // Version 0.18.
    olderLookups: [() => hermesLookups({ names: ['AGENTS.md', 'agents.md'], at: ['start'] })],
    // The least that it cuts at is 20,000 characters, headings included.
    surelyWhole: 19_500,
  },
];

export const assistantWithId = (id?: string): Assistant | undefined => ASSISTANTS.find((each) => each.id === id);

export const labelOf = ({ id, name, basis, version }: Assistant): AssistantLabel => ({ id, name, basis, version });
