import type { Header } from '../../formats/header';
import type { Assistant, Lookup } from '../assistant';
import { COMMAND, PATHS_KEYS, projectSkills, skillsIn, TEXT } from '../formatParts';
import { skills } from '../lookups';
import { ALWAYS, anchoredGlobs, matching, never, type Scope } from '../scopes';

function clineScope(header: Header): Scope {
  if (header.faults.length > 0) return ALWAYS;
  if (header.entry('paths')?.items?.length === 0) return never('Its list of "paths" is empty');
  return matching(header.list('paths'), ALWAYS, anchoredGlobs);
}

const RULES = { scope: clineScope, keys: PATHS_KEYS };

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
  formats: {
    5: [projectSkills('.clinerules')],
    30: [
      { ...RULES, path: '.clinerules' },
      { ...RULES, path: '.clinerules', files: new RegExp(`^(?!(workflows|hooks|skills)/).*(${TEXT.source})`, 'i') },
      { ...RULES, path: '.cline/rules', files: TEXT, user: ['Documents/Cline/Rules', '.cline/rules'] },
      { ...COMMAND, path: '.clinerules/workflows', files: TEXT },
      { ...COMMAND, path: '.cline/workflows', files: TEXT, user: ['Documents/Cline/Workflows', '.cline/workflows'] },
      skillsIn('.cline'),
    ],
  },
};
