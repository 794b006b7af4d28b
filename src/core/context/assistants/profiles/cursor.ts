import type { Assistant } from '../assistant';
import { CURSOR_MENTIONS } from '../imports';
import { skills } from '../lookups';
import { cursorScope } from '../scopes';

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
};
