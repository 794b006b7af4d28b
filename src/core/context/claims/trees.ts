/** Folder trees that a rule draws in a code block. */
import { join } from 'pathe';
import { childOf, relativeInside } from '../../workspace/paths';
import type { CheckedProject, CheckedRule } from '../checks/check';
import type { PathTails } from '../checks/pathTails';
import type { LinePlace } from '../formats/namedPaths';
import type { ClaimJudge, JudgedClaim, Refutation } from './claim';
import { areAllGone, folderOf, removalEvidence, twinOfPath } from './pathEvidence';
import {
  introductionOf,
  isMadeUp,
  isOutOfTime,
  isSaidToBeGenerated,
  isSaidToBeGone,
  isYetToBe,
  standsForMany,
} from './wording';

interface TreeEntry extends LinePlace {
  /** As written, without a closing slash. */
  name: string;
  /** From the top of the tree. Absent for a placeholder, and below one. */
  path?: string;
  /** The last line of what is drawn below it. */
  lastLine: number;
}

export interface DrawnTree {
  /** The block's lines, from 0 and with `end` after the last. */
  start: number;
  end: number;
  entries: TreeEntry[];
}

const ENTRY = /^((?:[\s│├└─┃┣┗━|`+\\]|-{2,}|(?<=[|`+])-)*)(?:[📁📂📄]\s)?(\S+)(.*)$/u;
const BRANCH = /[├└┣┗]|[|`+]--/;
const NAME = /^(?:\.?\/)?([\p{L}\p{N}_.@()[\]+$-][\p{L}\p{N}_.@()[\]+$/-]*?)\/?$/u;
const MOST_TOPS = 200;
/** Below these, the tree is a template or a plan, and no picture of this project. */
const [LEAST_REAL, LEAST_SHARE] = [3, 0.6];
const TEMPLATE = /\b(example|new|creat\w+|recommended|suggested|should|template|typical|sample|each|every)\b/i;

export function treesIn({ lines, blocks }: CheckedRule): DrawnTree[] {
  return blocks.flatMap(({ kind, start, end }) => {
    if (kind !== 'fence') return [];
    const inside = lines.slice(start + 1, end - 1);
    const folders = inside.filter(
      (line, at) => /^\s*[\w.@-][\w./@-]*\/(\s|$)/.test(line) && /^\s+\S/.test(inside[at + 1] ?? ''),
    );
    const isTree = inside.filter((line) => BRANCH.test(line)).length >= 2 || folders.length > 0;
    return isTree ? { start, end, entries: entriesOf(inside, start + 2) } : [];
  });
}

function entriesOf(lines: string[], firstLine: number): TreeEntry[] {
  const entries: TreeEntry[] = [];
  const open: { entry: TreeEntry; column: number }[] = [];
  for (const [at, text] of lines.entries()) {
    const [, , word = '', rest = ''] = ENTRY.exec(text) ?? [];
    if (!/[\p{L}\p{N}]/u.test(word) || /^(#|\/\/)/.test(word)) continue;
    const line = firstLine + at;
    const column = text.length - rest.length - word.length;
    while ((open.at(-1)?.column ?? -1) >= column) open.pop();
    const parent = open.at(-1)?.entry;
    const name = NAME.exec(word)?.[1] ?? '';
    // A description that goes on from the line above is no entry.
    const looksLikePath = BRANCH.test(text) ? /[./]/.test(word) || !/^ \w/.test(rest) : /\/$|\.[a-z]\w*$/.test(word);
    const isReal = name && looksLikePath && !isMadeUp(name) && !/\.{3}|^\(.*\)$/.test(word);
    const path = isReal && (!parent || parent.path !== undefined) ? join(parent?.path ?? '', name) : undefined;
    const start = column + word.indexOf(name);
    const entry: TreeEntry = { name, path, line, columns: [start, start + name.length], lastLine: line };
    for (const above of open) above.entry.lastLine = line;
    entries.push(entry);
    open.push({ entry, column });
  }
  return entries;
}

/** The folder from which most entries exist. The top entry may be only the project's name. */
function placementOf(paths: string[], present: PathTails, ownFolder: string): (path: string) => string | undefined {
  const label = paths.every((path) => `${path}/`.startsWith(`${paths[0]}/`)) ? paths[0] : undefined;
  const placements = [undefined, ...(label ? [label] : [])].flatMap((dropped) => {
    const below = (path: string): string | undefined => (dropped ? relativeInside(dropped, path) || undefined : path);
    const votes = new Map([
      [ownFolder, 0.5],
      ['', 0.25],
    ]);
    for (const path of paths.flatMap((each) => below(each) ?? []))
      for (const real of present.endingIn(path).slice(0, MOST_TOPS)) {
        const top = real.slice(0, Math.max(0, real.length - path.length - 1));
        votes.set(top, (votes.get(top) ?? 0) + 1);
      }
    return [...votes].map(([top, count]) => ({
      count,
      place: (path: string) => below(path) && join(top, below(path) ?? ''),
    }));
  });
  return placements.reduce((best, each) => (each.count > best.count ? each : best)).place;
}

export const judgeTrees: ClaimJudge = async (project, rule) => {
  const claims: JudgedClaim[] = [];
  for (const tree of treesIn(rule)) claims.push(...(await judgeTree(project, rule, tree)));
  return claims;
};

async function judgeTree(
  project: CheckedProject,
  rule: CheckedRule,
  { entries, start }: DrawnTree,
): Promise<JudgedClaim[]> {
  const { gate, files } = project;
  const [present, history] = await Promise.all([files.tails(), files.history()]);
  const ownFolder = relativeInside(gate.root, rule.bases[0] ?? gate.root) ?? '';
  const place = placementOf(
    entries.flatMap(({ path }) => path ?? []),
    present,
    ownFolder,
  );
  const placed = entries.flatMap((entry) => {
    const full = entry.path && place(entry.path);
    return full ? { ...entry, full } : [];
  });
  const real = placed.filter(({ full }) => present.has(full)).length;
  const known = placed.filter(({ full }) => present.has(full) || history?.paths.has(full)).length;
  if (known < LEAST_REAL || known < placed.length * LEAST_SHARE || isOutOfTime(rule, start + 1)) return [];
  const isTemplate = TEMPLATE.test(introductionOf(rule, start + 1));

  const claims: JudgedClaim[] = [];
  const missing: string[] = [];
  for (const { name, full, line, columns, lastLine } of placed) {
    const claim: JudgedClaim = { kind: 'path', subject: name, line, columns };
    const [file, said] = [childOf(gate.root, full), { line, columns, path: name }];
    if (present.has(full)) claims.push({ ...claim, target: { file } });
    if (present.has(full) || !(await areAllGone(project, [file]))) continue;
    // A tree's lines are no sentences that run on.
    const own = rule.lines.map((text, at) => (at === line - 1 ? text : ''));
    if (isSaidToBeGone(own, said) || isSaidToBeGenerated(own, said)) continue;
    // A new name may take the old one's place in the tree only if it is in the same folder.
    const base = full.slice(0, -name.length);
    const spell = (path: string): string | undefined => (path.startsWith(base) ? path.slice(base.length) : undefined);
    // Below a false folder, a name that exists elsewhere has no fault of its own.
    const isMisplacedOnly = missing.includes(folderOf(full)) && present.endingIn(name).length > 0;
    let refutation: Refutation | undefined;
    if (history?.paths.has(full)) refutation = await removalEvidence(project, name, full, spell);
    else if (!isTemplate && !isYetToBe(own, said) && !standsForMany(name) && !isMisplacedOnly) {
      const twin = twinOfPath(present, full) ?? present.endingIn(name)[0];
      const text = twin && spell(twin);
      const evidence = `There is no \`${full}\`, though ${real} entries of this tree exist.${twin ? ` There is \`${twin}\`.` : ''}`;
      refutation = { evidence, replacement: text ? { text } : undefined };
    }
    missing.push(full);
    claims.push({ ...claim, refutation: refutation && { ...refutation, ownLines: [line, lastLine] } });
  }
  return claims;
}
