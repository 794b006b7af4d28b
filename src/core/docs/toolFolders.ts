import { isAbsolute } from 'pathe';
import type { Gate } from '../workspace/gate';
import { toCorePath } from '../workspace/paths';
import { resolveWrittenPath } from '../workspace/writtenPath';
import { textAt } from './installed';

/** Where package managers keep things outside a project. Restricted Mode looks at none of it. */

/** A folder that a variable or a setting of the user's names. Empty if it names none. */
export function folderIn({ workspace, policy }: Gate, written: unknown): string[] {
  if (policy.restricted || typeof written !== 'string' || !written) return [];
  if (isAbsolute(written)) return [toCorePath(written)];
  const path = /^[~$%]/.test(written) && resolveWrittenPath(workspace, workspace.home, written);
  return path ? [path] : [];
}

export const folderInVariable = (gate: Gate, name: string): string[] => folderIn(gate, gate.workspace.variable(name));

const SYSTEM_FOLDERS = {
  cache: { xdg: 'XDG_CACHE_HOME', linux: '~/.cache', mac: '~/Library/Caches', windows: 'LOCALAPPDATA' },
  data: {
    xdg: 'XDG_DATA_HOME',
    linux: '~/.local/share',
    mac: '~/Library/Application Support',
    windows: 'LOCALAPPDATA',
  },
  config: { xdg: 'XDG_CONFIG_HOME', linux: '~/.config', mac: '~/Library/Application Support', windows: 'APPDATA' },
};

/** A tool's folder on each system. Those of the other systems do not exist. */
export function toolFolders(gate: Gate, kind: keyof typeof SYSTEM_FOLDERS, tool: string): string[] {
  const { xdg, linux, mac, windows } = SYSTEM_FOLDERS[kind];
  return [gate.workspace.variable(xdg) || linux, mac, gate.workspace.variable(windows)]
    .flatMap((written) => folderIn(gate, written))
    .map((folder) => `${folder}/${tool}`);
}

/** The first of a tool's settings files that exists. It only tells where to look, and none of its text is sent. */
export async function userSettings(gate: Gate, paths: string[]): Promise<string> {
  for (const path of paths) {
    const file = await gate.workspace.stat(path);
    if (file) return textAt(gate.with({ approved: [file.realPath] }), file.realPath);
  }
  return '';
}
