/** Version ranges as npm, Composer, Cargo, pip, Bundler and Mix write them. `semver` reads only npm's. */
import type { Requirement } from './requirements';

export const numbersOf = (version: string): number[] => (/\d+(\.\d+)*/.exec(version)?.[0].split('.') ?? []).map(Number);

/** Compares only as many numbers as both have, so 18 equals 18.2. */
export const compareVersions = (a: number[], b: number[]): number =>
  a.map((number, at) => number - (b[at] ?? number)).find(Boolean) ?? 0;

/** Whether some release of `version`, such as any 18.x for 18, meets it. Undefined if it names no version. */
export function allowsVersion({ version: range, meaning }: Requirement, version: number[]): boolean | undefined {
  if (!/^[\s^~>=v]*\d/.test(range)) return undefined;
  return range.split(/\|+| or /).some((part) => {
    const least = numbersOf(part);
    if (compareVersions(version, least) < 0) return false;
    const sign = /[\^~>=]*/.exec(part.trim())?.[0] ?? '';
    if (meaning === 'least' || part.includes(' - ')) return true;
    if (sign.startsWith('>')) {
      const limit = numbersOf(/<(?!=) ?[\d.]+/.exec(part)?.[0] ?? '');
      return limit.length === 0 || compareVersions([...version, 0, 0], limit) < 0;
    }
    const fixed =
      sign === '^' ? least.findIndex(Boolean) + 1 : sign.startsWith('~') ? Math.max(1, least.length - 1) : least.length;
    return compareVersions(version, least.slice(0, fixed)) === 0;
  });
}
