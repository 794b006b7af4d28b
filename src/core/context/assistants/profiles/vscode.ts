import type { Assistant, Lookup } from '../assistant';
import { LINKED_INSTRUCTIONS } from '../imports';
import { skills } from '../lookups';
import { applyToScope, pathsScope } from '../scopes';

export const VSCODE: Assistant = {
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
};
