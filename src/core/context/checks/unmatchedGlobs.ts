import { batchesOf } from '../../base/pauses';
import type { Gate } from '../../workspace/gate';
import { childOf, relativeInside } from '../../workspace/paths';
import { formatOf, scopeOf } from '../formats/formats';
import { stampIn } from '../includes/copyStamp';
import { forEachRule, type Check, type CheckedProject, type CheckedRule, type Finding } from './check';

const MAX_GLOBS = 100;

/** Scoping globs that match no file. */
export const unmatchedGlobs: Check = { code: 'rule.unmatched', severity: 'hint', run: forEachRule(findingsOf) };

async function findingsOf({ gate, files }: CheckedProject, rule: CheckedRule): Promise<Finding[]> {
  const found = formatOf(rule.document.file);
  const scope = found && scopeOf(found.format, rule.document.header);
  // A copy's globs are mended in its original.
  if (!found || scope?.applies !== 'matching' || stampIn(rule.document.stored)?.original) return [];
  const all = await files.list();
  const below = (file: string) => relativeInside(found.directory, childOf(gate.root, file)) ?? [];
  const paths = found.directory === gate.root ? all : all.flatMap(below);
  const globs = scope.globs.filter((glob) => !glob.startsWith('!')).slice(0, MAX_GLOBS);
  const matching = new Set<string>();
  for (const glob of globs)
    if (await hasMatch(paths, scope.syntax([glob], gate.workspace))) matching.add(withoutExtension(glob));
  const problems: Finding[] = [];
  for (const glob of globs) {
    if (matching.has(withoutExtension(glob)) || (await isForUnlistedFiles(gate, found.directory, glob))) continue;
    const message = `${glob} matches no file, so it never brings this rule in. Correct the glob, or remove it.`;
    problems.push({ message, ...rule.place, line: 1, ...rule.document.header.placeOf(glob) });
  }
  return problems;
}

/** `*.jsx` beside a `*.ts` that matches is foresight, and no rot. */
const withoutExtension = (glob: string) => glob.replace(/\*\.(\w+|\{[\w, ]+\})$/, '*.');

async function hasMatch(paths: string[], matches: (path: string) => boolean): Promise<boolean> {
  for await (const batch of batchesOf(paths)) if (batch.some(matches)) return true;
  return false;
}

/** Ignored and forbidden files are in no listing, so the glob is tried as a name. */
async function isForUnlistedFiles(gate: Gate, directory: string, glob: string): Promise<boolean> {
  for (const filler of ['', 'x']) {
    const path = childOf(directory, glob.replace(/^\.?\/|\*\*\//g, '').replace(/\*+/g, filler));
    if ((await gate.forbids(path)) || (await gate.exclusionsOf(gate.root).isNoise(path, false))) return true;
  }
  return false;
}
