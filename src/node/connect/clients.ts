import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { ASSISTANTS } from '../../core/context/assistants/table';
import { hermesHome } from '../dataFolder';

export const SERVER_NAME = 'hermes-context';

/** Whose settings are meant. */
export interface UserPlace {
  home: string;
  env: NodeJS.ProcessEnv;
  /** The root under which an administrator's settings are looked for. Without it they are not. */
  systemRoot?: string;
}

export const ownPlace = (): UserPlace => ({
  home: os.homedir(),
  env: process.env,
  systemRoot: path.parse(os.homedir()).root,
});

export interface Hook {
  file(place: UserPlace): string;
  /** Of the list of hooks that run as a session starts. */
  keys: string[];
  /** What the file needs beside that list. */
  version?: number;
  entry(commandLine: string): object;
  output(text: string): object;
  /** Names the project, where the hook does not start in it. */
  folderVariable?: string;
}

/** An assistant that can be connected. No entry grants the server the client's trust. */
export interface Client {
  /** As in the table of assistants. */
  id: string;
  name: string;
  file(place: UserPlace): string;
  /** Every file that it reads servers from, if there is more than one. */
  allFiles?(place: UserPlace): string[];
  /** Of the map of servers. */
  key: string;
  entry(command: string, args: string[]): Record<string, unknown>;
  hook?: Hook;
  /** What the user must still do. */
  afterHook?: string;
}

const within =
  (variable: string, usual: string, name: string) =>
  ({ home, env }: UserPlace) =>
    path.join(env[variable] || path.join(home, usual), name);

const nestedHook = (file: Hook['file']): Hook => ({
  file,
  keys: ['hooks', 'SessionStart'],
  entry: (command) => ({ hooks: [{ type: 'command', command }] }),
  output: (additionalContext) => ({ hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext } }),
});

const geminiSettings = within('GEMINI_CLI_HOME', '', '.gemini/settings.json');
const opencodeSettings = within('XDG_CONFIG_HOME', '.config', 'opencode/opencode.json');

/** Where each assistant keeps its servers and hooks, by its id. */
const SETTINGS: Record<string, Omit<Client, 'id' | 'name'>> = {
  claude: {
    file: within('CLAUDE_CONFIG_DIR', '', '.claude.json'),
    key: 'mcpServers',
    // Or its model would get the tools' names alone.
    entry: (command, args) => ({ type: 'stdio', command, args, alwaysLoad: true }),
    hook: nestedHook(within('CLAUDE_CONFIG_DIR', '.claude', 'settings.json')),
  },
  codex: {
    file: within('CODEX_HOME', '.codex', 'config.toml'),
    key: 'mcp_servers',
    // Or its first request would not wait for the tools.
    entry: (command, args) => ({ command, args, required: true }),
    hook: nestedHook(within('CODEX_HOME', '.codex', 'hooks.json')),
    afterHook: 'Codex runs a hook only once you have approved it there.',
  },
  gemini: {
    file: geminiSettings,
    key: 'mcpServers',
    entry: (command, args) => ({ command, args }),
    hook: nestedHook(geminiSettings),
  },
  opencode: {
    file(place) {
      const file = opencodeSettings(place);
      return fs.existsSync(`${file}c`) && !fs.existsSync(file) ? `${file}c` : file;
    },
    allFiles: (place) => [opencodeSettings(place), `${opencodeSettings(place)}c`],
    key: 'mcp',
    entry: (command, args) => ({ type: 'local', command: [command, ...args] }),
  },
  copilot: {
    file: within('COPILOT_HOME', '.copilot', 'mcp-config.json'),
    key: 'mcpServers',
    entry: (command, args) => ({ type: 'local', command, args, tools: ['*'] }),
    hook: {
      file: within('COPILOT_HOME', '.copilot', `hooks/${SERVER_NAME}.json`),
      keys: ['hooks', 'sessionStart'],
      version: 1,
      entry: (line) => ({ type: 'command', [process.platform === 'win32' ? 'powershell' : 'bash']: line }),
      output: (additionalContext) => ({ additionalContext }),
    },
  },
  cursor: {
    file: ({ home }) => path.join(home, '.cursor/mcp.json'),
    key: 'mcpServers',
    entry: (command, args) => ({ type: 'stdio', command, args }),
    hook: {
      file: ({ home }) => path.join(home, '.cursor/hooks.json'),
      keys: ['hooks', 'sessionStart'],
      version: 1,
      entry: (command) => ({ command }),
      output: (text) => ({ additional_context: text }),
      folderVariable: 'CURSOR_PROJECT_DIR',
    },
  },
  hermes: {
    file: ({ home, env }) => path.join(hermesHome(home, env), 'config.yaml'),
    key: 'mcp_servers',
    entry: (command, args) => ({ command, args }),
  },
};

export const CLIENTS: Client[] = ASSISTANTS.flatMap(({ id, name }) =>
  SETTINGS[id] ? { id, name, ...SETTINGS[id] } : [],
);
