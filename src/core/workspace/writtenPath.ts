import { isAbsolute, join } from 'pathe';
import { toCorePath } from './paths';
import type { Workspace } from './workspace';

const VARIABLE = /^\$(?:\{(\w+)\}|(\w+))(?=\/|$)/;

/** A path as someone wrote it: relative to `base`, absolute, `~/…` or `$VAR/…`. Undefined for an unset variable. */
export function resolveWrittenPath(workspace: Workspace, base: string, written: string): string | undefined {
  let path = written.replaceAll('\\', '/');
  const variable = VARIABLE.exec(path);
  if (variable) {
    const name = variable[1] ?? variable[2] ?? '';
    const value = workspace.variable(name) || { HOME: workspace.home, HERMES_HOME: workspace.hermesHome }[name];
    if (typeof value !== 'string') return undefined;
    path = value + path.slice(variable[0].length);
  }
  if (path === '~' || path.startsWith('~/')) path = workspace.home + path.slice(1);
  return toCorePath(isAbsolute(path) ? path : join(base, path));
}

export const startsWithVariable = (written: string): boolean => VARIABLE.test(written.replaceAll('\\', '/'));
