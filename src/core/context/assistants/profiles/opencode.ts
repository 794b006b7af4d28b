import type { Assistant, Lookup } from '../assistant';
import { ROOT_TO_START, UP_TO_START, skills } from '../lookups';

export const OPENCODE: Assistant = {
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
};
