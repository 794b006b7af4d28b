import type { Misplacement, RuleFormat, ScopedForm } from './assistant';

export const MARKDOWN = /\.md$/i;
export const TEXT = /\.(md|mdc|markdown|txt)$|(^|\/)[^./]+$/i;

const description = 'What the rule is for. The model reads this to decide whether it needs the rule.';
const globs = 'Load the rule when a file in play matches.';
export const GLOBS_KEYS = { description, globs };
export const ALWAYS_APPLY_KEYS = { ...GLOBS_KEYS, alwaysApply: '`true` always loads it.' };
export const PATHS_KEYS = { paths: 'Load the rule only when a file in play matches these globs.' };

export const pathsHeader = (globs: string[]): string[] => [
  'paths:',
  ...globs.map((glob) => `  - ${JSON.stringify(glob)}`),
];

export const INSTRUCTIONS_FORM: ScopedForm = {
  path: '.github/instructions/*.instructions.md',
  header: (globs) => [`applyTo: ${JSON.stringify(globs.join(','))}`],
};

export const SKILL: RuleFormat = {
  path: 'skills',
  kind: 'skill',
  files: /\/SKILL\.md$/i,
  depth: 3,
  keys: {
    name: "The folder's name, in lower-case letters, digits and hyphens.",
    description: 'What the skill does and when to use it. The model reads this to decide.',
    'disable-model-invocation': '`true` keeps it from the model until you call it.',
  },
};

export const projectSkills = (folder: string): RuleFormat => ({ ...SKILL, path: `${folder}/skills` });

/** Skills in a folder that the project and the home folder can both have. */
export const skillsIn = (folder: string): RuleFormat => ({ ...projectSkills(folder), user: [`${folder}/skills`] });

export const COMMAND: Omit<RuleFormat, 'path'> = {
  kind: 'command',
  files: MARKDOWN,
  keys: { description: 'Shown in the list of commands.', 'argument-hint': 'What may follow its name.' },
};

const misplaced = (path: string, rest: string, right: string, reason: string): Misplacement => [
  new RegExp(`/${path.replaceAll('.', '\\.')}${rest}$`),
  `/${path}${right}`,
  reason,
];

export const takesNoExtension = (file: string): Misplacement =>
  misplaced(file, '\\.(?:md|txt)', '', 'That name takes no extension');

export const takesOnlyMarkdown = (folder: string): Misplacement =>
  misplaced(folder, '/(.+)\\.mdc', '/$1.md', 'Only .md files are read there');

export const isAFolder = (folder: string): Misplacement =>
  misplaced(folder, '\\.md', '/rules.md', 'Rules are read only in the rules folder');

export const takesOnlySkillFolders = (folder: string): Misplacement =>
  misplaced(folder, '/(?!SKILL\\.md)([^/]+)\\.md', '/$1/SKILL.md', 'A skill is a folder that holds a SKILL.md');
