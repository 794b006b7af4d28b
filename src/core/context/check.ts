import { distinctProblems, type Problem } from '../problems';
import { compareText } from '../text';
import type { Gate } from '../workspace/gate';
import { IncludeGraph } from './includeGraph';
import { findAllCandidates, inspect } from './inspection';
import { loadProjectContext } from './loader';
import type { ContextRequest } from './projectContext';

/** The problems of every context file in the project, nested and inactive ones too, by place. */
export async function checkProject(gate: Gate, request: ContextRequest): Promise<Problem[]> {
  const graph = new IncludeGraph(gate, request);
  const found = [(await loadProjectContext(gate, request)).problems];
  for (const candidate of await findAllCandidates(gate))
    found.push((await inspect(graph, candidate, request)).problems);
  return distinctProblems(found.flat()).sort(
    (a, b) => compareText(a.path ?? '', b.path ?? '') || (a.line ?? 0) - (b.line ?? 0),
  );
}
