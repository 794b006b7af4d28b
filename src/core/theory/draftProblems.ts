import { byPlace, distinctProblems, type Problem } from '../base/problems';
import { runChecks } from '../context/checks/checks';
import { candidatesIn } from '../context/formats/discovery';
import { THEORY } from '../context/formats/formats';
import { inspectAll } from '../context/inspection';
import { openGraph } from '../context/loader';
import { Gate } from '../workspace/gate';
import { withChanges } from '../workspace/overlaidWorkspace';
import { childOf } from '../workspace/paths';

/** What `check` would report of THEORY.MD if it held `draft`. Nothing is written. Rejects once `signal` aborts. */
export async function problemsOfDraft(gate: Gate, draft: string, signal?: AbortSignal): Promise<Problem[]> {
  const [saved] = await candidatesIn(gate, gate.root, [THEORY]);
  const file = saved?.file ?? childOf(gate.root, THEORY.path);
  const drafted = new Gate(withChanges(gate.workspace, [{ file, after: draft }]), gate.policy, gate.credentials);
  const graph = await openGraph(drafted, {});
  const inspections = await inspectAll(graph, await candidatesIn(drafted, gate.root, [THEORY]));
  const found = await runChecks(
    graph,
    inspections.map(({ source }) => source),
    { isTheoryOnly: true, signal },
  );
  return distinctProblems([...inspections.flatMap(({ problems }) => problems), ...found]).sort(byPlace);
}
