import { globMatcher } from '../../../workspace/globs';
import type { Header } from '../../formats/header';
import type { Assistant, ImportStyle, Lookup } from '../assistant';
import { COMMAND, GLOBS_KEYS, INSTRUCTIONS_FORM } from '../formatParts';
import { importsMatching, withoutCode } from '../imports';
import { skills } from '../lookups';
import { ALWAYS, isEverything, matching, type GlobSyntax, type Scope } from '../scopes';

/** VS Code has no `@` imports, but follows Markdown links to other instruction files. */
const LINKED_INSTRUCTIONS: ImportStyle = {
  find: async (text) =>
    importsMatching(await withoutCode(text), /(?<=\])\([^\s():]{1,500}[.-]instructions\.md(?=[)#])/g),
  depth: 20,
  within: 'root',
  goes: 'afterFile',
};

/** VS Code lets a pattern match at any depth. */
const anyDepthGlobs: GlobSyntax =
  (globs, { ignoresCase }) =>
  (path) =>
    globs.some((glob) => globMatcher(`**/${glob.replace(/^\.?\//, '')}`, ignoresCase)(path));

function applyToScope(header: Header): Scope {
  const globs = header.list('applyTo') ?? [];
  if (globs.length === 0) return { applies: 'onRequest', isListed: true };
  return globs.some(isEverything) ? ALWAYS : { applies: 'matching', globs, syntax: anyDepthGlobs, isListed: true };
}

const pathsScope = (header: Header): Scope =>
  header.list('paths')?.some(isEverything) ? ALWAYS : matching(header.list('paths'), ALWAYS);

export const VSCODE: Assistant = {
  id: 'vscode',
  name: 'Copilot in VS Code',
  clientName: /^visual studio code/i,
  basis: 'documents',
  version: 'July 2026',
  signs: ['.github/copilot-instructions.md', '.github/instructions', '.github/prompts'],
  settings: { home: [], project: ['.vscode/settings.json'], at: ['start'] },
  nestedSetting: { file: '.vscode/settings.json', keys: ['chat.useNestedAgentsMdFiles'] },
  scopedForms: [INSTRUCTIONS_FORM],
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
  misplacements: [
    [
      /^(?:\/\.vscode|\/\.github\/instructions)?\/\.?copilot[-_]instructions\.md$|\/\.github\/copilot(?:_instructions|-instruction|\.instructions)\.md$/,
      '/.github/copilot-instructions.md',
      'Copilot looks for one name, in .github',
    ],
    [
      /\/\.github\/([^/]+\.instructions\.md)$/,
      '/.github/instructions/$1',
      'Copilot reads these only in .github/instructions',
    ],
    [
      /\/\.github\/instructions\/(?!.*\.instructions\.md$)(.+?)(?:[-_.]instructions?)?\.md$/,
      '/.github/instructions/$1.instructions.md',
      'Copilot reads only .instructions.md files there',
    ],
    [/\/\.github\/([^/]+\.prompt\.md)$/, '/.github/prompts/$1', 'Copilot reads prompt files only in .github/prompts'],
  ],
  formats: {
    70: [
      {
        path: '.github/instructions',
        files: /\.instructions\.md$/i,
        user: ['$COPILOT_HOME/instructions', '.copilot/instructions'],
        scope: applyToScope,
        keys: { description: GLOBS_KEYS.description, applyTo: GLOBS_KEYS.globs },
      },
      { ...COMMAND, path: '.github/prompts', files: /\.prompt\.md$/i },
    ],
  },
};
