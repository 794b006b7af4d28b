import type { Header } from '../../formats/header';
import type { FormatOwner } from '../assistant';
import {
  ALWAYS_APPLY_KEYS,
  COMMAND,
  GLOBS_KEYS,
  isAFolder,
  MARKDOWN,
  projectSkills,
  skillsIn,
  takesNoExtension,
  takesOnlyMarkdown,
  TEXT,
} from '../formatParts';
import { ALWAYS, matching, never, ON_REQUEST, type Scope } from '../scopes';

const MANUAL = never('It is manual: mention it to send it');
const ONE_MODE = () => never("It is for one of Roo's or Cline's modes: mention it to send it");

const WINDSURF = {
  files: MARKDOWN,
  scope(header: Header): Scope {
    const trigger = header.word('trigger');
    if (trigger === 'glob') return matching(header.list('globs'), ON_REQUEST);
    return trigger === 'manual' ? MANUAL : trigger === 'model_decision' ? ON_REQUEST : ALWAYS;
  },
  keys: { ...GLOBS_KEYS, trigger: '`always_on`, `glob`, `model_decision` or `manual`.' },
};

const CONTINUE = {
  scope(header: Header): Scope {
    if (header.flag('invokable')) return never('It is a prompt: mention it to send it');
    const isAlways = header.flag('alwaysApply');
    // A repository's regular expression could hang, so the model judges such a rule.
    const unmatched = isAlways === false || header.entry('regex') ? ON_REQUEST : ALWAYS;
    return isAlways ? ALWAYS : matching(header.list('globs'), unmatched);
  },
  keys: ALWAYS_APPLY_KEYS,
};

function kiroScope(header: Header): Scope {
  const inclusion = header.word('inclusion');
  if (inclusion === 'fileMatch') return matching(header.list('fileMatchPattern'), ON_REQUEST);
  return inclusion === 'manual' ? MANUAL : inclusion === 'auto' ? ON_REQUEST : ALWAYS;
}

/** Tools whose files we read, and of which we know no more. */
export const OTHER_TOOLS: FormatOwner = {
  misplacements: [
    ...['.windsurfrules', '.roorules'].map(takesNoExtension),
    ...['.windsurf/rules', '.kiro/steering', '.amazonq/rules'].map(takesOnlyMarkdown),
    ...['.windsurf/rules', '.roo/rules', '.amazonq/rules'].map(isAFolder),
    [/\/\.kiro\/(?:rules\/)?([^/]+\.md)$/, '/.kiro/steering/$1', 'Kiro reads rules only in .kiro/steering'],
  ],
  formats: {
    20: [
      { path: '.windsurfrules', user: ['.codeium/windsurf/memories/global_rules.md'] },
      { path: '.windsurf/rules', ...WINDSURF },
      { path: '.devin/rules', ...WINDSURF },
      { ...COMMAND, path: '.windsurf/workflows' },
      { ...COMMAND, path: '.continue/prompts', files: /\.(md|prompt)$/i },
      ...['.devin', '.windsurf'].map(projectSkills),
    ],
    40: [
      { path: '.clinerules-*', scope: ONE_MODE },
      { path: '.roorules' },
      { path: '.roo/rules', files: TEXT, user: ['.roo/rules'], replaces: '.roorules' },
      { path: '.roorules-*', scope: ONE_MODE },
      { path: '.roo/rules-*', files: /\.(md|txt|xml)$/i, scope: ONE_MODE },
      { path: '.continuerules' },
      { path: '.continue/rules', files: MARKDOWN, user: ['.continue/rules'], ...CONTINUE },
      { path: 'rules.md', only: { beside: '.continue' }, ...CONTINUE },
      {
        path: '.kiro/steering',
        files: MARKDOWN,
        user: ['.kiro/steering'],
        scope: kiroScope,
        keys: {
          description: GLOBS_KEYS.description,
          fileMatchPattern: GLOBS_KEYS.globs,
          inclusion: '`always`, `fileMatch`, `auto` or `manual`.',
        },
      },
      { path: '.junie/guidelines.md' },
      { path: '.junie/AGENTS.md' },
      { path: '.amazonq/rules', files: MARKDOWN },
      { path: 'AmazonQ.md', only: 'atRoot' },
      { ...COMMAND, path: '.roo/commands', user: ['.roo/commands'] },
      ...['.roo', '.continue', '.kiro'].map(skillsIn),
    ],
    85: [{ path: 'AGENT.md', only: 'atRoot' }],
    95: [{ path: 'AGENTS.local.md' }],
  },
};
