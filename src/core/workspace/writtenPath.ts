import { resolveFrom } from './paths';
import type { Workspace } from './workspace';

const VARIABLE = /^(?:\$\{(?:env:)?(\w+)\}|\$(?:env:)?(\w+)|%(\w+)%)(?=\/|$)/i;
// A shell writes `\(auth\)` and `/\$id`, and Windows `\(auth)` and `\$id`.
const SEPARATOR = /\\(?![ &')\]]|[([][^/]{0,255}?\\[)\]]|(?<=\/\\)[$([])/g;

/** With `/` for each backslash that parts two names. Those that escape a character, as in a shell, stay. */
export const withSlashes = (written: string): string => written.replace(SEPARATOR, '/');

/** With `/` between its names, and no escapes. */
export const plainPath = (written: string): string => withSlashes(written).replaceAll('\\', '');

/**
 * A path as someone wrote it: relative to `base`, absolute, or from `~`, `$VAR` or `%VAR%`.
 * Undefined for an unset variable.
 */
export function resolveWrittenPath(workspace: Workspace, base: string, written: string): string | undefined {
  let path = plainPath(written);
  const variable = VARIABLE.exec(path);
  if (variable) {
    const value = valueOf(workspace, variable[1] ?? variable[2] ?? variable[3]?.toUpperCase() ?? '');
    if (value === undefined) return undefined;
    path = value + path.slice(variable[0].length);
  }
  if (path === '~' || path.startsWith('~/')) path = workspace.home + path.slice(1);
  return resolveFrom(base, path);
}

/** A team shares its rules between systems, so both names of the home directory work on each. */
function valueOf(workspace: Workspace, name: string): string | undefined {
  const { home, hermesHome } = workspace;
  const value = workspace.variable(name) || { HOME: home, USERPROFILE: home, HERMES_HOME: hermesHome }[name];
  return typeof value === 'string' ? value : undefined;
}

export const startsWithVariable = (written: string): boolean => VARIABLE.test(plainPath(written));
