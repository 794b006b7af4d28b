import { dirname } from 'pathe';
import type { Gate } from '../../workspace/gate';
import { childOf, isInside, toCorePath } from '../../workspace/paths';
import type { Start } from './assistant';
import { FileFinder } from './fileFinder';
import { parseSettings, Settings } from './settings';

/** Gemini CLI answers in a folder that it does not trust, but reads none of its files, and does not say so. */
export async function geminiTrusts(gate: Gate, { folder, startedAt }: Start): Promise<boolean> {
  const { workspace } = gate;
  const finder = new FileFinder(gate);
  const chosen = workspace.variable('GEMINI_CLI_TRUST_WORKSPACE');
  if (chosen === 'false' || workspace.variable('GEMINI_RESTRICTED_MODE') === 'true') return false;
  if (chosen === 'true') return true;

  async function valuesOf(name: string): Promise<object> {
    const file = childOf(toCorePath(workspace.variable('GEMINI_CLI_HOME') || workspace.home), `.gemini/${name}`);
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
