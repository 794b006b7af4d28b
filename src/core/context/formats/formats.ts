import type { Header } from './header';

export type Scope =
  | { applies: 'always' | 'onRequest' }
  | { applies: 'never'; reason: string }
  /** `anchored`: a glob without a slash matches in the rule's directory only. */
  | { applies: 'matching'; globs: string[]; anchored?: boolean };

export interface RuleFormat {
  /** Relative to the directory that the rule governs. A `*` at its end stands for the rest of a name. */
  path: string;
  /** Set when `path` is a folder: the paths in it that count. */
  files?: RegExp;
  /** How many levels of that folder are searched, if not all. */
  depth?: number;
  /** Absent for a rule. The others are sent only when they are called. */
  kind?: 'skill' | 'command';
  /** Where the user keeps their own, relative to their home. */
  user?: string[];
  /** For a name that ordinary documents have too: it counts at the root only, or if the root has this entry. */
  only?: 'atRoot' | { beside: string };
  /** Always, when absent. */
  scope?: (header: Header) => Scope;
  /** The frontmatter keys that it knows, with their meanings. */
  keys?: Record<string, string>;
  /** Its own tool imports an `@path` that stands in a sentence. */
  importsInline?: boolean;
  /** The `path` of the format that it replaces in the same directory. */
  replaces?: string;
  /** Its frontmatter configures the project. */
  configures?: boolean;
}

const ALWAYS: Scope = { applies: 'always' };
const ON_REQUEST: Scope = { applies: 'onRequest' };
const never = (reason: string): Scope => ({ applies: 'never', reason });
const MANUAL = never('It is manual: mention it to send it');
const ONE_MODE = () => never("It is for one of Roo's or Cline's modes: mention it to send it");

function matching(globs: string[] | undefined, otherwise: Scope, anchored = false): Scope {
  return globs?.length ? { applies: 'matching', globs, anchored } : otherwise;
}

const description = 'What the rule is for. The model reads this to decide whether it needs the rule.';
const globs = 'Load the rule when a file in play matches.';
const alwaysApply = '`true` always loads it.';
const paths = 'Load the rule only when a file in play matches these globs.';
const HERMES_KEYS = {
  context: 'Paths, globs or references to attach to every conversation.',
  docs: 'Names for `@docs`, each as `NAME: ADDRESS` or `NAME: FOLDER`.',
  inherit: '`false` drops the rule files of the directories above.',
  model: 'The preferred model, among those of the provider that the user set up.',
  personality: 'A line of tone, added after SOUL.md.',
  readOnly: 'Files and folders that the model is not to change.',
  tools: 'The built-in tools that the model may use.',
  theory: '`false` neither loads nor maintains THEORY.MD.',
};

const MARKDOWN = /\.md$/i;
const TEXT = /\.(md|mdc|markdown|txt)$|(^|\/)[^./]+$/i;

const CLINE = {
  scope: (header: Header) =>
    header.entry('paths')?.items?.length === 0 && header.faults.length === 0
      ? never('Its list of "paths" is empty')
      : matching(header.list('paths'), ALWAYS),
  keys: { paths },
};

const WINDSURF = {
  files: MARKDOWN,
  scope(header: Header): Scope {
    const trigger = header.word('trigger');
    if (trigger === 'glob') return matching(header.list('globs'), ON_REQUEST);
    return trigger === 'manual' ? MANUAL : trigger === 'model_decision' ? ON_REQUEST : ALWAYS;
  },
  keys: { description, globs, trigger: '`always_on`, `glob`, `model_decision` or `manual`.' },
};

const CONTINUE = {
  scope(header: Header): Scope {
    if (header.flag('invokable')) return never('It is a prompt: mention it to send it');
    const isAlways = header.flag('alwaysApply');
    // A repository's regular expression could hang, so the model judges such a rule.
    const unmatched = isAlways === false || header.entry('regex') ? ON_REQUEST : ALWAYS;
    return isAlways ? ALWAYS : matching(header.list('globs'), unmatched);
  },
  keys: { description, globs, alwaysApply },
};

function kiroScope(header: Header): Scope {
  const inclusion = header.word('inclusion');
  if (inclusion === 'fileMatch') return matching(header.list('fileMatchPattern'), ON_REQUEST);
  return inclusion === 'manual' ? MANUAL : inclusion === 'auto' ? ON_REQUEST : ALWAYS;
}

export const isEverything = (glob: string): boolean => ['**', '**/*', '*'].includes(glob);

function copilotScope(header: Header): Scope {
  const patterns = header.list('applyTo');
  return patterns?.some(isEverything) ? ALWAYS : matching(patterns, ON_REQUEST);
}

/** In loading order: a later row wins over an earlier one. */
const RULES: RuleFormat[] = [
  { path: '.cursorrules' },
  { path: '.windsurfrules', user: ['.codeium/windsurf/memories/global_rules.md'] },
  { path: '.windsurf/rules', ...WINDSURF },
  { path: '.devin/rules', ...WINDSURF },
  { path: '.clinerules', ...CLINE },
  { path: '.clinerules', files: new RegExp(`^(?!(workflows|hooks|skills)/).*(${TEXT.source})`, 'i'), ...CLINE },
  { path: '.cline/rules', files: TEXT, user: ['Documents/Cline/Rules', '.cline/rules'], ...CLINE },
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
    keys: { description, fileMatchPattern: globs, inclusion: '`always`, `fileMatch`, `auto` or `manual`.' },
  },
  { path: '.junie/guidelines.md' },
  { path: '.junie/AGENTS.md' },
  { path: '.amazonq/rules', files: MARKDOWN },
  { path: 'AmazonQ.md', only: 'atRoot' },
  { path: 'GEMINI.md', user: ['.gemini/GEMINI.md'], importsInline: true },
  { path: '.github/copilot-instructions.md', user: ['.copilot/copilot-instructions.md'] },
  {
    path: '.cursor/rules',
    files: /\.mdc$/i,
    scope: (header) => (header.flag('alwaysApply') ? ALWAYS : matching(header.list('globs'), ON_REQUEST)),
    keys: { description, globs, alwaysApply },
  },
  {
    path: '.github/instructions',
    files: /\.instructions\.md$/i,
    user: ['.copilot/instructions'],
    scope: copilotScope,
    keys: { description, applyTo: 'Load the rule when a file in play matches these globs.' },
  },
  {
    path: '.claude/rules',
    files: MARKDOWN,
    user: ['.claude/rules'],
    scope: (header) => matching(header.list('paths'), ALWAYS, true),
    keys: { paths },
  },
  { path: 'CLAUDE.md', user: ['.claude/CLAUDE.md'], importsInline: true },
  { path: '.claude/CLAUDE.md', importsInline: true },
  { path: 'CLAUDE.local.md', importsInline: true },
  { path: 'AGENT.md', only: 'atRoot' },
  { path: 'AGENTS.md', user: ['.codex/AGENTS.md', '.agents/AGENTS.md'], replaces: 'AGENT.md' },
  { path: 'AGENTS.override.md', replaces: 'AGENTS.md' },
  { path: 'AGENTS.local.md' },
  { path: 'HERMES.md', configures: true, keys: HERMES_KEYS },
  { path: '.hermes.md', configures: true, keys: HERMES_KEYS },
];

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

/** Of two with one name, the later wins. */
const SKILLS = [
  ...['.clinerules', '.github', '.opencode', '.devin', '.windsurf'].map((tool) => ({
    ...SKILL,
    path: `${tool}/skills`,
  })),
  ...['.cline', '.roo', '.continue', '.kiro', '.cursor', '.gemini', '.codex', '.claude', '.agents'].map((tool) => ({
    ...SKILL,
    path: `${tool}/skills`,
    user: [`${tool}/skills`],
  })),
];

const COMMAND: Omit<RuleFormat, 'path'> = {
  kind: 'command',
  files: MARKDOWN,
  keys: { description: 'Shown in the list of commands.', 'argument-hint': 'What may follow its name.' },
};

/** Of two with one name, the later wins. */
const COMMANDS: RuleFormat[] = [
  { ...COMMAND, path: '.windsurf/workflows' },
  { ...COMMAND, path: '.continue/prompts', files: /\.(md|prompt)$/i },
  { ...COMMAND, path: '.clinerules/workflows', files: TEXT },
  { ...COMMAND, path: '.cline/workflows', files: TEXT, user: ['Documents/Cline/Workflows', '.cline/workflows'] },
  { ...COMMAND, path: '.roo/commands', user: ['.roo/commands'] },
  { ...COMMAND, path: '.gemini/commands', files: /\.toml$/i, user: ['.gemini/commands'], keys: undefined },
  { ...COMMAND, path: '.cursor/commands', user: ['.cursor/commands'] },
  { ...COMMAND, path: '.github/prompts', files: /\.prompt\.md$/i },
  { ...COMMAND, path: '.claude/commands', user: ['.claude/commands'] },
];

export const RULE_FORMATS = [...RULES, ...COMMANDS, ...SKILLS];

/** These two count at the project root only. */
export const SOUL: RuleFormat = { path: 'SOUL.md' };
export const THEORY: RuleFormat = { path: 'THEORY.MD' };

// Longest first, so that `.claude/CLAUDE.md` is not taken for a `CLAUDE.md` in `.claude`.
const PATTERNS = [...RULE_FORMATS, SOUL, THEORY]
  .sort((a, b) => b.path.length - a.path.length || Number(!a.files) - Number(!b.files))
  .map((format) => {
    const name = format.path.replaceAll('.', '\\.').replace('*', '[^/]+');
    return { format, pattern: new RegExp(`^(.*)/${name}${format.files ? '/(.+)' : ''}$`, 'i') };
  });

/** The format that a path's name gives it, and the directory that it governs. */
export function formatOf(file: string): { format: RuleFormat; directory: string } | undefined {
  for (const { format, pattern } of PATTERNS) {
    const [, directory, inFolder] = pattern.exec(file) ?? [];
    if (directory !== undefined && (!format.files || format.files.test(inFolder ?? '')))
      return { format, directory: directory || '/' };
  }
  return undefined;
}

export function scopeOf(format: RuleFormat, header: Header): Scope {
  const scope = format.scope?.(header) ?? ALWAYS;
  // A slip in the header must not silence the rule.
  return scope.applies === 'onRequest' && header.faults.length > 0 ? ALWAYS : scope;
}
