import ignore from 'ignore';
import { basename, dirname, extname } from 'pathe';
import { bracketReadings, isSafeGlob } from '../../../workspace/globs';
import type { Header } from '../../formats/header';
import type { Assistant, ImportStyle, Listing, Lookup } from '../assistant';
import {
  deniesIfListed,
  itemsIn,
  nestedHook,
  patternCovers,
  SAMPLE_TOOL,
  SERVER_NAME,
  stopsHookIf,
  type Connection,
  type SettingTests,
} from '../connection';
import { COMMAND, isAFolder, MARKDOWN, PATHS_KEYS, pathsHeader, skillsIn, takesOnlyMarkdown } from '../formatParts';
import { importsInProse } from '../imports';
import { ROOT_TO_FILE, SUBAGENTS, UP_TO_START } from '../lookups';
import { ALWAYS, matching, withoutBraces, type Scope } from '../scopes';
import { settingAt } from '../settings';

/** Those that Claude Code was seen to import. It leaves `.mdc`, `.mdx` and `.markdown` as text. */
const CLAUDE_EXTENSIONS = new Set(
  `adoc asciidoc astro bash bat c cc cfg cjs clj cljs cmake cmd conf config cpp cs css csv cts cxx dart diff edn
  ejs elm env erb erl ex exs f90 fish go gql gradle graphql h hbs hpp hrl hs htm html hxx ini java js json jsx kt
  kts latex less lock log lua make makefile md mjs ml mts org patch php pl pm properties proto ps1 pug py pyi pyw
  r rake rb rs rst sass sbt scala scss sh sql svelte swift tex text toml ts tsx txt vue xml yaml yml zsh`.split(/\s+/),
);

const CLAUDE_IMPORTS: ImportStyle = {
  find: importsInProse,
  spell: (path) => (/[#`]|[^\S ]/.test(path) ? undefined : path.replace(/^[^\w.~/$%-]/, './$&').replaceAll(' ', '\\ ')),
  depth: 4,
  within: 'start',
  goes: 'afterFile',
  scopesEachFile: true,
  refuses(path) {
    const extension = extname(path).slice(1).toLowerCase();
    return !extension || CLAUDE_EXTENSIONS.has(extension) ? undefined : `It imports no .${extension} file`;
  },
};

/** Claude Code reads `paths` as the lines of a `.gitignore`, once braces are multiplied out. */
const ignoreLines = (globs: string[]): string[] =>
  globs.flatMap(withoutBraces).map((glob) => glob.replace(/\/\*\*$/, ''));

function claudeScope(header: Header): Scope {
  if (ignoreLines(header.list('paths') ?? []).every((line) => line === '**')) return ALWAYS;
  return matching(header.list('paths'), ALWAYS, (written, { forgivesBrackets }) => {
    const globs = forgivesBrackets ? written.flatMap(bracketReadings) : written;
    const lines = ignore({ allowRelativePaths: true }).add(ignoreLines(globs).filter(isSafeGlob));
    return (path) => lines.ignores(path);
  });
}

/** Claude Code needs no header: the path gives the name, and the first line the description. */
export const claudeSkill: Listing['entry'] = ({ header, body, path }) => {
  if (header.flag('disable-model-invocation')) return undefined;
  const name = /skill\.md$/i.test(path) ? basename(dirname(path)) : basename(path, '.md');
  const about = header.text('description') ?? /^[#\s]*(.*)/.exec(body)?.[1];
  return { name, description: [about, header.text('when_to_use')].filter(Boolean).join(' - ').slice(0, 1536) };
};

const namesUs = (rule: unknown): boolean => settingAt(rule, 'serverName') === SERVER_NAME;
const startsUs = (rule: unknown, commandLine: string[]): boolean =>
  JSON.stringify(settingAt(rule, 'serverCommand')) === JSON.stringify(commandLine);
const coversTools = (rule: unknown): boolean =>
  rule === `mcp__${SERVER_NAME}` || patternCovers(rule, `mcp__${SERVER_NAME}__${SAMPLE_TOOL}`);

const OBSTACLES: SettingTests = {
  allowedMcpServers(rules, { commandLine }) {
    // Once one rule names a command, a local server's name is not enough.
    const isByCommand = itemsIn(rules).some((rule) => settingAt(rule, 'serverCommand'));
    const allows = (rule: unknown): boolean => (isByCommand ? startsUs(rule, commandLine) : namesUs(rule));
    return Array.isArray(rules) && !rules.some(allows) && 'omits';
  },
  deniedMcpServers: (rules, { commandLine }) =>
    itemsIn(rules).some((rule) => namesUs(rule) || startsUs(rule, commandLine)) && 'denies',
  'permissions.deny': (rules) => itemsIn(rules).some(coversTools) && 'denies',
  disableAllHooks: stopsHookIf(true),
  allowManagedHooksOnly: stopsHookIf(true),
};

const managed = (name: string): Connection['obstacles'][0][0] => ({
  linux: `etc/claude-code/${name}`,
  darwin: `Library/Application Support/ClaudeCode/${name}`,
  win32: `Program Files/ClaudeCode/${name}`,
});

export const CLAUDE: Assistant = {
  id: 'claude',
  name: 'Claude Code',
  clientName: /^claude-code/i,
  agent: { command: 'claude-agent-acp', name: /^@[\w-]+\/claude-(agent|code)-acp$/ },
  basis: 'recordings',
  version: '2.1.358',
  signs: ['CLAUDE.md', 'CLAUDE.local.md', '.claude'],
  // Copilot CLI expands the first too, the second only below the root, and the third nowhere.
  bridge: ['CLAUDE.md', '.claude/CLAUDE.md', '.claude/rules/shared.md'],
  scopedForms: [
    { path: '.claude/rules/*.md', header: pathsHeader },
    // Copilot CLI reads this folder too, and may have the rule already.
    { path: '.claude/rules/*.md', header: (globs) => [...pathsHeader(globs), 'excludeAgent: coding-agent'] },
  ],
  settings: {
    home: ['.claude/settings.json'],
    project: ['.claude/settings.json', '.claude/settings.local.json'],
    at: ['start'],
  },
  lookups(settings) {
    const globs = settings.lists('claudeMdExcludes').flatMap(({ items }) => items);
    const memory: Omit<Lookup, 'names'> = {
      at: ['above', ...ROOT_TO_FILE],
      imports: CLAUDE_IMPORTS,
      removes: ['header', 'comments'],
      repeatsNestedLinks: true,
      limit: { fileBytes: 4 * 1024 * 1024 },
      excludes: { setting: 'claudeMdExcludes', globs },
    };
    const shared = { ...memory, names: ['CLAUDE.md', '.claude/CLAUDE.md'] };
    const lists = { entry: claudeSkill };
    const local = { ...memory, names: ['CLAUDE.local.md'] };
    return [
      { ...memory, names: ['.claude/CLAUDE.md'], at: ['home'] },
      shared,
      { ...memory, names: ['AGENTS.md', '.claude/AGENTS.md'], hiddenBy: [shared, local], comesLast: true },
      { ...memory, names: ['.claude/rules/**/*.md'], at: ['home', ...memory.at], scope: claudeScope },
      local,
      { names: ['.claude/skills/*/SKILL.md'], at: ['home'], lists, scope: claudeScope },
      {
        names: ['.claude/skills/*/SKILL.md'],
        at: ['aboveWithoutRepository', ...ROOT_TO_FILE],
        lists,
        scope: claudeScope,
      },
      { names: ['.claude/commands/**/*.md'], at: ['home', ...UP_TO_START], lists },
      { ...SUBAGENTS, at: ['home', ...UP_TO_START] },
    ];
  },
  records: async () => (await import('./claudeRecords')).CLAUDE_RECORDS,
  homeVariables: { '.claude': '$CLAUDE_CONFIG_DIR', '.claude.json': '$CLAUDE_CONFIG_DIR/.claude.json' },
  misplacements: [
    [/\/\.claude\/(rule|command|skill)\/(.+\.md)$/, '/.claude/$1s/$2', 'Claude Code looks for the plural name'],
    takesOnlyMarkdown('.claude/rules'),
    isAFolder('.claude/rules'),
  ],
  formats: {
    80: [
      {
        path: '.claude/rules',
        files: MARKDOWN,
        user: ['.claude/rules'],
        scope: claudeScope,
        keys: PATHS_KEYS,
        imports: CLAUDE_IMPORTS,
      },
      { path: 'CLAUDE.md', user: ['.claude/CLAUDE.md'], imports: CLAUDE_IMPORTS },
      { path: '.claude/CLAUDE.md', imports: CLAUDE_IMPORTS },
      { path: 'CLAUDE.local.md', imports: CLAUDE_IMPORTS },
      { ...COMMAND, path: '.claude/commands', user: ['.claude/commands'] },
      { ...skillsIn('.claude'), needsNoName: true },
    ],
  },
  connection: {
    files: ['.claude.json'],
    key: 'mcpServers',
    skills: '.claude/skills',
    // Without `alwaysLoad`, its model gets only the tools' names.
    entry: (command, args) => ({ type: 'stdio', command, args, alwaysLoad: true }),
    resultLimit: { characters: 48_000 },
    hook: { ...nestedHook('.claude/settings.json'), usesGitBash: true, limit: () => ({ characters: 10_000 }) },
    obstacles: [
      ['.claude.json', { 'projects.*.disabledMcpServers': deniesIfListed }],
      ['.claude/settings.json', OBSTACLES],
      [managed('managed-settings.json'), OBSTACLES],
      [managed('managed-mcp.json'), { mcpServers: () => 'omits' }],
    ],
  },
};
