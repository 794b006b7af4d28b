import type { Assistant } from '../assistant';
import { COPILOT_IMPORTS } from '../imports';
import { claudeSkill, copilotSkill } from '../listings';
import { ROOT_TO_FILE, ROOT_TO_START, SUBAGENTS, UP_TO_START, skills } from '../lookups';
import { copilotScope } from '../scopes';

export const COPILOT: Assistant = {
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
};
