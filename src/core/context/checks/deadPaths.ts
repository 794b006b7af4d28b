import { basename, dirname, join, relative } from 'pathe';
import { pauses } from '../../base/pauses';
import { problem, replacementFix } from '../../base/problems';
import { asTable, parseJsonTable } from '../../project/manifests';
import type { Gate } from '../../workspace/gate';
import { childOf, isInside } from '../../workspace/paths';
import { MAX_MENTIONS } from '../limits';
import {
  asLinkTarget,
  fileLinks,
  quotedGlobs,
  quotedPaths,
  unquotedPaths,
  type Link,
  type NamedPath,
} from '../formats/namedPaths';
import type { PathTails } from './pathTails';
import { forEachRule, type Check, type CheckedProject, type CheckedRule, type Finding } from './check';
import { isGivenAsExample, isSaidToBeGenerated, isSaidToBeGone, withoutSamples } from './wording';

const MAX_PARENTS = 50;
const HAS_EXTENSION = /[^/]\.[a-z]\w*$/i;

const problemsOfEach = forEachRule(problemsOf);

/** Paths that git once tracked and that are gone, and links that lead nowhere. */
export const deadPaths: Check = {
  code: 'rule.stale',
  theoryCode: 'theory.stale',
  severity: 'warning',
  async run(project, signal) {
    const problems = await problemsOfEach(project, signal);
    const notice = problems.find(({ code }) => code === 'check.incomplete');
    return problems.filter((found) => found === notice || found.code !== 'check.incomplete');
  },
};

async function problemsOf(project: CheckedProject, rule: CheckedRule): Promise<Finding[]> {
  const problems: Finding[] = [];
  const pause = pauses();
  const links = fileLinks(rule.lines, rule.isCode).slice(0, MAX_MENTIONS);
  for (const link of links) problems.push(...(await linkProblems(project, rule, link)));
  for (const named of pathsIn(rule, links)) {
    await pause();
    if (await isPresent(project, rule, named.path)) continue;
    const former = await formerPaths(project, rule, named.path);
    if (former.length === 0) problems.push(...(await gapProblems(project, rule, named)));
    else if (await areAllGone(project.gate, former)) problems.push(await pathProblem(project, rule, named, former));
  }
  return problems;
}

async function gapProblems({ files }: CheckedProject, { place }: CheckedRule, { path, line }: NamedPath) {
  const gap = (await files.history())?.gap;
  const message = `Could not check whether ${path} and other missing paths were ever tracked: ${gap}.`;
  return gap ? [problem('check.incomplete', message, { ...place, line })] : [];
}

/** Each once for its line, and not again where a link or a longer path holds it. */
function pathsIn(rule: CheckedRule, links: Link[]): NamedPath[] {
  const lines = withoutSamples(rule);
  // A bare word is more often a symbol or a command than a folder.
  const isPath = ({ path, line, pathColumns }: NamedPath) =>
    path.includes('/') || HAS_EXTENSION.test(path) || lines[line - 1]?.[pathColumns[1]] === '/';
  const kept: NamedPath[] = [...links];
  const all = [...quotedPaths(lines).filter(isPath), ...unquotedPaths(lines), ...quotedGlobs(lines)];
  for (const named of all.slice(0, MAX_MENTIONS)) {
    const [start] = named.pathColumns;
    const repeats = ({ line, path, columns }: NamedPath) =>
      line === named.line &&
      (`/${path}`.endsWith(`/${named.path}`) || (columns[0] <= start && start < columns[1] && !path.includes(' ')));
    if (!kept.some(repeats)) kept.push(named);
  }
  // An example with a folder points at a file, while a bare name shows only how to name one.
  const isPattern = (named: NamedPath) => !named.path.includes('/') && isGivenAsExample(lines, named);
  return kept
    .slice(links.length)
    .filter((named) => !isPattern(named) && !isSaidToBeGone(lines, named) && !isSaidToBeGenerated(lines, named));
}

/** Build output comes and goes, so what git ignores is never gone. Nor is what we may not look at. */
async function areAllGone(gate: Gate, paths: string[]): Promise<boolean> {
  const exclusions = gate.exclusionsOf(gate.root);
  for (const path of paths) {
    if (!isInside(gate.root, path) || (await gate.judge(path)).state !== 'missing') return false;
    // `.claude/*` ignores what the folder holds, and not the folder.
    if (await exclusions.isGitignored(childOf(path, '-'), false)) return false;
  }
  return true;
}

async function isPresent({ gate, files }: CheckedProject, { bases }: CheckedRule, path: string): Promise<boolean> {
  const present = await files.tails();
  if (present.endingIn(path).length > 0) return true;
  if (await isExported(gate, present, path)) return true;
  // An ignored path is in no listing, but its parent folder is.
  const parents = path.includes('/') ? present.endingIn(dirname(path)).slice(0, MAX_PARENTS) : [];
  const places = [
    ...bases.map((base) => childOf(base, path)),
    ...parents.map((parent) => join(gate.root, parent, basename(path))),
  ];
  return !(await areAllGone(gate, places));
}

/** `acme/test` may be what code imports from the project's package `acme`. */
async function isExported(gate: Gate, present: PathTails, path: string): Promise<boolean> {
  const [name, ...rest] = path.split('/');
  const [manifest] = present.endingIn(`${name}/package.json`);
  const file = manifest ? await gate.readUnredacted(childOf(gate.root, manifest)) : undefined;
  return file?.state === 'loaded' && `./${rest.join('/')}` in asTable(parseJsonTable(file.text)?.exports);
}

/** The absolute paths that git has tracked and that `path` could mean, the likeliest first. */
async function formerPaths({ gate, files }: CheckedProject, { bases }: CheckedRule, path: string): Promise<string[]> {
  const all = (await files.history())?.paths.endingIn(path).map((former) => childOf(gate.root, former)) ?? [];
  return [...new Set([...bases.map((base) => childOf(base, path)).filter((near) => all.includes(near)), ...all])];
}

async function newPathOf({ gate, files }: CheckedProject, former: string): Promise<string | undefined> {
  const [history, present] = await Promise.all([files.history(), files.tails()]);
  const path = gate.display(former);
  const renamed = history?.paths.has(path) ? await history.renamed(path, (name) => present.has(name)) : undefined;
  return renamed && childOf(gate.root, renamed);
}

async function pathProblem(project: CheckedProject, rule: CheckedRule, named: NamedPath, [former = '']: string[]) {
  const renamed = named.path.includes('*') ? undefined : await newPathOf(project, former);
  const base = former.slice(0, -named.path.length);
  const text = renamed?.startsWith(base) ? renamed.slice(base.length) : renamed && project.gate.display(renamed);
  return staleProblem(rule, named, `${named.path} is gone.`, text);
}

async function linkProblems(project: CheckedProject, rule: CheckedRule, link: Link): Promise<Finding[]> {
  const { gate, files } = project;
  const bases = link.isFromRoot ? rule.bases.toReversed() : rule.bases;
  const places = bases.map((base) => ({ base, target: join(base, link.path) }));
  const inside = places.filter(({ target }) => isInside(gate.root, target));
  const targets = inside.map(({ target }) => target);
  if (inside[0] !== places[0] || !(await areAllGone(gate, targets))) return [];
  const [present, history] = await Promise.all([files.tails(), files.history()]);
  if (targets.some((target) => present.has(gate.display(target)))) return [];

  const former = inside.find(({ target }) => history?.paths.has(gate.display(target)));
  // Without an extension it may be a page of a web site, or a placeholder such as `[text](url)`.
  if (!former && (!HAS_EXTENSION.test(link.path) || isGivenAsExample(rule.lines, link))) return [];
  const renamed = former && (await newPathOf(project, former.target));
  const text = renamed && asLinkTarget(relative(former.base, renamed));
  return [staleProblem(rule, link, `The link to ${link.path} leads nowhere.`, text)];
}

function staleProblem({ place }: CheckedRule, { line, pathColumns }: NamedPath, fault: string, text?: string): Finding {
  const remedy = text ? `Git shows that it is now ${text}.` : 'Correct the path, or remove what is said about it.';
  const at = { ...place, line, columns: pathColumns };
  return { message: `${fault} ${remedy}`, ...at, fixes: text ? [replacementFix(at, text)] : [] };
}
