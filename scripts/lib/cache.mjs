import os from 'node:os';
import path from 'node:path';

function platformCache() {
  if (process.env.XDG_CACHE_HOME) return process.env.XDG_CACHE_HOME;
  if (process.platform === 'win32') return process.env.LOCALAPPDATA ?? path.join(os.homedir(), 'AppData', 'Local');
  return path.join(os.homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
}

/** Downloaded programs live here, shared by all of the user's clones. */
export const toolsFolder = path.resolve(
  process.env.HERMES_TOOLS || path.join(platformCache(), 'hermes-context', 'tools'),
);
