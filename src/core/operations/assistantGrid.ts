import { compareText } from '../base/text';
import type { AssistantLabel } from '../context/assistants/assistant';
import { assistantsInUse, Coverage, type Cell } from '../context/assistants/coverage';
import { FileFinder } from '../context/assistants/fileFinder';
import { ruleFilesAmong } from '../context/assistants/ruleFiles';
import { ASSISTANTS, labelOf } from '../context/assistants/table';
import { findAllCandidates } from '../context/inspection';
import { deliveriesIn, type Delivery } from '../context/team/delivery';
import { readTeamFile, TEAM_FILE } from '../context/team/teamFile';
import type { Gate } from '../workspace/gate';

export interface AssistantGrid {
  /** Those that the team names, then those that the project shows signs of. `sign` is the path that shows it. */
  assistants: (AssistantLabel & { sign: string })[];
  /** The rest of the table, which `showAs` can show too. */
  others: AssistantLabel[];
  /** A cell for each of `assistants`. The root's files come first. */
  rows: { path: string; file: string; cells: Cell[] }[];
  /** What each of `assistants` gets at the root. */
  totals: Delivery[];
}

/** The project's rule files against the assistants that it uses. Passing its context `files` saves a listing. */
export async function assistantGrid(ownGate: Gate, files?: { file: string }[]): Promise<AssistantGrid> {
  const gate = ownGate.with({ switchedOff: undefined });
  const finder = new FileFinder(gate);
  const named = (await readTeamFile(gate)).assistants;
  const uses = [
    ...named.map((assistant) => ({ assistant, sign: TEAM_FILE })),
    ...(await assistantsInUse(finder)).filter(({ assistant }) => !named.includes(assistant)),
  ];
  const coverages = uses.map(({ assistant }) => new Coverage(finder, assistant));
  const rules = ruleFilesAmong(gate, files ?? (await findAllCandidates(gate))).sort(
    (a, b) => compareText(a.directory, b.directory) || compareText(a.file, b.file),
  );
  const rows: AssistantGrid['rows'] = [];
  for (const rule of rules) {
    const cells = await Promise.all(coverages.map((coverage) => coverage.cellOf(rule)));
    rows.push({ path: gate.display(rule.file), file: rule.file, cells });
  }
  const deliveryTo = await deliveriesIn(gate);
  return {
    assistants: uses.map(({ assistant, sign }) => ({ ...labelOf(assistant), sign })),
    others: ASSISTANTS.filter((row) => !uses.some(({ assistant }) => assistant === row)).map(labelOf),
    rows,
    totals: await Promise.all(uses.map(({ assistant }) => deliveryTo(assistant))),
  };
}
