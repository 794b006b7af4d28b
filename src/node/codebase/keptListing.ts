import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { remember } from '../../core/base/memoize';
import type { Problem } from '../../core/base/problems';
import { listProject } from '../../core/codebase/projectListing';
import { gitFoldersOf } from '../../core/workspace/checkouts';
import { isDependencyFolder } from '../../core/workspace/dependencies';
import { foldersHolding } from '../../core/workspace/gaps';
import { Gate } from '../../core/workspace/gate';
import { holdsNothingOwn } from '../../core/workspace/listing';
import { childOf, isInside, relativeInside, resolveFrom } from '../../core/workspace/paths';
import type { DirectoryEntry, Workspace } from '../../core/workspace/workspace';
import { folderMarkAt, markAt, settledMarkAt, UNSETTLED, type Mark } from './marks';

/**
 * A project's listing, with all that it was worked out from. Git takes several times longer to list the files than
 * these take to check, and a check cannot miss a change as a watcher can.
 */
export interface KeptListing {
  paths: string[];
  problems: Problem[];
  /** The policy and the home folder. Empty if the listing must not be used again. */
  basis: string;
  /** Each folder in which a file to list may appear, relative to the root, with a digest of its entries' names. */
  folders: [path: string, mark: Mark, names: string][];
  /** Ignore files and links, by absolute path. */
  rules: [path: string, mark: Mark][];
  /** Git's own files that tell it what to list. */
  gitRules: [path: string, mark: Mark][];
}

const IGNORE_FILE = /(^|\/)\.\w+ignore$/i;

const basisOf = ({ policy, workspace }: Gate) => JSON.stringify([policy, workspace.home, workspace.hermesHome]);

function digestOfNames(entries: DirectoryEntry[]): string {
  const names = entries.map(({ name, kind }) => `${name}/${kind}/`).sort();
  return createHash('sha1').update(names.join('')).digest('base64').slice(0, 12);
}

/** Whether a new listing would be the same. */
export async function stillHolds({ basis, folders, rules, gitRules }: KeptListing, gate: Gate): Promise<boolean> {
  if (basis !== basisOf(gate) || [...gitRules, ...rules].some(([path, mark]) => markAt(path) !== mark)) return false;
  for (const folder of folders.filter(([path, mark]) => markAt(childOf(gate.root, path)) !== mark)) {
    // Many programs save by replacing the file, which changes the folder and needs no new listing.
    const path = childOf(gate.root, folder[0]);
    const mark = folderMarkAt(path);
    if (digestOfNames(await gate.workspace.readDirectory(path)) !== folder[2]) return false;
    folder[1] = mark;
  }
  return true;
}

/** Whether the gate judges a file that both list in the same way. */
export const judgeAlike = (a: KeptListing, b: KeptListing): boolean =>
  a.basis !== '' &&
  a.basis === b.basis &&
  a.rules.every(([, mark]) => mark !== UNSETTLED) &&
  isDeepStrictEqual(a.rules, b.rules);

/** The gate that it returns has learnt where the ignore files are, and so judges the listed files quickly. */
export async function listAndKeep(given: Gate, signal?: AbortSignal): Promise<{ listing: KeptListing; gate: Gate }> {
  const since = Date.now();
  const seen = observed(given);
  const { gate } = seen;
  const { root, workspace } = gate;
  const [{ paths, problems, absent }, gitRules] = await Promise.all([
    listProject(gate, signal),
    gitRulesAt(gate, root),
  ]);
  const rules: string[] = [];
  const holding = foldersHolding([...paths, ...absent]);
  const folders = new Map<string, KeptListing['folders'][number]>();

  const note = async (folder: string) => {
    const mark = folderMarkAt(childOf(root, folder), since);
    const entries = await workspace.readDirectory(folder ? childOf(root, folder) : root);
    // Git may have seen other entries than these.
    folders.set(folder, [folder, mark, mark === UNSETTLED ? '' : digestOfNames(entries)]);
    return entries;
  };
  /** Enters empty folders too. `top` is the nearest repository, whose ignore files count. */
  const visit = async (folder: string, top: string): Promise<void> => {
    const absolute = folder ? childOf(root, folder) : root;
    const entries = await note(folder);
    if (!holding.has(folder) && (await holdsNothingOwn(gate, absolute))) return;
    if (folder && entries.some(({ name }) => name === '.git'))
      gitRules.push(...(await gitRulesAt(gate, (top = absolute))));
    for (const { name, kind } of entries) {
      if (kind === 'link' || IGNORE_FILE.test(name)) rules.push(childOf(absolute, name));
      if (kind !== 'directory') continue;
      const below = folder ? `${folder}/${name}` : name;
      if (holding.has(below) || (await mayGetFiles(gate, top, absolute, name))) await visit(below, top);
    }
  };
  await visit('', root);
  for (const folder of [...seen.triedAsClones]) if (!folders.has(folder)) await note(folder);
  const marked = (files: string[]): KeptListing['rules'] =>
    [...new Set(files)].sort().map((path) => [path, settledMarkAt(path, since)]);
  const listing = {
    paths,
    problems,
    basis: seen.gitFailed ? '' : basisOf(gate),
    folders: [...folders.values()],
    rules: marked([...rules, ...seen.outsideRules]),
    gitRules: marked(gitRules),
  };
  return { listing, gate };
}

async function mayGetFiles(gate: Gate, top: string, parent: string, name: string): Promise<boolean> {
  const folder = childOf(parent, name);
  if (isDependencyFolder(name) || (await gate.forbids(folder, true))) return false;
  return !(await gate.exclusionsOf(top).isNoise(folder, true));
}

/** The files that tell git what to list in the checkout at `top`. */
async function gitRulesAt({ workspace }: Gate, top: string): Promise<string[]> {
  const { own, shared } = await gitFoldersOf(workspace, top);
  const personal = childOf(workspace.variable('XDG_CONFIG_HOME') || childOf(workspace.home, '.config'), 'git');
  const [named, settings] = await Promise.all([
    workspace.git?.(top, ['config', '--path', '--get', 'core.excludesFile']),
    workspace.git?.(top, ['config', '--list', '--show-origin', '--name-only', '-z']),
  ]);
  const origins = new Set(settings?.output.split('\0').filter((field) => field.startsWith('file:')));
  return [
    // Included files, and those of the system.
    ...[...origins].map((origin) => resolveFrom(top, origin.slice('file:'.length))),
    ...['HEAD', 'index', 'config.worktree'].map((name) => childOf(own, name)),
    ...['config', 'info/exclude'].map((name) => childOf(shared, name)),
    childOf(workspace.home, '.gitconfig'),
    childOf(personal, 'config'),
    named?.ok ? resolveFrom(top, named.output.trimEnd()) : childOf(personal, 'ignore'),
  ];
}

/** A gate to the same files that reads each folder once, and notes what a listing looks at beyond them. */
function observed({ workspace: disk, policy, root }: Gate) {
  const { git } = disk;
  const entries = new Map<string, Promise<DirectoryEntry[]>>();
  const workspace: Workspace = {
    ...disk,
    readDirectory: (folder) => remember(entries, folder, () => disk.readDirectory(folder)),
    async stat(path) {
      const info = await disk.stat(path);
      const isGit = path.endsWith('/.git');
      if (!isInside(root, path) && (isGit ? !info : IGNORE_FILE.test(path))) seen.outsideRules.add(path);
      const folder = isGit && relativeInside(root, path.slice(0, -'/.git'.length));
      if (folder) seen.triedAsClones.add(folder);
      return info;
    },
    git:
      git &&
      (async (...args) => {
        const result = await git(...args);
        // It timed out or could not start, and may work another time.
        seen.gitFailed ||= !result.ok && result.status === undefined;
        return result;
      }),
  };
  const seen = {
    gate: new Gate(workspace, policy),
    outsideRules: new Set<string>(),
    triedAsClones: new Set<string>(),
    gitFailed: false,
  };
  return seen;
}
