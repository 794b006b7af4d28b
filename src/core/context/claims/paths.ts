/** Paths in sentences, tables and commands. */
import { basename, dirname, join } from 'pathe';
import { remember } from '../../base/memoize';
import { pauses } from '../../base/pauses';
import { asTable, parseJsonTable } from '../../project/manifests';
import type { Gate } from '../../workspace/gate';
import { childOf, relativeInside } from '../../workspace/paths';
import type { CheckedProject, CheckedRule } from '../checks/check';
import type { PathTails } from '../checks/pathTails';
import { fileLinks, quotedGlobs, quotedPaths, unquotedPaths, type NamedPath } from '../formats/namedPaths';
import { MAX_MENTIONS } from '../limits';
import type { ClaimJudge, JudgedClaim, Refutation } from './claim';
import { judgeLineNumber } from './lineNumbers';
import { areAllGone, folderOf, removalEvidence, spelledLike, twinOfPath } from './pathEvidence';
import { commitThatNamed } from './ruleLog';
import { mayBeOfOtherProjects } from './ruleScope';
import { treesIn } from './trees';
import * as wording from './wording';

const MAX_PARENTS = 50;
export const HAS_EXTENSION = /[^/]\.[a-z]\w*$/i;
/** An import path of Go starts with a host, and so does an address without its scheme. */
const STARTS_WITH_HOST = /^[\w-]+(\.[\w-]+)*\.(com|org|net|io|dev|in|land|sh|ai|co|me|app)\//;
export const DEPENDENCIES = /(^|\/)(vendor|node_modules|third[_-]party|Pods)\//;

interface ListedPath {
  path: string;
  exists: boolean;
}

const listedPaths = new WeakMap<CheckedRule, Map<number, ListedPath[]>>();

export const judgePaths: ClaimJudge = async (project, rule) => {
  const pause = pauses();
  const all = pathsIn(rule);
  const byLine = new Map<number | undefined, NamedPath[]>();
  for (const named of all) remember(byLine, named.line, () => []).push(named);
  const claims: JudgedClaim[] = [];
  for (const named of all) {
    await pause();
    const verdict = await verdictOn(project, rule, named, foldersImplied(rule, named, byLine));
    if (verdict)
      claims.push({ kind: 'path', subject: named.path, line: named.line, columns: named.pathColumns, ...verdict });
  }
  return claims;
};

/** Each once for its line, and not again where a link, a tree or a longer path holds it. */
function pathsIn(rule: CheckedRule): NamedPath[] {
  const lines = wording.withoutSamples(rule);
  for (const { start, end } of treesIn(rule)) lines.fill('', start, end);
  // A bare word is more often a symbol or a command than a folder.
  const isPath = ({ path, line, pathColumns }: NamedPath): boolean =>
    path.includes('/') || HAS_EXTENSION.test(path) || lines[line - 1]?.[pathColumns[1]] === '/';
  const links = fileLinks(rule.lines, rule.isCode).slice(0, MAX_MENTIONS);
  const kept: NamedPath[] = [...links];
  const all = [...quotedPaths(lines).filter(isPath), ...unquotedPaths(lines), ...quotedGlobs(lines)];
  for (const named of all.slice(0, MAX_MENTIONS)) {
    const [start] = named.pathColumns;
    const repeats = ({ line, path, columns }: NamedPath): boolean =>
      line === named.line &&
      (`/${path}`.endsWith(`/${named.path}`) || (columns[0] <= start && start < columns[1] && !path.includes(' ')));
    if (!kept.some(repeats) && !STARTS_WITH_HOST.test(named.path)) kept.push(named);
  }
  return kept.slice(links.length);
}

/** The folders that its own line, the bullets above it and its heading name, the nearest first. */
function foldersImplied(
  { blocks }: CheckedRule,
  named: NamedPath,
  byLine: Map<number | undefined, NamedPath[]>,
): string[] {
  const { line } = named;
  const items = blocks.filter(({ kind, start, end }) => kind === 'item' && start < line && line <= end);
  const heading = blocks.findLast(({ kind, end }) => kind === 'heading' && end < line);
  const lines = [line, ...items.map(({ start }) => start + 1).reverse(), heading?.end];
  return lines.flatMap((each) =>
    (byLine.get(each) ?? []).flatMap((other) =>
      other === named ? [] : HAS_EXTENSION.test(other.path) ? folderOf(other.path) || [] : other.path,
    ),
  );
}

/** Undefined for what is no claim. */
async function verdictOn(
  project: CheckedProject,
  rule: CheckedRule,
  named: NamedPath,
  implied: string[],
): Promise<Partial<JudgedClaim> | undefined> {
  const { gate, files } = project;
  const { path } = named;
  const { lines } = rule;
  const present = await files.tails();
  const own = rule.bases.flatMap((base) => relativeInside(gate.root, base) ?? []);
  const near = [...implied.flatMap((folder) => present.endingIn(folder).slice(0, MAX_PARENTS)), ...own].map((base) =>
    join(base, path),
  );
  const matches = present.endingIn(path);
  const found = near.find((each) => present.has(each)) ?? matches[0];
  const isSure = found !== undefined && (near.includes(found) || matches.length === 1);
  if (found && isSure) return judgeLineNumber(project, rule, named, childOf(gate.root, found));

  // An example with a folder points at a file, while a bare name shows only how to name one.
  const isExample = wording.isGivenAsExample(lines, named);
  const isNoClaim =
    ((isExample || wording.standsForMany(path)) && !path.includes('/')) ||
    wording.isSaidToBeGone(lines, named) ||
    wording.isSaidToBeGenerated(lines, named) ||
    wording.isOutOfTime(rule, named.line);
  if (found) return { target: { file: childOf(gate.root, found) } };
  if (isNoClaim || (await isExported(gate, present, path))) return undefined;

  const [otherCase] = path.includes('*') ? [] : present.endingInAnyCase(path);
  if (
    otherCase &&
    !isExample &&
    HAS_EXTENSION.test(path) &&
    (path.includes('/') || near.some((each) => each.toLowerCase() === otherCase.toLowerCase())) &&
    !/^[A-Z][a-z]+\.js$/.test(path)
  ) {
    const text = otherCase.slice(-path.length);
    return {
      refutation: {
        evidence: `\`${path}\` is spelled \`${text}\`, and Linux tells them apart.`,
        replacement: { text, isCertain: true },
      },
    };
  }
  // An ignored path is in no listing, but its parent folder is.
  const parents = path.includes('/') ? present.endingIn(dirname(path)).slice(0, MAX_PARENTS) : [];
  const places = [...near, ...parents.map((parent) => join(parent, basename(path)))];
  if (
    !(await areAllGone(
      project,
      places.map((place) => join(gate.root, place)),
    ))
  )
    return undefined;

  const history = await files.history();
  const tracked = (history?.paths.endingIn(path) ?? []).filter(
    (former) => !DEPENDENCIES.test(former.slice(0, -path.length)),
  );
  const former = near.find((each) => tracked.includes(each)) ?? tracked[0];
  if (former !== undefined) {
    // A route, or a skill for any project, may name by chance what this project had long before.
    const isRoute =
      /(?<!\.)\/$/.test(wording.textBefore(lines, { ...named, columns: named.pathColumns })) &&
      !HAS_EXTENSION.test(path);
    const removed = history?.lastRemoval(former).commit?.seconds ?? Infinity;
    if ((isRoute || mayBeOfOtherProjects(rule)) && removed < ((await commitThatNamed(project, path))?.seconds ?? 0))
      return {};
    if (
      !(await areAllGone(
        project,
        tracked.map((each) => childOf(gate.root, each)),
      ))
    )
      return undefined;
    const refutation = await removalEvidence(project, path, former, (real) => spelledLike(path, former, real));
    // There a bare name may mean any project's file of that name.
    if (refutation.replacement && mayBeOfOtherProjects(rule) && !path.includes('/'))
      refutation.replacement.isCertain = false;
    return { refutation };
  }
  if (wording.isMadeUp(path) || wording.standsForMany(path)) return undefined;
  const mayBeUnmade = isExample || wording.isDenied(lines, named) || wording.isYetToBe(lines, named);
  const refutation = mayBeUnmade ? undefined : slipEvidence(present, rule, named, parents);
  if (refutation) return { refutation };
  // `and/or` is no path.
  const looksLikePath = HAS_EXTENSION.test(path) || parents.length > 0;
  return looksLikePath ? { gap: await files.gap() } : undefined;
}

/** For a path that git never tracked. */
function slipEvidence(
  present: PathTails,
  rule: CheckedRule,
  named: NamedPath,
  parents: string[],
): Refutation | undefined {
  const { path, line } = named;
  if (!path.includes('/') || !HAS_EXTENSION.test(path) || path.includes('*')) return undefined;
  const twin = twinOfPath(present, path);
  if (twin) {
    const text = twin.slice(Math.max(0, `/${twin}`.lastIndexOf(`/${path.slice(0, path.indexOf('/'))}/`)));
    return { evidence: `There is no \`${path}\`, but there is \`${twin}\`.`, replacement: { text } };
  }
  if (parents.length === 0) return undefined;
  const others = pathsListedAround(present, rule, line).filter((other) => other.path !== path);
  const real = others.filter(({ exists }) => exists).length;
  const evidence = `\`${parents[0]}\` holds no \`${basename(path)}\`, though ${real} other paths of this list exist.`;
  return real >= 2 && real >= others.length / 2 ? { evidence } : undefined;
}

/** Worked out once for a list, since each of its paths may ask. */
function pathsListedAround(present: PathTails, rule: CheckedRule, line: number): ListedPath[] {
  const known = remember(listedPaths, rule, () => new Map<number, ListedPath[]>());
  return remember(known, line, () => {
    const list = wording.listAround(rule.blocks, line);
    const paths = quotedPaths(list.flatMap((each) => rule.lines[each - 1] ?? []))
      .filter(({ path }) => path.includes('/'))
      .map(({ path }) => ({ path, exists: present.endingIn(path).length > 0 }));
    for (const each of list) known.set(each, paths);
    return paths;
  });
}

/** `acme/test` may be what code imports from the project's package `acme`. */
async function isExported(gate: Gate, present: PathTails, path: string): Promise<boolean> {
  const [name, ...rest] = path.split('/');
  const [manifest] = present.endingIn(`${name}/package.json`);
  const file = manifest ? await gate.readUnredacted(childOf(gate.root, manifest)) : undefined;
  return file?.state === 'loaded' && `./${rest.join('/')}` in asTable(parseJsonTable(file.text)?.exports);
}
