import type { Problem } from '../base/problems';
import { grouped, listOf, printable } from '../base/text';
import { tokensOf } from '../base/tokens';
import { ASSISTANTS } from '../context/assistants/table';
import { deliveriesIn, type Delivery } from '../context/team/delivery';
import { readTeamFile, TEAM_FILE } from '../context/team/teamFile';
import type { Gate } from '../workspace/gate';

type Row = Delivery & { isNamed: boolean };

interface AllAssistants {
  text: string;
  assistants: object[];
  problems: Problem[];
  nextStep: string;
}

/** What each assistant gets from the project when it starts in the root, as a table and as the command line's JSON. */
export async function showAll(gate: Gate): Promise<AllAssistants> {
  const [team, deliveryTo] = await Promise.all([readTeamFile(gate), deliveriesIn(gate)]);
  const rows: Row[] = [];
  for (const assistant of new Set([...team.assistants, ...ASSISTANTS]))
    rows.push({ ...(await deliveryTo(assistant)), isNamed: team.assistants.includes(assistant) });
  const table = aligned([['Assistant', 'Tokens', 'Files', 'Misses', 'Gets twice'], ...rows.map(cellsOf)]);
  const text = team.assistants.length > 0 ? `${table}\n\n* Named in ${TEAM_FILE}` : table;
  return { text, assistants: rows.map(reportedRow), problems: team.problems, nextStep: nextStepFor(rows) };
}

function nextStepFor(rows: Row[]): string {
  const named = rows.filter(({ isNamed }) => isNamed);
  const counted = named.length > 0 ? named : rows;
  const faulty = counted.filter(({ losses, repeats }) => losses.length + repeats.length > 0);
  const whom = named.length > 0 ? 'named assistants' : 'assistants';
  if (rows.every(({ files, listed }) => files.length + listed.length === 0))
    return 'No assistant gets any rules. Write them in an AGENTS.md at the root.';
  if (faulty.length === 0) return `None of the ${whom} misses a rule or gets one twice. Next: hermes-context check`;
  const count = `Rules are missed or repeated for ${faulty.length} of the ${counted.length} ${whom}.`;
  return `${count} For the causes, run show --as ${faulty[0]?.assistant.id}. To mend them, run hermes-context sync.`;
}

function cellsOf({ assistant, isNamed, tokens, files, listed, losses, repeats }: Row): string[] {
  const names = (paths: string[]): string => listOf([...new Set(paths)].map(printable), 3);
  const missed = losses.flatMap(({ kind, paths }) =>
    kind === 'everything' ? 'everything' : paths.map((path) => (kind === 'cut' ? `part of ${path}` : path)),
  );
  const loaded = [names(files.map(({ path }) => path)), listed.length > 0 && `${grouped(listed.length)} listed`];
  return [
    assistant.name + (isNamed ? ' *' : ''),
    grouped(tokens),
    loaded.filter(Boolean).join('; '),
    names(missed),
    repeats.length > 0 ? `${names(repeats.map(({ path }) => path))} (${grouped(tokensOf(repeats))})` : '',
  ].map((cell) => cell || '-');
}

/** The second column holds numbers. */
function aligned(rows: string[][]): string {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const padded = (cell: string, column: number): string =>
    column === 1 ? cell.padStart(widths[column] ?? 0) : cell.padEnd(widths[column] ?? 0);
  return rows.map((row) => row.map(padded).join('  ').trimEnd()).join('\n');
}

function reportedRow({ assistant, isNamed, tokens, files, listed, losses, repeats }: Row): object {
  const reported = ({ path, tokens }: Delivery['files'][0]): object => ({ path, tokens });
  return {
    ...assistant,
    isNamed,
    tokens,
    files: files.map(reported),
    listed: listed.map(reported),
    losses: losses.map(({ kind, paths, cause }) => ({ kind, paths, cause })),
    repeats: repeats.map(({ path, line, firstPath, tokens }) => ({ path, line, firstPath, tokens })),
  };
}
