import { dirname } from 'pathe';
import type { Gate } from '../../../workspace/gate';
import { isInside, toCorePath } from '../../../workspace/paths';
import type { Assistant, ImportStyle, Lookup, Start } from '../assistant';
import {
  deniesIfFalse,
  deniesIfListed,
  itemsIn,
  nestedHook,
  SERVER_NAME,
  stopsHookIf,
  type SettingTests,
} from '../connection';
import { FileFinder } from '../fileFinder';
import { COMMAND, skillsIn } from '../formatParts';
import { homeFile } from '../homePath';
import { importsMatching } from '../imports';
import { ROOT_TO_START, skills } from '../lookups';
import { parseSettings, Settings } from '../settings';

/** Gemini CLI takes all up to the next space for the path, and all between backticks for code. */
const GEMINI_IMPORTS: ImportStyle = {
  find: (text) =>
    importsMatching(
      text.replace(/(`{1,20})[^]*?\1/g, (code) => code.replaceAll('@', '_')),
      /(?<![^ \t\n])@[./A-Za-z][^ \t\n]*/g,
    ),
  spell: (path) => (/\s/.test(path) ? undefined : path.replace(/^[^./A-Za-z~$%]/, './$&')),
  depth: 5,
  within: 'root',
  goes: 'inPlace',
  countsFromLink: 'all',
};

/** Gemini CLI answers in a folder that it does not trust, but reads none of its files, and does not say so. */
async function geminiTrusts(gate: Gate, { folder, startedAt }: Start): Promise<boolean> {
  const { workspace } = gate;
  const finder = new FileFinder(gate);
  const chosen = workspace.variable('GEMINI_CLI_TRUST_WORKSPACE');
  if (chosen === 'false' || workspace.variable('GEMINI_RESTRICTED_MODE') === 'true') return false;
  if (chosen === 'true') return true;

  async function valuesOf(name: string): Promise<object> {
    const file = homeFile(workspace, GEMINI, `.gemini/${name}`, folder) ?? '';
    const isAsLoaded = ((await finder.stat(file))?.modified ?? Infinity) <= startedAt;
    const read = isAsLoaded ? await finder.read(file, true) : undefined;
    return (read?.state === 'loaded' && (await parseSettings(file, read.unredacted).catch(() => {}))) || {};
  }
  const settings = new Settings([{ values: await valuesOf('settings.json'), isFromRepository: false }]);
  if (settings.flag('security.folderTrust.enabled') === false) return true;

  const rules = Object.entries(await valuesOf('trustedFolders.json')).sort(([a], [b]) => b.length - a.length);
  for (const [written, level] of rules) {
    const path = toCorePath(written);
    const place = await finder.stat(level === 'TRUST_PARENT' ? dirname(path) : path);
    if (place && isInside(place.realPath, folder, workspace.ignoresCase))
      return level === 'TRUST_FOLDER' || level === 'TRUST_PARENT';
  }
  return false;
}

const OBSTACLES: SettingTests = {
  'mcp.allowed': (list) => itemsIn(list).length > 0 && !itemsIn(list).includes(SERVER_NAME) && 'omits',
  'mcp.excluded': deniesIfListed,
  'admin.mcp.enabled': deniesIfFalse,
  'hooksConfig.enabled': stopsHookIf(false),
};
const MANAGED = {
  linux: 'etc/gemini-cli/settings.json',
  darwin: 'Library/Application Support/GeminiCli/settings.json',
  win32: 'ProgramData/gemini-cli/settings.json',
};

export const GEMINI: Assistant = {
  id: 'gemini',
  name: 'Gemini CLI',
  clientName: /^gemini-cli/i,
  agent: { command: 'gemini --acp', name: /^gemini-cli$/, trusts: geminiTrusts, wantsMissingAsEmpty: true },
  basis: 'recordings',
  version: '0.72.0',
  signs: ['GEMINI.md', '.gemini/settings.json', '.gemini/commands', '.gemini/skills'],
  bridge: ['GEMINI.md'],
  namesSetting: { file: '.gemini/settings.json', keys: ['context', 'fileName'], defaults: ['GEMINI.md'] },
  settings: { home: ['.gemini/settings.json'], project: ['.gemini/settings.json'], at: ['start'] },
  lookups(settings) {
    const { items = [], isFromRepository } = settings.lists('context.fileName').at(-1) ?? {};
    const names = [...items, 'GEMINI.md'];
    const imports = GEMINI_IMPORTS;
    const listing = { below: ['.', '*'], walk: { skipsHidden: true } };
    return [
      ...names.map((name): Lookup => ({
        names: [`.gemini/${name}`],
        at: ['home'],
        imports,
        // A Markdown file in its own folder is a fixed place, whoever names it.
        isFromRepository: isFromRepository && !/^[\w.-]+\.md$/.test(name),
      })),
      { names, at: ROOT_TO_START, imports },
      // These arrive as part of a tool's result, and share its limit.
      { names, at: ['entered'], imports, limit: { sharedBytes: 64 * 1024 } },
      ...skills(['.agents', '.gemini'], ['start'], listing),
      ...skills(['.agents', '.gemini'], ['home'], listing),
    ];
  },
  records: async () => (await import('./geminiRecords')).GEMINI_RECORDS,
  homeVariables: { '.': '$GEMINI_CLI_HOME' },
  formats: {
    50: [
      { path: 'GEMINI.md', user: ['.gemini/GEMINI.md'], imports: GEMINI_IMPORTS },
      { ...COMMAND, path: '.gemini/commands', files: /\.toml$/i, user: ['.gemini/commands'], keys: undefined },
      skillsIn('.gemini'),
    ],
  },
  connection: {
    files: ['.gemini/settings.json'],
    key: 'mcpServers',
    skills: '.gemini/skills',
    entry: (command, args) => ({ command, args }),
    resultLimit: { characters: 39_000 },
    hook: nestedHook('.gemini/settings.json'),
    obstacles: [
      ['.gemini/settings.json', OBSTACLES],
      ['.gemini/mcp-server-enablement.json', { [`${SERVER_NAME}.enabled`]: deniesIfFalse }],
      [MANAGED, OBSTACLES],
    ],
  },
};
