import type { TextLimit } from '../../base/textLimit';
import { globMatcher } from '../../workspace/globs';

export const SERVER_NAME = 'hermes-context';
/** Finds our hook among an assistant's command lines. */
export const HOOK_COMMAND = /hermes-context(\.cmd)?["']? hook /;
/** Stands for all our tools, where a setting has patterns of tools' names. */
export const SAMPLE_TOOL = 'project_rules';

/** How `connect` adds us to an assistant. Paths are in the home folder. No entry marks the server as trusted. */
export interface Connection {
  /** The files that it reads servers from. The first that exists gets ours, or else the first. */
  files: string[];
  /** The key of the map of servers. */
  key: string;
  entry(command: string, args: string[]): Record<string, unknown>;
  /** Its own folder for the user's skills, which gets ours. */
  skills: string;
  /** It cuts a longer result of a tool, or puts a preview in its place. */
  resultLimit?: TextLimit;
  hook?: SessionHook;
  /** What the user must still do once the hook is added. */
  afterHook?: string;
  /** The files whose settings may keep us out. An administrator's file has a path for each system. */
  obstacles: [file: string | Record<'linux' | 'darwin' | 'win32', string>, SettingTests][];
}

export interface SessionHook {
  file: string;
  /** The keys that lead to the list of hooks that run as a session starts. */
  keys: string[];
  /** The value of `version` that the file needs beside that list. */
  version?: number;
  entry(commandLine: string, isWindows: boolean): object;
  /** Settings that go beside our command line, unless the user has set them. */
  options?: Record<string, unknown>;
  /** Set if it runs hooks in Git Bash on Windows. */
  usesGitBash?: boolean;
  output(text: string): object;
  /** Set if it cuts a hook's text. `options` are those that stand beside our command line in `file`. */
  limit?(options: Record<string, unknown>): TextLimit | undefined;
  /** The variable that names the project, where the hook does not start in it. */
  folderVariable?: string;
}

/** How a setting keeps us out: by listing only others, by naming us, by switching hooks off, or by one item. */
export type Obstacle = 'omits' | 'denies' | 'stopsHook' | { deniedBy: string };

type SettingTest = (value: unknown, others: { commandLine: string[]; servers: string[] }) => Obstacle | false;

/** By the dotted key of a setting, where `*` stands for each key. A test runs only for a setting that is there. */
export type SettingTests = Record<string, SettingTest>;

export const nestedHook = (file: string): SessionHook => ({
  file,
  keys: ['hooks', 'SessionStart'],
  entry: (command) => ({ hooks: [{ type: 'command', command }] }),
  output: (additionalContext) => ({ hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext } }),
});

export const itemsIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const patternCovers = (pattern: unknown, name: string): boolean =>
  typeof pattern === 'string' && globMatcher(pattern, false)(name);

export const deniesIfFalse: SettingTest = (value) => value === false && 'denies';
export const deniesIfListed: SettingTest = (list) => itemsIn(list).includes(SERVER_NAME) && 'denies';
export const stopsHookIf =
  (flag: boolean): SettingTest =>
  (value) =>
    value === flag && 'stopsHook';
