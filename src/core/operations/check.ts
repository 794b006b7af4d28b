import { byPlace, distinctProblems, type Problem } from '../base/problems';
import { checkedRulesOf, runChecks, type CheckOptions } from '../context/checks/checks';
import { ProjectFiles } from '../context/checks/projectFiles';
import type { Claim } from '../context/claims/claim';
import { claimsOf } from '../context/claims/claims';
import { findAllCandidates, inspectAll } from '../context/inspection';
import { loadFromGraph, openGraph } from '../context/loader';
import type { ContextRequest } from '../context/projectContext';
import { readTeamFile } from '../context/team/teamFile';
import { withoutPersonal, withTeamLevels } from '../context/team/teamProblems';
import type { Gate } from '../workspace/gate';

/** Nothing in the project bears it out, and nothing shows it to be false. */
export interface UnconfirmedClaim extends Pick<Claim, 'kind' | 'subject' | 'line'> {
  path: string;
}

export interface CheckReport {
  problems: Problem[];
  /** By place. It judges nothing a second time. */
  unconfirmed(): Promise<UnconfirmedClaim[]>;
}

export const formatClaim = ({ path, line, kind, subject }: UnconfirmedClaim): string =>
  `${path}:${line}: unconfirmed ${kind} ${subject}`;

/** The problems of every context file in the project, nested and inactive ones too, by place. */
export async function check(gate: Gate, request: ContextRequest): Promise<Problem[]> {
  return (await checkReport(gate, request)).problems;
}

/** Rejects once `signal` aborts. */
export async function checkReport(
  gate: Gate,
  request: ContextRequest,
  { signal, onProgress }: Pick<CheckOptions, 'signal' | 'onProgress'> = {},
): Promise<CheckReport> {
  const graph = await openGraph(gate, request);
  const candidates = await findAllCandidates(gate);
  const files = new ProjectFiles(graph.gate);
  // Git takes longest, so it works while the rules are read.
  if (candidates.length > 0) void files.history();
  const { problems } = await loadFromGraph(graph, request);
  const inspections = await inspectAll(graph, candidates, request.window);
  const sources = inspections.map(({ source }) => source);
  const reports = await runChecks(graph, sources, { files, signal, onProgress });
  const team = await readTeamFile(gate);

  async function unconfirmed(): Promise<UnconfirmedClaim[]> {
    const checked = sources.filter(({ file }) => !team.excludes(file));
    const project = { gate: graph.gate, files, sources: checked, rules: await checkedRulesOf(graph, checked) };
    const found = new Map<string, UnconfirmedClaim>();
    for (const rule of project.rules) {
      for (const { kind, subject, line, target, refutation } of await claimsOf(project, rule)) {
        const claim = { kind, subject, path: rule.place.path, line };
        if (!target && !refutation) found.set(formatClaim(claim), claim);
      }
    }
    return [...found.values()].sort(byPlace);
  }
  const ofLoader = [...withoutPersonal(team, problems, sources), ...inspections.flatMap((each) => each.problems)];
  const all = [...withTeamLevels(team, ofLoader, sources), ...reports];
  return { problems: distinctProblems(all).sort(byPlace), unconfirmed };
}
