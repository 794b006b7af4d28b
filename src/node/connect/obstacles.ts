import { existsSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import picomatch from 'picomatch';
import { SERVER_NAME, type Client, type UserPlace } from './clients';
import { isTable, valueAt } from './formats/format';
import { SettingsFile } from './settingsFile';

interface Registration {
  commandLine: string[];
  withHook?: boolean;
}

/** The settings in one file that keep us out, each as the start of a sentence. False stands for one that does not. */
type Check = (get: (dottedKey: string) => unknown, ours: Registration) => (string | false | undefined)[];

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const entriesOf = (value: unknown): [string, unknown][] => (isTable(value) ? Object.entries(value) : []);
const names = (list: unknown): boolean => listOf(list).includes(SERVER_NAME);
const matches = (pattern: unknown, name: string): boolean =>
  typeof pattern === 'string' && pattern !== '' && picomatch.isMatch(name, pattern);

const omits = (key: string): string => `${key} allows only the servers that it lists. Add ${SERVER_NAME} to it`;
const denies = (key: string): string => `${key} shuts out ${SERVER_NAME}. Change that`;
const stopsHook = (key: string): string => `${key} keeps the hook from running. Change that`;

/** A tool that stands for all of ours, where a setting has patterns of tools' names. */
const TOOL = 'project_rules';

const claude: Check = (get, { commandLine, withHook }) => {
  const isOurCommand = (rule: unknown): boolean => isDeepStrictEqual(valueAt(rule, ['serverCommand']), commandLine);
  const isOurName = (rule: unknown): boolean => valueAt(rule, ['serverName']) === SERVER_NAME;
  const allowed = get('allowedMcpServers');
  // Once one rule names a command, a local server's name is not enough.
  const isByCommand = listOf(allowed).some((rule) => valueAt(rule, ['serverCommand']));
  const isDenied = (rule: unknown): boolean =>
    rule === `mcp__${SERVER_NAME}` || matches(rule, `mcp__${SERVER_NAME}__${TOOL}`);
  return [
    Array.isArray(allowed) && !allowed.some(isByCommand ? isOurCommand : isOurName) && omits('allowedMcpServers'),
    listOf(get('deniedMcpServers')).some((rule) => isOurName(rule) || isOurCommand(rule)) && denies('deniedMcpServers'),
    listOf(get('permissions.deny')).some(isDenied) && denies('permissions.deny'),
    ...['disableAllHooks', 'allowManagedHooksOnly'].map((key) => withHook && get(key) === true && stopsHook(key)),
  ];
};

const claudeProjects: Check = (get) =>
  entriesOf(get('projects')).map(
    ([folder, project]) =>
      names(valueAt(project, ['disabledMcpServers'])) && denies(`disabledMcpServers of the project ${folder}`),
  );

const claudeManagedServers: Check = () => [omits('mcpServers')];

const switchedOff =
  (key: string): Check =>
  (get) => [get(key) === false && denies(key)];

const codexHooks: Check = (get, { withHook }) =>
  ['features.hooks', 'features.codex_hooks'].map((key) => withHook && get(key) === false && stopsHook(key));

const codexRequirements: Check = (get) => [
  isTable(get('mcp_servers')) && !get(`mcp_servers.${SERVER_NAME}`) && omits('mcp_servers'),
];

const gemini: Check = (get, { withHook }) => [
  listOf(get('mcp.allowed')).length > 0 && !names(get('mcp.allowed')) && omits('mcp.allowed'),
  names(get('mcp.excluded')) && denies('mcp.excluded'),
  get('admin.mcp.enabled') === false && denies('admin.mcp.enabled'),
  withHook && get('hooksConfig.enabled') === false && stopsHook('hooksConfig.enabled'),
];

const opencode: Check = (get) =>
  ['tools', 'permission'].map((key) => {
    // The last pattern that matches decides.
    const rule = entriesOf(get(key)).findLast(([pattern]) => matches(pattern, `${SERVER_NAME}_${TOOL}`));
    const verdict = rule ? rule[1] : get(key);
    return (verdict === false || verdict === 'deny') && denies(key);
  });

const copilot: Check = (get, { withHook }) => [
  names(get('disabledMcpServers')) && denies('disabledMcpServers'),
  withHook && get('disableAllHooks') === true && stopsHook('disableAllHooks'),
];

const cursor: Check = (get) => [
  listOf(get('permissions.deny')).some((rule) =>
    matches(/^Mcp\((.+)\)$/.exec(String(rule))?.[1], `${SERVER_NAME}:${TOOL}`),
  ) && denies('permissions.deny'),
];

const hermes: Check = (get) => {
  const lists = (toolsets: unknown, server: string): boolean =>
    [server, `mcp-${server}`].some((name) => listOf(toolsets).includes(name));
  const platforms = entriesOf(get('platform_toolsets')).map(([platform, toolsets]) => {
    if (listOf(toolsets).includes('no_mcp')) return denies(`no_mcp in platform_toolsets.${platform}`);
    // A list that names no server lets all of them in.
    const isAllowList = entriesOf(get('mcp_servers')).some(([server]) => lists(toolsets, server));
    return isAllowList && !lists(toolsets, SERVER_NAME) && omits(`platform_toolsets.${platform}`);
  });
  return [...platforms, lists(get('agent.disabled_toolsets'), SERVER_NAME) && denies('agent.disabled_toolsets')];
};

/** The files in which a client may keep us out. A project's own settings are not among them. */
function checksOf(client: Client, place: UserPlace): [file: string | undefined, Check][] {
  const main = client.file(place);
  const beside = (name: string): string => path.join(path.dirname(main), name);
  const managed = (name: string, linux: string, mac: string, windows: string): string | undefined => {
    const folder = process.platform === 'win32' ? windows : process.platform === 'darwin' ? mac : linux;
    return place.systemRoot && path.join(place.systemRoot, folder, name);
  };
  const ofClaude = ['etc/claude-code', 'Library/Application Support/ClaudeCode', 'Program Files/ClaudeCode'] as const;
  const ofGemini = ['etc/gemini-cli', 'Library/Application Support/GeminiCli', 'ProgramData/gemini-cli'] as const;
  const ownEntry = switchedOff(`${client.key}.${SERVER_NAME}.enabled`);
  const checks: Record<string, ReturnType<typeof checksOf>> = {
    claude: [
      [main, claudeProjects],
      [client.hook?.file(place), claude],
      [managed('managed-settings.json', ...ofClaude), claude],
      [managed('managed-mcp.json', ...ofClaude), claudeManagedServers],
    ],
    codex: [
      [main, ownEntry],
      [main, codexHooks],
      [managed('requirements.toml', 'etc/codex', 'etc/codex', 'ProgramData/OpenAI/Codex'), codexRequirements],
    ],
    gemini: [
      [main, gemini],
      [beside('mcp-server-enablement.json'), switchedOff(`${SERVER_NAME}.enabled`)],
      [managed('settings.json', ...ofGemini), gemini],
    ],
    opencode: (client.allFiles?.(place) ?? []).flatMap((file): [string, Check][] => [
      [file, ownEntry],
      [file, opencode],
    ]),
    copilot: [
      [beside('settings.json'), copilot],
      [beside('config.json'), copilot],
    ],
    cursor: [[beside('cli-config.json'), cursor]],
    hermes: [
      [main, ownEntry],
      [main, hermes],
    ],
  };
  return checks[client.id] ?? [];
}

/** A sentence for each setting that will keep the server or the hook out. Such settings are never changed. */
export async function obstaclesIn(client: Client, place: UserPlace, ours: Registration): Promise<string[]> {
  const found = checksOf(client, place).map(async ([file, check]) => {
    if (!file || !existsSync(file)) return [];
    const settings = await SettingsFile.read(file).catch(() => undefined);
    if (!settings) return [`${file} cannot be read, so it is not known whether it lets ${SERVER_NAME} in.`];
    const causes = check((key) => settings.get(key.split('.')), ours);
    return causes.flatMap((cause) => (cause ? `${cause} in ${file}.` : []));
  });
  return (await Promise.all(found)).flat();
}
