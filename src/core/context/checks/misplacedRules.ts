import { basename, dirname, join } from 'pathe';
import type { Fix } from '../../base/problems';
import type { Gate } from '../../workspace/gate';
import { childOf, directoriesBetween, type Move } from '../../workspace/paths';
import { splitFrontmatter } from '../formats/frontmatter';
import { flattenSources } from '../projectContext';
import { VALID_NAME } from '../skills/skill';
import type { Check, CheckedProject, Finding } from './check';

/** The end of a wrong path, what to put in its place, and why. The first row that fits counts. */
const MISPLACEMENTS: [wrong: RegExp, right: string, reason: string][] = [
  [/\/\.cursor\/(?:rule\/)?([^/]+\.mdc)$/, '/.cursor/rules/$1', 'Cursor reads rules only in .cursor/rules'],
  [/\/\.cursor\/rules\.md$/, '/.cursor/rules/rules.mdc', 'Cursor reads rules only in .cursor/rules'],
  [/\/\.cursorrules\/(.+)\.mdc?$/, '/.cursor/rules/$1.mdc', 'Cursor reads .cursorrules only as a single file'],
  [/\/\.cursor\/rules\/(?!.*RULE\.md$)(.+)\.md$/, '/.cursor/rules/$1.mdc', 'Cursor reads only .mdc files there'],
  [/\/\.(cursor|windsurf|cline|roo)rules\.(?:md|txt)$/, '/.$1rules', 'That name takes no extension'],
  [
    /^(?:\/\.vscode|\/\.github\/instructions)?\/\.?copilot[-_]instructions\.md$|\/\.github\/copilot(?:_instructions|-instruction|\.instructions)\.md$/,
    '/.github/copilot-instructions.md',
    'Copilot looks for one name, in .github',
  ],
  [
    /\/\.github\/([^/]+\.instructions\.md)$/,
    '/.github/instructions/$1',
    'Copilot reads these only in .github/instructions',
  ],
  [
    /\/\.github\/instructions\/(?!.*\.instructions\.md$)(.+?)(?:[-_.]instructions?)?\.md$/,
    '/.github/instructions/$1.instructions.md',
    'Copilot reads only .instructions.md files there',
  ],
  [/\/\.github\/([^/]+\.prompt\.md)$/, '/.github/prompts/$1', 'Copilot reads prompt files only in .github/prompts'],
  [
    /\/(\.claude\/rules|\.windsurf\/rules|\.kiro\/steering|\.amazonq\/rules)\/(.+)\.mdc$/,
    '/$1/$2.md',
    'Only .md files are read there',
  ],
  [
    /\/(\.claude|\.windsurf|\.roo|\.cline|\.amazonq)\/rules\.md$/,
    '/$1/rules/rules.md',
    'Rules are read only in the rules folder',
  ],
  [/\/\.kiro\/(?:rules\/)?([^/]+\.md)$/, '/.kiro/steering/$1', 'Kiro reads rules only in .kiro/steering'],
  [/\/\.claude\/(rule|command|skill)\/(.+\.md)$/, '/.claude/$1s/$2', 'Claude Code looks for the plural name'],
  [
    /\/(\.(?:agents|claude|cline|codex|cursor|gemini|github|roo|windsurf)\/skills)\/(?!SKILL\.md)([^/]+)\.md$/,
    '/$1/$2/SKILL.md',
    'A skill is a folder that holds a SKILL.md',
  ],
];

const NO_RULE = /\/(readme|index|agents|claude|license|changelog)\.md$/i;

/** Rule files that lie where their tool does not look. One that another rule includes or names is read by that route. */
export const misplacedRules: Check = { code: 'rule.misplaced', severity: 'warning', run };

async function run({ gate, files, rules, sources }: CheckedProject): Promise<Finding[]> {
  const included = new Set(sources.flatMap(({ includes }) => flattenSources(includes)).map(({ file }) => file));
  const problems: Finding[] = [];
  for (const path of await files.list()) {
    const reason = /^\.|\/\.|copilot/.test(path) && rowOf(`/${path}`)?.[2];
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

const rowOf = (path: string) => MISPLACEMENTS.find(([wrong]) => wrong.test(path));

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
