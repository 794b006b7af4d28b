import type { Problem } from '../problems';
import type { State } from '../state';
import { checkTheory } from '../theory/checks';
import { relativeInside } from '../workspace/paths';
import { flagProblems } from './config';
import type { Candidate } from './discovery';
import { unreadProblems, type ContextDocument } from './document';
import { scopeOf, THEORY } from './formats';
import { coversPath } from './globs';
import type { IncludeGraph } from './includeGraph';

/** A candidate, judged. It applies when its state is `loaded`. */
export interface Rule extends Candidate {
  state: State;
  reason: string;
  document?: ContextDocument;
  /** Listed for the model, which may ask for it. */
  onRequest?: boolean;
  /** What the scanner found. */
  finding?: string;
  /** Told to the model before the rule. */
  warning?: string;
  switchedOn: boolean;
  problems: Problem[];
}

export const inactive = (rule: Rule, reason: string): Rule => ({
  ...rule,
  state: 'inactive',
  reason,
  onRequest: false,
  finding: undefined,
  problems: [],
});

/** Judges one file by itself, whatever others may say of it. */
export async function judgeCandidate(
  graph: IncludeGraph,
  candidate: Candidate,
  filesInPlay: string[],
  switchedOn: boolean,
): Promise<Rule> {
  const { gate } = graph;
  const { file, format, directory } = candidate;
  const rule: Rule = { ...candidate, switchedOn, state: 'loaded', reason: 'Always applies', problems: [] };
  if (!switchedOn) return inactive(rule, 'Switched off');

  const document = await graph.read(file);
  if (document.state !== 'loaded') {
    const problems = unreadProblems(document, gate.display(file), { ...gate.placeOf(file), line: 1 });
    const finding = document.state === 'blocked' ? document.finding : undefined;
    return { ...rule, state: document.state, reason: `It ${document.reason}`, finding, problems };
  }
  rule.document = document;
  if (format === THEORY) return { ...rule, ...(await checkTheory(gate, document)) };
  rule.problems = flagProblems(gate, document, format.keys);

  const scope = scopeOf(format, document.header);
  if (scope.applies === 'onRequest')
    return { ...rule, state: 'inactive', reason: 'On request: mention it, or the model may read it', onRequest: true };
  if (scope.applies !== 'matching')
    return directory === gate.root ? rule : { ...rule, reason: `Applies in ${gate.display(directory)}` };

  const { ignoresCase } = gate.workspace;
  const match = filesInPlay.find((path) => {
    const relative = relativeInside(directory, path, ignoresCase);
    return relative && coversPath(scope.globs, relative, { anchored: scope.anchored, ignoresCase });
  });
  const globs = scope.globs.join(', ');
  if (match) return { ...rule, reason: `${gate.display(match)} matches ${globs}` };
  return { ...rule, state: 'inactive', reason: `No file in play matches ${globs}` };
}
