import type { Header } from '../../formats/header';
import type { Assistant } from '../assistant';
import { denies, itemsIn, patternCovers, SAMPLE_TOOL, SERVER_NAME, type ObstacleCheck } from '../connection';
import { ALWAYS_APPLY_KEYS, COMMAND, skillsIn } from '../formatParts';
import { CURSOR_MENTIONS } from '../imports';
import { skills } from '../lookups';
import { ALWAYS, matching, type Scope } from '../scopes';

function cursorScope(header: Header): Scope {
  if (header.flag('alwaysApply')) return ALWAYS;
  return matching(header.list('globs'), { applies: 'onRequest', isListed: !!header.text('description') });
}

const settingsObstacles: ObstacleCheck = (get) => [
  itemsIn(get('permissions.deny')).some((rule) =>
    patternCovers(/^Mcp\((.+)\)$/.exec(String(rule))?.[1], `${SERVER_NAME}:${SAMPLE_TOOL}`),
  ) && denies('permissions.deny'),
];

export const CURSOR: Assistant = {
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
  formats: {
    0: [{ path: '.cursorrules' }],
    45: [skillsIn('.cursor')],
    60: [
      { path: '.cursor/rules', files: /\.mdc$/i, scope: cursorScope, keys: ALWAYS_APPLY_KEYS },
      { ...COMMAND, path: '.cursor/commands', user: ['.cursor/commands'] },
    ],
  },
  connection: {
    files: ['.cursor/mcp.json'],
    key: 'mcpServers',
    entry: (command, args) => ({ type: 'stdio', command, args }),
    hook: {
      file: '.cursor/hooks.json',
      keys: ['hooks', 'sessionStart'],
      version: 1,
      entry: (command) => ({ command }),
      output: (text) => ({ additional_context: text }),
      folderVariable: 'CURSOR_PROJECT_DIR',
    },
    obstacles: [['.cursor/cli-config.json', settingsObstacles]],
  },
};
