import { basename, dirname, join } from 'pathe';
import type { Fix } from '../../base/problems';
import type { Gate } from '../../workspace/gate';
import { childOf, directoriesBetween, type Move } from '../../workspace/paths';
import { takesOnlySkillFolders } from '../assistants/formatParts';
import { FORMAT_OWNERS, RULE_FORMATS } from '../formats/formats';
import { splitFrontmatter } from '../formats/frontmatter';
import { flattenSources } from '../projectContext';
import { VALID_NAME } from '../skills/skill';
import type { Check, CheckedProject, Finding } from './check';

const MISPLACEMENTS = [
  ...FORMAT_OWNERS.flatMap(({ misplacements = [] }) => misplacements),
  ...RULE_FORMATS.flatMap(({ kind, path }) => (kind === 'skill' ? [takesOnlySkillFolders(path)] : [])),
];

const NO_RULE = /\/(readme|index|agents|claude|license|changelog)\.md$/i;

/** Rule files that lie where their tool does not look. One that another rule includes or names is read by that route. */
export const misplacedRules: Check = { code: 'rule.misplaced', severity: 'warning', run };

async function run({ gate, files, rules, sources }: CheckedProject): Promise<Finding[]> {
  const included = new Set(sources.flatMap(({ includes }) => flattenSources(includes)).map(({ file }) => file));
  const problems: Finding[] = [];
  for (const path of await files.list()) {
    const reason = rowOf(`/${path}`)?.[2];
    if (!reason || NO_RULE.test(`/${path}`)) continue;
    const file = childOf(gate.root, path);
    if (included.has(file)) continue;
    if (rules.some(({ document }) => document.realPath !== file && document.body.includes(basename(path)))) continue;
    const { from, to } = await moveOf(gate, `/${path}`);
    const move = { from: childOf(gate.root, from.slice(1)), to: childOf(gate.root, to.slice(1)) };
    const isTaken = (await files.list()).includes(to.slice(1)) || (await gate.workspace.stat(move.to)) !== undefined;
    const what = move.from === file ? 'this file' : "this skill's folder";
    const message = `${reason}. ${isTaken ? `Merge ${what} into` : `Move ${what} to`} ${to.slice(1)}.`;
    const fixes: Fix[] = isTaken ? [] : [{ kind: 'move', ...move }];
    problems.push({ message, ...gate.placeOf(file), line: 1, fixes });
  }
  return problems;
}

/** One test rules out nearly every file of a large project. */
const ANY_WRONG = new RegExp(MISPLACEMENTS.map(([wrong]) => wrong.source).join('|'));

const rowOf = (path: string) => (ANY_WRONG.test(path) ? MISPLACEMENTS.find(([wrong]) => wrong.test(path)) : undefined);

/** One mistake may hide another, as in `.claude/skill/ship.md`. */
function rightPlace(path: string): string {
  const row = rowOf(path);
  return row ? rightPlace(path.replace(row[0], row[1])) : path;
}

/** Paths start with `/`, at the project's root. A skill takes its files along, to a folder that has the skill's name. */
async function moveOf(gate: Gate, path: string): Promise<Move> {
  const inProject = (each: string) => childOf(gate.root, each.slice(1));
  const folders = directoriesBetween('/', dirname(path)).filter((folder) => /\/skills?\/./.test(folder));
  const found = await Promise.all(folders.map((folder) => gate.workspace.stat(inProject(`${folder}/SKILL.md`))));
  const folder = folders[found.findIndex(Boolean)];
  const rule = folder ? `${folder}/SKILL.md` : path;
  const place = rightPlace(rule);
  if (place === rule || basename(place) !== 'SKILL.md') return { from: path, to: rightPlace(path) };

  const read = await gate.readUnredacted(inProject(rule));
  const name = read.state === 'loaded' ? (await splitFrontmatter(read.text)).header.word('name') : undefined;
  const newFolder = name && VALID_NAME.test(name) ? join(place, '../..', name) : dirname(place);
  return folder ? { from: folder, to: newFolder } : { from: path, to: `${newFolder}/SKILL.md` };
}
