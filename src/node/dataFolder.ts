import os from 'node:os';
import path from 'node:path';

const isWindows = process.platform === 'win32';

const localAppData = (home: string, env: NodeJS.ProcessEnv) => env.LOCALAPPDATA ?? path.join(home, 'AppData', 'Local');

/** For what must outlast a cache and an update of the extension. */
export function dataFolder(home = os.homedir(), env = process.env): string {
  const { XDG_DATA_HOME } = env;
  const usual = isWindows ? localAppData(home, env) : path.join(home, '.local/share');
  return path.join(XDG_DATA_HOME && path.isAbsolute(XDG_DATA_HOME) ? XDG_DATA_HOME : usual, 'hermes-context');
}

/** Hermes Agent's own. */
export function hermesHome(home = os.homedir(), env = process.env): string {
  return env.HERMES_HOME || (isWindows ? path.join(localAppData(home, env), 'hermes') : path.join(home, '.hermes'));
}
