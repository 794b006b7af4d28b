import { dirname, isAbsolute, join } from 'pathe';
import type { Gate, Refusal } from '../../workspace/gate';
import { globMatcher, isGlob } from '../../workspace/globs';
import { respelled } from '../../workspace/nearestName';
import { childOf, foldName } from '../../workspace/paths';
import { walkFiles } from '../../workspace/walk';
import { plainPath, resolveWrittenPath, startsWithVariable } from '../../workspace/writtenPath';

/** One file that a written path stands for. */
export interface Target {
  /** As written. A glob's match keeps the written folder. */
  written: string;
  /** Absolute. For an unset variable, the written path. */
  file: string;
  /** Set when the gate allows it. */
  realPath?: string;
  isDirectory?: boolean;
  refusal?: Refusal;
}

export interface Targets {
  targets: Target[];
  /** How many of a glob's matches are past the limit. */
  omitted: number;
}

export const MAX_GLOB_MATCHES = 200;

/** Resolves a path or glob from the first of `bases` where it exists. A glob never matches `self`. */
export async function resolveTargets(gate: Gate, bases: string[], written: string, self?: string): Promise<Targets> {
  let first: Target | undefined;
  for (const base of bases) {
    let target = await resolveOne(gate, base, written);
    if (target.refusal && isGlob(written)) {
      const matches = await resolveGlob(gate, base, written, self);
      if (Array.isArray(matches)) {
        return { targets: matches.slice(0, MAX_GLOB_MATCHES), omitted: Math.max(0, matches.length - MAX_GLOB_MATCHES) };
      }
      target = { ...target, refusal: matches };
    }
    if (target.refusal?.state !== 'missing') return { targets: [target], omitted: 0 };
    first ??= target;
  }
  return { targets: first ? [first] : [], omitted: 0 };
}

/** A path that `read_file` can open, and that never shows a variable's value. */
export function includeLabelOf(gate: Gate, { written, file, realPath }: Target, parentLabel = ''): string {
  if (startsWithVariable(written)) return written;
  if (startsWithVariable(parentLabel) && !isAbsolute(written) && !written.startsWith('~')) {
    const [variable, ...folders] = dirname(parentLabel).split('/');
    return `${variable}/${join(...folders, written)}`;
  }
  return gate.display(realPath ?? file);
}

async function resolveOne(gate: Gate, base: string, written: string): Promise<Target> {
  const file = resolveWrittenPath(gate.workspace, base, written);
  if (file !== undefined) {
    const target = await judged(gate, file, written);
    // Without a dot or a slash, `@License` is a word and not the file LICENSE.
    const mayRespell = target.refusal?.state === 'missing' && /[./\\]/.test(written);
    const other = mayRespell && (await respelled(gate, file, foldName));
    return other ? judged(gate, other, written) : target;
  }
  return { written, file: written, refusal: UNSET_VARIABLE };
}

async function judged(gate: Gate, file: string, written: string): Promise<Target> {
  const verdict = await gate.judge(file);
  if (verdict.state !== 'allowed') return { written, file, refusal: verdict };
  return { written, file, realPath: verdict.realPath, isDirectory: verdict.kind === 'directory' };
}

async function resolveGlob(gate: Gate, base: string, written: string, self?: string): Promise<Target[] | Refusal> {
  const names = plainPath(written).split('/');
  const patterns = names.splice(Math.max(0, names.findIndex(isGlob)));
  const writtenFolder = names.map((name) => `${name}/`).join('');
  const { realPath: folder, refusal } = await resolveOne(gate, base, writtenFolder || '.');
  if (!folder) return refusal ?? NO_MATCH;

  const glob = patterns.join('/');
  const matches = globMatcher(glob, gate.workspace.ignoresCase);
  const root = gate.rootOf(folder);
  const skipNoise = root !== undefined && !(await gate.exclusionsOf(root).isNoise(folder, true));
  const files = await walkFiles(gate, folder, { depth: glob.includes('**') ? undefined : patterns.length, skipNoise });
  const targets: Target[] = [];
  for (const relative of files.filter((file) => matches(file))) {
    const target = await judged(gate, childOf(folder, relative), writtenFolder + relative);
    // Even the name of a forbidden file stays out.
    if (target.refusal ? target.refusal.state !== 'forbidden' : target.realPath !== self) targets.push(target);
  }
  return targets.length > 0 ? targets : NO_MATCH;
}

const UNSET_VARIABLE: Refusal = {
  state: 'missing',
  reason: 'starts with a variable that is not set',
  remedy: 'Set it or write the path out',
};
const NO_MATCH: Refusal = { state: 'missing', reason: 'matches no file', remedy: 'Create one or correct the pattern' };
