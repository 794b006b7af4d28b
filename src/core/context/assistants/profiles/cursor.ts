import type { Header } from '../../formats/header';
import type { Assistant, ImportStyle } from '../assistant';
import { itemsIn, patternCovers, SAMPLE_TOOL, SERVER_NAME } from '../connection';
import { ALWAYS_APPLY_KEYS, COMMAND, skillsIn, takesNoExtension } from '../formatParts';
import { importsInProse } from '../imports';
import { skills } from '../lookups';
import { ALWAYS, matching, type Scope } from '../scopes';

const CURSOR_MENTIONS: ImportStyle = {
  find: importsInProse,
  depth: 1,
  within: 'root',
  goes: 'afterFile',
  refuses: () => "Cursor's documents do not say whether it loads the file or only points to it",
};

function cursorScope(header: Header): Scope {
  if (header.flag('alwaysApply')) return ALWAYS;
  return matching(header.list('globs'), { applies: 'onRequest', isListed: !!header.text('description') });
}

const coversTools = (rule: unknown): boolean =>
  patternCovers(/^Mcp\((.+)\)$/.exec(String(rule))?.[1], `${SERVER_NAME}:${SAMPLE_TOOL}`);

export const CURSOR: Assistant = {
  id: 'cursor',
  name: 'Cursor',
  clientName: /^cursor/i,
  basis: 'documents',
  version: 'December 2026',
  signs: ['.cursor', '.cursorrules'],
  // Cursor takes the globs as they stand, quotes and all.
  scopedForms: [
    { path: '.cursor/rules/*.mdc', header: (globs) => [`globs: ${globs.join(',')}`, 'alwaysApply: false'] },
  ],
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
  misplacements: [
    [/\/\.cursor\/(?:rule\/)?([^/]+\.mdc)$/, '/.cursor/rules/$1', 'Cursor reads rules only in .cursor/rules'],
    [/\/\.cursor\/rules\.md$/, '/.cursor/rules/rules.mdc', 'Cursor reads rules only in .cursor/rules'],
    [/\/\.cursorrules\/(.+)\.mdc?$/, '/.cursor/rules/$1.mdc', 'Cursor reads .cursorrules only as a single file'],
    [/\/\.cursor\/rules\/(?!.*RULE\.md$)(.+)\.md$/, '/.cursor/rules/$1.mdc', 'Cursor reads only .mdc files there'],
    takesNoExtension('.cursorrules'),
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
    skills: '.cursor/skills',
    // Cursor starts a user's servers in the home folder, and fills in this variable.
    entry: (command, args) => ({ type: 'stdio', command, args: [...args, '--workspace=${workspaceFolder}'] }),
    hook: {
      file: '.cursor/hooks.json',
      keys: ['hooks', 'sessionStart'],
      version: 1,
      entry: (command) => ({ command }),
      output: (text) => ({ additional_context: text }),
      folderVariable: 'CURSOR_PROJECT_DIR',
    },
    obstacles: [
      ['.cursor/cli-config.json', { 'permissions.deny': (rules) => itemsIn(rules).some(coversTools) && 'denies' }],
    ],
  },
};
