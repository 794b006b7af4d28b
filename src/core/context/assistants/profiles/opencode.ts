import type { Assistant, Lookup } from '../assistant';
import { deniesIfFalse, patternCovers, SAMPLE_TOOL, SERVER_NAME } from '../connection';
import { projectSkills } from '../formatParts';
import { ROOT_TO_START, skills, UP_TO_START } from '../lookups';

const SETTINGS = ['.config/opencode/opencode.json', '.config/opencode/opencode.jsonc'];

/** One verdict for all tools, or patterns of which the last that matches decides. */
function deniesTools(rules: unknown): 'denies' | false {
  const rule = Object.entries(rules ?? {}).findLast(([glob]) => patternCovers(glob, `${SERVER_NAME}_${SAMPLE_TOOL}`));
  const verdict: unknown = rule ? rule[1] : rules;
  return (verdict === false || verdict === 'deny') && 'denies';
}

const OBSTACLES = { [`mcp.${SERVER_NAME}.enabled`]: deniesIfFalse, tools: deniesTools, permission: deniesTools };

export const OPENCODE: Assistant = {
  id: 'opencode',
  name: 'OpenCode',
  clientName: /^opencode/i,
  agent: { command: 'opencode acp', name: /^OpenCode$/, writesByItself: true },
  basis: 'recordings',
  version: '1.19.5',
  signs: ['.opencode', 'opencode.json', 'opencode.jsonc'],
  settings: {
    home: [
      ...SETTINGS,
      '$OPENCODE_CONFIG',
      '$OPENCODE_CONFIG_DIR/opencode.json',
      '$OPENCODE_CONFIG_DIR/opencode.jsonc',
    ],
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
      ...skills(['$OPENCODE_CONFIG_DIR', '.config/opencode', '.opencode', '.agents', '.claude'], ['home'], {
        below: ['**'],
      }),
    ];
  },
  homeVariables: { '.config/opencode/AGENTS.md': '$OPENCODE_CONFIG_DIR/AGENTS.md', '.config': '$XDG_CONFIG_HOME' },
  formats: { 15: [projectSkills('.opencode')] },
  connection: {
    files: SETTINGS,
    key: 'mcp',
    skills: '.config/opencode/skills',
    entry: (command, args) => ({ type: 'local', command: [command, ...args] }),
    resultLimit: { bytes: 50 * 1024, lines: 2000 },
    obstacles: SETTINGS.map((file) => [file, OBSTACLES]),
  },
};
