/** How we can know that a path is false. Paths are relative to the project's root unless they are called absolute. */
import { basename, dirname, extname, join } from 'pathe';
import type { Gate } from '../../workspace/gate';
import { childOf, isInside } from '../../workspace/paths';
import type { CheckedProject } from '../checks/check';
import { whenText } from '../checks/history';
import type { PathTails } from '../checks/pathTails';
import type { Refutation } from './claim';
import { twinAmong } from './twins';

const MOST_PARENTS = 20;

export const folderOf = (path: string): string => (path.includes('/') ? dirname(path) : '');

/** Build output comes and goes, so what git ignores is never gone. Nor is what we may not or cannot look at. */
export async function areAllGone({ gate, files }: CheckedProject, absolutePaths: string[]): Promise<boolean> {
  const exclusions = gate.exclusionsOf(gate.root);
  const submodules = await files.once(emptySubmodules);
  for (const path of absolutePaths) {
    if (!isInside(gate.root, path) || (await gate.judge(path)).state !== 'missing') return false;
    if (submodules.some((folder) => isInside(folder, path))) return false;
    // `.claude/*` ignores what the folder holds, and not the folder.
    if (await exclusions.isGitignored(childOf(path, '-'), false)) return false;
  }
  return true;
}

/** Those that are not checked out, as absolute paths. */
export async function emptySubmodules({ workspace, root }: Gate): Promise<string[]> {
  if (!(await workspace.stat(childOf(root, '.gitmodules')))) return [];
  const { output = '' } = (await workspace.git?.(root, ['ls-files', '-z', '--stage'])) ?? {};
  const folders = Array.from(output.matchAll(/(?<=^|\0)160000 \S+ 0\t([^\0]+)/g), ([, path = '']) =>
    childOf(root, path),
  );
  const checkouts = await Promise.all(folders.map((folder) => workspace.stat(childOf(folder, '.git'))));
  return folders.filter((_, at) => !checkouts[at]);
}

/** Git once tracked `former`, which the rule writes as `written`. `spell` gives a new path as the rule would write it. */
export async function removalEvidence(
  { files }: CheckedProject,
  written: string,
  former: string,
  spell: (path: string) => string | undefined,
): Promise<Refutation> {
  const [history, present] = await Promise.all([files.history(), files.tails()]);
  const { commit, renamed } = (await history?.fateOf(former, (path) => present.has(path))) ?? {};
  if (renamed && !written.includes('*')) {
    const text = spell(renamed);
    const [from, to] = withoutSharedEnd(former, renamed);
    const when = whenText(commit);
    return {
      evidence: `\`${written}\` was moved to \`${renamed}\` ${when}.`,
      replacement: text ? { text, isCertain: true } : undefined,
      cause: text && from && to && !present.has(from) ? `\`${from}\` was moved to \`${to}\` ${when}.` : undefined,
    };
  }
  const twin = twinOfPath(present, former, 2);
  const text = twin && spell(twin);
  const evidence = `\`${written}\` was removed ${whenText(commit)}.${twin ? ` The nearest path is \`${twin}\`.` : ''}`;
  return { evidence, replacement: text ? { text } : undefined };
}

/** The outermost folder that moved, with its last name, as in `a/b` and `c/b` for `a/b/x` and `c/b/x`. */
function withoutSharedEnd(former: string, renamed: string): [string, string] {
  const [from, to] = [former.split('/'), renamed.split('/')];
  const isInserted = (short: string[], long: string[]) => short.slice(0, -1).every((name, at) => name === long[at]);
  while (from.length > 1 && to.length > 1 && from.at(-1) === to.at(-1) && !isInserted(from, to)) {
    from.pop();
    to.pop();
  }
  return [from.join('/'), to.join('/')];
}

/** An existing path that a slip would turn into `path`: another spelling or extension, or a folder more or less. */
export function twinOfPath(present: PathTails, path: string, farthest = 1): string | undefined {
  if (path.includes('*')) return undefined;
  const [folder, name] = [folderOf(path), basename(path)];
  const extension = extname(name);
  const stemOf = (each: string): string => basename(each, extname(each));
  const folders = folder ? present.endingIn(folder).slice(0, MOST_PARENTS) : [''];
  for (const parent of folders) {
    const names = present.namesIn(parent);
    const alike = names.filter((other) => extname(other) === extension).map(stemOf);
    const spelled = twinAmong(stemOf(name), alike, farthest);
    const stems = names.filter((other) => other !== name && stemOf(other) === stemOf(name));
    const twin = spelled ? spelled + extension : stems.length === 1 ? stems[0] : undefined;
    if (twin) return join(parent, twin);
  }
  const names = path.split('/');
  const shifted = present
    .endingIn(name)
    .filter((other) => names.length > 2 && isOneFolderApart(names, other.split('/')));
  return shifted.length === 1 ? shifted[0] : undefined;
}

/** `written` may leave out the start of `real`. */
function isOneFolderApart(written: string[], real: string[]): boolean {
  const without = (names: string[]): string[] =>
    names.slice(1, -1).map((_, at) => `/${names.toSpliced(at + 1, 1).join('/')}`);
  return (
    without(real).some(
      (shorter) =>
        shorter === `/${written.join('/')}` || (written.length > 3 && shorter.endsWith(`/${written.join('/')}`)),
    ) || without(written).some((shorter) => `/${real.join('/')}`.endsWith(shorter))
  );
}

/** `real` as a rule would write it that writes `full` as `written`. */
export function spelledLike(written: string, full: string, real: string): string {
  const base = full.slice(0, Math.max(0, full.length - written.length));
  return real.startsWith(base) ? real.slice(base.length) : real;
}
