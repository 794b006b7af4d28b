import { globMatcher } from '../../workspace/globs';

export const SERVER_NAME = 'hermes-context';
/** Stands for all our tools, where a setting has patterns of tools' names. */
export const SAMPLE_TOOL = 'project_rules';

/** How `connect` adds us to an assistant. Paths are in the home folder. No entry marks the server as trusted. */
export interface Connection {
  /** The files that it reads servers from. The first that exists gets ours, or else the first. */
  files: string[];
  /** The key of the map of servers. */
  key: string;
  entry(command: string, args: string[]): Record<string, unknown>;
  hook?: SessionHook;
  /** What the user must still do once the hook is added. */
  afterHook?: string;
  /** The files whose settings may keep us out. An administrator's file has a path for each system. */
  obstacles: [file: string | Record<'linux' | 'darwin' | 'win32', string>, ObstacleCheck][];
}

export interface SessionHook {
  file: string;
  /** The keys that lead to the list of hooks that run as a session starts. */
  keys: string[];
  /** The value of `version` that the file needs beside that list. */
  version?: number;
  entry(commandLine: string, isWindows: boolean): object;
  output(text: string): object;
  /** The variable that names the project, where the hook does not start in it. */
  folderVariable?: string;
}

/** Returns the start of a sentence for each setting in one file that keeps us out, and false for the others. */
export type ObstacleCheck = (
  get: (dottedKey: string) => unknown,
  ours: { commandLine: string[]; withHook?: boolean },
) => (string | false | undefined)[];

export const nestedHook = (file: string): SessionHook => ({
  file,
  keys: ['hooks', 'SessionStart'],
  entry: (command) => ({ hooks: [{ type: 'command', command }] }),
  output: (additionalContext) => ({ hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext } }),
});

export const itemsIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const entriesIn = (value: unknown): [string, unknown][] =>
  typeof value === 'object' ? Object.entries(value ?? {}) : [];
export const listsUs = (list: unknown): boolean => itemsIn(list).includes(SERVER_NAME);
export const patternCovers = (pattern: unknown, name: string): boolean =>
  typeof pattern === 'string' && globMatcher(pattern, false)(name);

export const omits = (key: string): string => `${key} allows only the servers that it lists. Add ${SERVER_NAME} to it`;
export const denies = (key: string): string => `${key} shuts out ${SERVER_NAME}. Change that`;
export const stopsHook = (key: string): string => `${key} keeps the hook from running. Change that`;

export const deniesIfFalse =
  (key: string): ObstacleCheck =>
  (get) => [get(key) === false && denies(key)];
