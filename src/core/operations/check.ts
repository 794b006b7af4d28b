import { byPlace, distinctProblems, type Problem } from '../base/problems';
import { runChecks } from '../context/checks/checks';
import { ProjectFiles } from '../context/checks/projectFiles';
import { findAllCandidates, inspectAll } from '../context/inspection';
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
  const sources = inspections.map(({ source }) => source);
  const reports = await runChecks(graph, sources, { files });
  return distinctProblems([...problems, ...inspections.flatMap((each) => each.problems), ...reports]).sort(byPlace);
}
