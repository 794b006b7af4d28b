import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const isWindows = process.platform === 'win32';

const localAppData = (home: string, env: NodeJS.ProcessEnv) => env.LOCALAPPDATA ?? path.join(home, 'AppData', 'Local');

/** Our folder in `chosen`, an XDG variable's value, or else in the system's usual place. */
function ownFolder(chosen: string | undefined, inHome: string, home: string, env: NodeJS.ProcessEnv): string {
  const usual = isWindows ? localAppData(home, env) : path.join(home, inHome);
  return path.join(chosen && path.isAbsolute(chosen) ? chosen : usual, 'hermes-context');
}

/** For what must outlast a cache and an update of the extension. */
export const dataFolder = (home = os.homedir(), env = process.env): string =>
  ownFolder(env.XDG_DATA_HOME, '.local/share', home, env);

export const cacheFolder = (home = os.homedir(), env = process.env): string =>
  ownFolder(env.XDG_CACHE_HOME, process.platform === 'darwin' ? 'Library/Caches' : '.cache', home, env);

/** Hermes Agent's home folder: that of the profile chosen with `hermes profile use`, unless `HERMES_HOME` names a profile. */
export function hermesHome(home = os.homedir(), env = process.env): string {
  const root =
    env.HERMES_HOME || (isWindows ? path.join(localAppData(home, env), 'hermes') : path.join(home, '.hermes'));
  try {
    const profile = fs.readFileSync(path.join(root, 'active_profile'), 'utf8').trim().toLowerCase();
    const folder = path.join(root, 'profiles', profile);
    return /^(?!default$)[\w-]+$/.test(profile) && fs.existsSync(folder) ? folder : root;
  } catch {
    return root;
  }
}
