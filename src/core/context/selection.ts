import type { Problem } from '../base/problems';
import type { State } from '../base/state';
import type { Gate } from '../workspace/gate';
import { isInside, relativeInside, resolveFrom } from '../workspace/paths';
import { SKILL } from './assistants/formatParts';
import { flagProblems } from './config';
import { unreadProblems, type ContextDocument } from './document';
import { candidatesIn, directoriesAbove, type Candidate, type InPlay } from './formats/discovery';
import { formatOf, scopeOf, SOUL, THEORY } from './formats/formats';
import { userCandidates } from './formats/userFiles';
import { isEditedCopy, stampIn } from './includes/copyStamp';
import type { IncludeGraph } from './includes/includeGraph';
import type { ContextRequest } from './projectContext';
import { nameOfSkill, offerOf, skillProblems } from './skills/skill';

/** A candidate, judged. It applies when its state is `loaded`. */
export interface Rule extends Candidate {
  state: State;
  reason: string;
  remedy?: string;
  document?: ContextDocument;
  /** Set once it was opened, or found to be switched off. */
  realPath?: string;
  /** Listed for the model, which may ask for it. */
  onRequest?: boolean;
  /** Set on a skill that the model is told of: its description. */
  offer?: string;
  /** What the scanner found. */
  finding?: string;
  switchedOn: boolean;
  problems: Problem[];
}

const ONLY_WHEN_CALLED = 'A slash command: it is sent when you call it';

/** A built-in skill is shown by its name, not by the path of our installation. */
export const displayOf = (gate: Gate, { file, format }: Candidate): string =>
  format === SKILL ? `${nameOfSkill(file)}, built in` : gate.display(file);

/** Finds every candidate, in loading order, and decides which of them apply. THEORY.MD is judged apart. */
export async function selectRules(graph: IncludeGraph, request: ContextRequest, inPlay: InPlay): Promise<Rule[]> {
  const { gate } = graph;
  const judge = (candidate: Candidate, isOn?: boolean) => judgeUnlessOff(graph, candidate, inPlay.files, isOn);

  const souls = await Promise.all((await candidatesIn(gate, gate.root, [SOUL])).map((soul) => judge(soul)));
  const general = [...souls];
  for (const candidate of await userCandidates(gate)) {
    const rule = await judge(candidate, candidate.format === SOUL || request.switches?.[candidate.file] === true);
    const isReplaced = candidate.format === SOUL && souls.some(({ switchedOn }) => switchedOn);
    general.push(isReplaced ? inactive(rule, "Replaced by the project's SOUL.md") : rule);
  }

  const candidates = new Map<string, Candidate>();
  for (const directory of await directoriesAbove(gate, request.folder, [request.folder, ...inPlay.directories])) {
    for (const candidate of await candidatesIn(gate, directory)) {
      if (!candidates.has(candidate.file)) candidates.set(candidate.file, candidate);
    }
  }
  const rules = await Promise.all([...candidates.values()].map((candidate) => judge(candidate)));
  const found = [...general, ...withoutOverridden(gate, rules, inPlay.directories)];
  // Our built-in skills are offered only beside the project's, since a list of skills adds to every request.
  const ownSkills = !gate.policy.restricted && found.some(({ offer }) => offer) ? (request.ownSkills ?? []) : [];
  const own = await Promise.all(ownSkills.map((file) => judge({ file, format: SKILL, directory: gate.root })));
  const all = withEachSkillOnce(gate, [...own, ...found]);
  return [...all.filter(({ format }) => !format.kind), ...all.filter(({ format }) => format.kind)];
}

/** Teams copy or link one skill into each tool's folder. The last, which is the nearest, stands for them all. */
function withEachSkillOnce(gate: Gate, rules: Rule[]): Rule[] {
  const skills = rules.filter(
    ({ format, document, state }) => format.kind === 'skill' && document && state !== 'duplicate',
  );
  const winners = new Map(skills.map((skill) => [nameOfSkill(skill.file).toLowerCase(), skill]));
  return rules.map((rule) => {
    const winner = skills.includes(rule) ? winners.get(nameOfSkill(rule.file).toLowerCase()) : rule;
    if (!winner || winner === rule) return rule;
    return { ...rule, state: 'duplicate', reason: `${gate.display(winner.file)} has its name`, offer: undefined };
  });
}

export async function selectTheory(graph: IncludeGraph, request: ContextRequest, isWanted: boolean): Promise<Rule[]> {
  const candidates = await candidatesIn(graph.gate, graph.gate.root, [THEORY]);
  const rules = await Promise.all(candidates.map((theory) => judgeUnlessOff(graph, theory, [])));
  if (request.theory === false) return rules.map((rule) => inactive(rule, 'The setting hermesContext.theory is off'));
  if (!isWanted) return rules.map((rule) => inactive(rule, '.hermes.md says "theory: false"'));
  return rules;
}

/** Applies `AGENTS.override.md` and `inherit: false`. */
function withoutOverridden(gate: Gate, rules: Rule[], targets: string[]): Rule[] {
  const applying = rules.filter(({ state }) => state === 'loaded');
  const replacements = applying.filter(({ format }) => format.replaces);
  const barriers = applying.filter(
    ({ format, document }) => format.configures && document?.header.flag('inherit') === false,
  );

  return rules.map((rule) => {
    const replacement = replacements.find(
      ({ format, directory }) => format.replaces === rule.format.path && directory === rule.directory,
    );
    if (replacement) return inactive(rule, `Replaced by ${gate.display(replacement.file)}`);
    // A rule is dropped only if each place in play that it governs lies under an `inherit: false`.
    const below = barriers.filter(
      ({ directory }) => directory !== rule.directory && isInside(rule.directory, directory),
    );
    const isShielded = (target: string) =>
      !isInside(rule.directory, target) || below.some(({ directory }) => isInside(directory, target));
    return below[0] && targets.every(isShielded)
      ? inactive(rule, `${gate.display(below[0].file)} says "inherit: false"`)
      : rule;
  });
}

const inactive = (rule: Rule, reason: string): Rule => ({
  ...rule,
  state: 'inactive',
  reason,
  remedy: undefined,
  onRequest: false,
  offer: undefined,
  finding: undefined,
  problems: [],
});

/** A switch belongs to the real file, whichever link leads to it. */
async function judgeUnlessOff(
  graph: IncludeGraph,
  candidate: Candidate,
  filesInPlay: string[],
  isOn = true,
): Promise<Rule> {
  const realPath =
    isOn && graph.switchedOff.size === 0 ? undefined : (await graph.gate.workspace.stat(candidate.file))?.realPath;
  const unread = { ...candidate, realPath, state: 'inactive' as const, problems: [] };
  if (!isOn || graph.switchedOff.has(realPath ?? '')) return { ...unread, switchedOn: false, reason: 'Switched off' };
  // A project can have dozens, and no request needs their text.
  if (candidate.format.kind === 'command') return { ...unread, switchedOn: true, reason: ONLY_WHEN_CALLED };
  return judgeCandidate(graph, candidate, filesInPlay);
}

/** The file that `sync` made this one from, unless that is gone or this one was edited by hand. */
async function originalOf(gate: Gate, { stored }: ContextDocument): Promise<string | undefined> {
  const original = stampIn(stored)?.original;
  if (!original || (await isEditedCopy(stored))) return undefined;
  const file = resolveFrom(gate.root, original);
  return formatOf(file) && (await gate.judge(file)).state === 'allowed' ? gate.display(file) : undefined;
}

/** Judges one file by itself, whatever others may say of it. */
export async function judgeCandidate(graph: IncludeGraph, candidate: Candidate, filesInPlay: string[]): Promise<Rule> {
  const { gate } = graph;
  const { file, format, directory } = candidate;
  const rule: Rule = { ...candidate, switchedOn: true, state: 'loaded', reason: 'Always applies', problems: [] };

  const document = await graph.read(file);
  if (document.state !== 'loaded') {
    const problems = unreadProblems(document, gate.display(file), { ...gate.placeOf(file), line: 1 });
    const finding = document.state === 'blocked' ? document.finding : undefined;
    return {
      ...rule,
      state: document.state,
      reason: `It ${document.reason}`,
      remedy: document.remedy,
      finding,
      problems,
    };
  }
  Object.assign(rule, { document, realPath: document.realPath });
  const original = await originalOf(gate, document);
  if (original)
    return { ...rule, state: 'duplicate', reason: `Written by sync from ${original}, which counts instead` };
  rule.problems = flagProblems(gate, document, format.keys);
  if (format.configures && document.header.entry('docs'))
    rule.problems.push(...(await import('./docsNames')).readDocsNames(gate, document).problems);

  if (format.kind) {
    const offer = format.kind === 'skill' ? offerOf(document) : undefined;
    const reason = offer ? 'A skill: only its description is sent, until it is asked for' : ONLY_WHEN_CALLED;
    const problems = [
      ...document.problems,
      ...(format.kind === 'skill' ? skillProblems(gate, candidate, document) : []),
    ];
    return { ...rule, state: 'inactive', reason, offer, problems };
  }
  const scope = scopeOf(format, document.header);
  if (scope.applies === 'never') return { ...rule, state: 'inactive', reason: scope.reason };
  if (scope.applies === 'onRequest')
    return { ...rule, state: 'inactive', reason: 'On request: mention it, or the model may read it', onRequest: true };
  if (scope.applies !== 'matching')
    return directory === gate.root ? rule : { ...rule, reason: `Applies in ${gate.display(directory)}` };

  const { ignoresCase } = gate.workspace;
  const covers = scope.syntax(scope.globs, { ignoresCase, forgivesBrackets: true });
  const match = filesInPlay.find((path) => {
    const relative = relativeInside(directory, path, ignoresCase);
    return relative && covers(relative);
  });
  const globs = scope.globs.join(', ');
  if (match) return { ...rule, reason: `${gate.display(match)} matches ${globs}` };
  return { ...rule, state: 'inactive', reason: `No file in play matches ${globs}` };
}
