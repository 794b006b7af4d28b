import { compareText } from '../../base/text';
import { isCheckout } from '../../workspace/checkouts';
import type { Gate } from '../../workspace/gate';
import { childOf, directoriesBetween, foldName, isInside, parentOf } from '../../workspace/paths';
import { walkFiles } from '../../workspace/walk';
import type { RuleFormat } from '../assistants/assistant';
import { RULE_FORMATS } from './formats';

/** A file that its name makes a context file. */
export interface Candidate {
  file: string;
  format: RuleFormat;
  /** The directory that it governs. */
  directory: string;
  /** Its path in the format's folder, where that is one. */
  inFolder?: string;
}

export interface InPlay {
  /** The real paths of the files that may bring rules. */
  files: string[];
  directories: string[];
  /** No file in the workspace folder is in play, so the folder stands in for one. */
  isFolderAlone: boolean;
}

export async function placesInPlay(gate: Gate, folder: string, filesInPlay: string[]): Promise<InPlay> {
  const files: string[] = [];
  const directories = new Set<string>();
  for (const path of filesInPlay) {
    const verdict = await gate.judge(path);
    if (verdict.state !== 'allowed' && verdict.state !== 'missing') continue;
    const file = verdict.state === 'allowed' ? verdict.realPath : path;
    if (!gate.rootOf(file)) continue;
    if (file !== folder) files.push(file);
    const directory = verdict.state === 'allowed' && verdict.kind === 'directory' ? file : parentOf(file);
    if (directory) directories.add(directory);
  }
  const isFolderAlone = ![...directories].some((directory) => isInside(folder, directory));
  if (isFolderAlone) directories.add(folder);
  return { files, directories: [...directories], isFolderAlone };
}

/** Each directory from its root down to one of `targets`, farthest first. */
export async function directoriesAbove(gate: Gate, folder: string, targets: string[]): Promise<string[]> {
  const depths = new Map<string, number>();
  for (const target of targets) {
    const root = isInside(gate.root, target) ? gate.root : (gate.rootOf(target) ?? gate.root);
    const exclusions = gate.exclusionsOf(root);
    // A gitignored folder's rules load if it is the workspace folder.
    const isInIgnoredFolder = isInside(folder, target) && (await exclusions.isGitignored(folder, true));
    let ignoring = exclusions;
    for (const [depth, directory] of directoriesBetween(root, target, gate.workspace.ignoresCase).entries()) {
      const isOpened = isInside(directory, folder);
      if (directory.endsWith('/node_modules') && !isOpened) break;
      // A clone has rules of its own, whatever the repository around it ignores.
      if (depth > 0 && (await isCheckout(gate.workspace, directory))) ignoring = gate.exclusionsOf(directory);
      if (isOpened || isInIgnoredFolder || !(await ignoring.isGitignored(directory, true)))
        depths.set(directory, depth);
    }
  }
  return [...depths]
    .sort(([a, depthA], [b, depthB]) => depthA - depthB || compareText(a, b))
    .map(([directory]) => directory);
}

/** The context files that govern one directory, in loading order. */
export async function candidatesIn(gate: Gate, directory: string, formats = RULE_FORMATS): Promise<Candidate[]> {
  const present = (await gate.workspace.readDirectory(directory)).map(({ name }) => foldName(name));
  const candidates: Candidate[] = [];
  for (const format of formats) {
    const names = foldName(format.path).split('/');
    if (!present.some((name) => fits(name, names[0] ?? '')) || !(await countsIn(gate, directory, format))) continue;
    for (const found of await follow(gate, directory, names, format)) candidates.push({ ...found, format, directory });
  }
  return candidates;
}

const fits = (name: string, pattern: string) =>
  pattern.endsWith('*') ? name.startsWith(pattern.slice(0, -1)) : name === pattern;

async function countsIn(gate: Gate, directory: string, { only }: RuleFormat): Promise<boolean> {
  const root = gate.rootOf(directory) ?? gate.root;
  if (only === 'atRoot') return directory === root;
  return !only || (await gate.workspace.stat(childOf(root, only.beside))) !== undefined;
}

type Found = Pick<Candidate, 'file' | 'inFolder'>;

/** The format's files at `names` below `path`. One that the gate refuses is returned too, to show with its reason. */
export async function follow(gate: Gate, path: string, names: string[], format: RuleFormat): Promise<Found[]> {
  const verdict = await gate.judge(path);
  if (verdict.state !== 'allowed') return names.length === 0 || verdict.state === 'untrusted' ? [{ file: path }] : [];
  const isDirectory = verdict.kind === 'directory';
  const [name, ...rest] = names;
  if (name === undefined) {
    if (!format.files) return isDirectory ? [] : [{ file: path }];
    return isDirectory ? filesInFolder(gate, path, verdict.realPath, format) : [];
  }
  const entries = isDirectory ? await gate.workspace.readDirectory(verdict.realPath) : [];
  const spellings = entries.map((entry) => entry.name).filter((spelling) => fits(foldName(spelling), name));
  const found = await Promise.all(
    spellings.sort(compareText).map((spelling) => follow(gate, childOf(path, spelling), rest, format)),
  );
  return found.flat();
}

async function filesInFolder(gate: Gate, folder: string, realFolder: string, { files, depth }: RuleFormat) {
  const found: Found[] = [];
  for (const inFolder of await walkFiles(gate, realFolder, { depth })) {
    const file = childOf(folder, inFolder);
    // An unapproved link may lead to a whole folder of rules.
    if (files?.test(inFolder) || (await gate.judge(file)).state === 'untrusted') found.push({ file, inFolder });
  }
  return found;
}
