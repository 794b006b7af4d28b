import { batchesOf } from '../../base/pauses';
import { problem, type Problem } from '../../base/problems';
import type { Gate } from '../../workspace/gate';
import { scopeMatcher } from '../../workspace/globs';
import { childOf, relativeInside } from '../../workspace/paths';
import { formatOf, scopeOf } from '../formats/formats';
import { forEachRule, type RuleFile } from './ruleFile';

const MAX_GLOBS = 100;

/** Scoping globs that match no file. */
export const unmatchedGlobProblems = forEachRule(async ({ gate, files }, rule) => {
  const found = formatOf(rule.document.file);
  const scope = found && scopeOf(found.format, rule.document.header);
  if (!found || scope?.applies !== 'matching') return [];
  const options = { anchored: scope.anchored, ignoresCase: gate.workspace.ignoresCase };
  const all = await files.list();
  const below = (file: string) => relativeInside(found.directory, childOf(gate.root, file)) ?? [];
  const paths = found.directory === gate.root ? all : all.flatMap(below);
  const globs = scope.globs.filter((glob) => !glob.startsWith('!')).slice(0, MAX_GLOBS);
  const matching = new Set<string>();
  for (const glob of globs)
    if (await hasMatch(paths, scopeMatcher([glob], options))) matching.add(withoutExtension(glob));
  const problems: Problem[] = [];
  for (const glob of globs) {
    if (matching.has(withoutExtension(glob)) || (await isForUnlistedFiles(gate, found.directory, glob))) continue;
    const message = `${glob} matches no file, so it never brings this rule in. Correct the glob, or remove it.`;
    problems.push(problem('rule.unmatched', message, { ...rule.place, line: lineOf(rule, glob) }));
  }
  return problems;
});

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

/** Each format has a key of its own, so the header's text is searched. */
function lineOf({ document, writtenLines }: RuleFile, glob: string): number {
  const header = writtenLines.slice(0, document.bodyLine - 1);
  return header.findLastIndex((line) => !/^\s*(#|description:)/.test(line) && line.includes(glob)) + 1 || 1;
}
