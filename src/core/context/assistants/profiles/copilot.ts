import { basename, dirname, extname } from 'pathe';
import picomatch from 'picomatch';
import { globMatcher } from '../../../workspace/globs';
import type { Header } from '../../formats/header';
import { blank, withoutCodeSpans } from '../../formats/markdown';
import type { Assistant, ImportStyle, Listing, Lookup } from '../assistant';
import { deniesIfListed, SERVER_NAME, stopsHookIf } from '../connection';
import { INSTRUCTIONS_FORM, projectSkills } from '../formatParts';
import { importsMatching } from '../imports';
import { ROOT_TO_START, skills, SUBAGENTS, UP_TO_START } from '../lookups';
import { ALWAYS, isEverything, never, type GlobSyntax, type Scope } from '../scopes';
import { claudeSkill } from './claude';

/** Copilot CLI goes line by line, and any fence opens or closes a block. */
const COPILOT_IMPORTS: ImportStyle = {
  find(text) {
    let isCode = false;
    const prose = text.replace(/.+/g, (line) => {
      const isFence = /^\s*(```|~~~)/.test(line);
      if (isFence) isCode = !isCode;
      return isFence || isCode ? blank(line) : withoutCodeSpans(line);
    });
    return importsMatching(prose, /(?<![\w@.-])@[^\s"'`<>]+/g, (path) => path.replace(/[.,;:!?)\]}]{1,20}$/, ''));
  },
  depth: 8,
  most: 64,
  countsFromLink: 'ruleFile',
  within: 'root',
  goes: 'afterMention',
  refuses: (path) =>
    /^[/~]/.test(path) ? 'It imports relative paths only' : extname(path) ? undefined : 'It needs a file extension',
};

/** One matching glob is enough, so `!glob` takes nothing away. */
const copilotGlobs: GlobSyntax =
  (globs, { ignoresCase }) =>
  (path) =>
    globs.some((written) => {
      const { negated } = picomatch.scan(written);
      const glob = written.slice(negated ? 1 : 0);
      return negated !== globMatcher(glob.includes('/') ? glob : `**/${glob}`, ignoresCase)(path);
    });

function copilotScope(header: Header): Scope {
  if (header.list('excludeAgent')?.includes('coding-agent'))
    return never('Its header says "excludeAgent: coding-agent"');
  const globs = header.list('applyTo') ?? header.list('paths') ?? [];
  if (globs.length === 0 || isEverything(globs.join())) return ALWAYS;
  return { applies: 'matching', globs, syntax: copilotGlobs, isListed: true };
}

/** Copilot CLI needs a header that is valid YAML, but no key in it. */
const copilotSkill: Listing['entry'] = ({ header, body, path, text }) => {
  const description = header.text('description') ?? body.trim().replace(/\s+/g, ' ').slice(0, 1024);
  const isValid = body !== text && !/^description: *[^\s"'|>].*: /m.test(text.slice(0, -body.length || undefined));
  if (!isValid || description.length > 1024 || header.flag('disable-model-invocation')) return undefined;
  return { name: header.text('name') ?? basename(dirname(path)), description };
};

const OBSTACLES = { disabledMcpServers: deniesIfListed, disableAllHooks: stopsHookIf(true) };

export const COPILOT: Assistant = {
  id: 'copilot',
  name: 'Copilot CLI',
  clientName: /^(github-)?copilot/i,
  agent: { command: 'copilot --acp', name: /^Copilot$/ },
  basis: 'recordings',
  version: '1.0.102',
  signs: ['.github/copilot-instructions.md', '.github/instructions', '.github/skills'],
  scopedForms: [INSTRUCTIONS_FORM],
  lookups() {
    const imports = COPILOT_IMPORTS;
    const listing = { entry: copilotSkill, below: ['**'], walk: { skipsHidden: true, takesOutermost: true } };
    const scoped = {
      walk: { anyCase: true, skipsHidden: true, skipsLinkedFolders: true },
      scope: copilotScope,
      matchesFromRoot: true,
      group: 'scoped',
    };
    const atStart = { at: ROOT_TO_START, walk: { anyCase: true }, skipsCopies: true };
    const afterRead: Omit<Lookup, 'names'> = { at: ['entered'], walk: { anyCase: true }, group: 'afterRead' };
    return [
      { names: ['.copilot/copilot-instructions.md'], at: ['home'], imports },
      { ...scoped, names: ['.copilot/instructions/**/*.instructions.md'], at: ['home'] },
      { ...atStart, names: ['.github/copilot-instructions.md'], imports, group: 'own' },
      { ...atStart, names: ['AGENTS.md', 'CLAUDE.md'], imports },
      { ...atStart, names: ['.claude/CLAUDE.md'], at: ['between'], imports },
      { ...atStart, names: ['GEMINI.md'] },
      {
        ...afterRead,
        names: ['.github/copilot-instructions.md', 'AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md'],
        imports: { ...imports, countsFromLink: undefined },
      },
      { ...afterRead, names: ['GEMINI.md'] },
      {
        names: ['.github/instructions/**/*.instructions.md', '.claude/rules/**/*.md'],
        at: ['root', 'start', 'entered'],
        ...scoped,
      },
      ...skills(['.github', '.agents', '.claude'], UP_TO_START, listing),
      ...skills(['.copilot', '.agents'], ['home'], listing),
      { names: ['.claude/commands/*.md'], at: ROOT_TO_START, lists: { entry: claudeSkill } },
      SUBAGENTS,
    ];
  },
  records: async () => (await import('./copilotRecords')).COPILOT_RECORDS,
  homeVariables: { '.copilot': '$COPILOT_HOME' },
  formats: {
    10: [projectSkills('.github')],
    55: [
      { path: '.github/copilot-instructions.md', user: ['.copilot/copilot-instructions.md'], imports: COPILOT_IMPORTS },
    ],
  },
  connection: {
    files: ['.copilot/mcp-config.json'],
    key: 'mcpServers',
    skills: '.copilot/skills',
    entry: (command, args) => ({ type: 'local', command, args, tools: ['*'] }),
    resultLimit: { bytes: 20 * 1024 },
    hook: {
      file: `.copilot/hooks/${SERVER_NAME}.json`,
      keys: ['hooks', 'sessionStart'],
      version: 1,
      entry: (line, isWindows) => ({ type: 'command', [isWindows ? 'powershell' : 'bash']: line }),
      output: (additionalContext) => ({ additionalContext }),
    },
    obstacles: ['settings', 'config'].map((name) => [`.copilot/${name}.json`, OBSTACLES]),
  },
};
