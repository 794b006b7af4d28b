import type { Assistant, Lookup } from '../assistant';
import { skills } from '../lookups';
import { clineScope } from '../scopes';

export const CLINE: Assistant = {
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
};
