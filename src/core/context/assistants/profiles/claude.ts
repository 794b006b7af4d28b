import type { Assistant, Lookup } from '../assistant';
import { CLAUDE_IMPORTS } from '../imports';
import { claudeSkill } from '../listings';
import { ROOT_TO_FILE, SUBAGENTS, UP_TO_START } from '../lookups';
import { claudeScope } from '../scopes';

export const CLAUDE: Assistant = {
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
};
