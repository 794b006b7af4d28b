import { byPlace, distinctProblems, type Problem } from '../base/problems';
import { unseenProblems } from '../context/assistants/unseen';
import { runChecks } from '../context/checks/checks';
import { ProjectFiles } from '../context/checks/projectFiles';
import { findRot } from '../context/checks/rot';
import { withoutSilenced } from '../context/checks/silencing';
import type { IncludeGraph } from '../context/includes/includeGraph';
import { findAllCandidates, inspectAll, type Inspection } from '../context/inspection';
import { loadFromGraph, openGraph } from '../context/loader';
import type { ContextRequest } from '../context/projectContext';
import type { Gate } from '../workspace/gate';

/** The problems of every context file in the project, nested and inactive ones too, by place. */
export async function check(gate: Gate, request: ContextRequest): Promise<Problem[]> {
  const graph = await openGraph(gate, request);
  const candidates = await findAllCandidates(gate);
  const files = new ProjectFiles(graph.gate);
  // Git takes longest, so it works while the rules are read.
  if (candidates.length > 0) void files.history();
  const { problems } = await loadFromGraph(graph, request);
  const inspections = await inspectAll(graph, candidates, request.window);
  return distinctProblems([...problems, ...(await checkInspected(graph, inspections, files))]).sort(byPlace);
}

/** The same for a caller that keeps track of the files, as the editor does. */
export async function checkInspected(
  graph: IncludeGraph,
  inspections: Inspection[],
  files = new ProjectFiles(graph.gate),
): Promise<Problem[]> {
  const sources = inspections.map(({ source }) => source);
  const reports = await Promise.all([
    runChecks(graph, sources),
    findRot(graph, sources, files),
    unseenProblems(graph.gate, sources),
  ]);
  return [...inspections.flatMap(({ problems }) => problems), ...(await withoutSilenced(graph.gate, reports.flat()))];
}
