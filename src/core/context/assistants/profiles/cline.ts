import type { Header } from '../../formats/header';
import type { Assistant, Lookup } from '../assistant';
import {
  COMMAND,
  isAFolder,
  PATHS_KEYS,
  pathsHeader,
  projectSkills,
  skillsIn,
  takesNoExtension,
  TEXT,
} from '../formatParts';
import { skills } from '../lookups';
import { ALWAYS, anchoredGlobs, matching, never, type Scope } from '../scopes';

function clineScope(header: Header): Scope {
  if (header.faults.length > 0) return ALWAYS;
  if (header.entry('paths')?.items?.length === 0) return never('Its list of "paths" is empty');
  return matching(header.list('paths'), ALWAYS, anchoredGlobs);
}

const RULES = { scope: clineScope, keys: PATHS_KEYS };

const RULE_FILES: Omit<Lookup, 'names'> = { at: ['start'], scope: clineScope, removes: ['header'] };
const textsIn = (folder: string): string => `${folder}/*.{md,markdown,txt}`;

export const CLINE: Assistant = {
  id: 'cline',
  name: 'Cline',
  clientName: /^cline/i,
  basis: 'documents',
  version: 'September 2026',
  signs: ['.clinerules', '.cline'],
  scopedForms: ['.clinerules/*.md', '.cline/rules/*.md'].map((path) => ({ path, header: pathsHeader })),
  lookups: () => [
    {
      ...RULE_FILES,
      names: ['.agents/AGENTS.md', ...['.cline/rules', 'Cline/Rules', 'Documents/Cline/Rules'].map(textsIn)],
      at: ['home'],
    },
    { names: ['AGENTS.md'], at: ['start'], removes: ['header'] },
    { ...RULE_FILES, names: ['.clinerules', textsIn('.clinerules'), textsIn('.cline/rules')] },
    ...skills(['.agents', '.cline'], ['home']),
    ...skills(['.agents', '.cline', '.clinerules'], ['start']),
  ],
  // The editor's own loader, before it shared one with the command line.
  olderLookups: [
    () => [
      { ...RULE_FILES, names: ['Documents/Cline/Rules/**/*.{md,txt}', '.agents/AGENTS.md'], at: ['home'] },
      {
        ...RULE_FILES,
        names: ['.clinerules', '.clinerules/*.{md,txt}', '.clinerules/!(workflows|hooks|skills)/**/*.{md,txt}'],
      },
      { names: ['.cursorrules', '.windsurfrules', 'AGENTS.md'], at: ['start'] },
      ...skills(['.cline'], ['home']),
      ...skills(['.cline', '.clinerules', '.claude'], ['start']),
    ],
  ],
  misplacements: [takesNoExtension('.clinerules'), isAFolder('.cline/rules')],
  formats: {
    5: [projectSkills('.clinerules')],
    30: [
      { ...RULES, path: '.clinerules' },
      { ...RULES, path: '.clinerules', files: new RegExp(`^(?!(workflows|hooks|skills)/).*(${TEXT.source})`, 'i') },
      { ...RULES, path: '.cline/rules', files: TEXT, user: ['Documents/Cline/Rules', 'Cline/Rules', '.cline/rules'] },
      { ...COMMAND, path: '.clinerules/workflows', files: TEXT },
      { ...COMMAND, path: '.cline/workflows', files: TEXT, user: ['Documents/Cline/Workflows', '.cline/workflows'] },
      skillsIn('.cline'),
    ],
  },
};
