import type { Problem } from '../base/problems';
import { grouped, listOf, plural, printable, wrapped } from '../base/text';
import { tokensOf } from '../base/tokens';
import { ASSISTANTS } from '../context/assistants/table';
import { formatOf } from '../context/formats/formats';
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

const HEAD = ['Assistant', 'Tokens', 'Files', 'Misses', 'Gets twice'];
const NOTHING = '-';

/**
 * What each assistant gets from the project when it starts in the root, as a table and as the command line's JSON. A
 * table that is wider than `columns` becomes a paragraph for each assistant.
 */
export async function showAll(gate: Gate, columns = Infinity): Promise<AllAssistants> {
  const [team, deliveryTo] = await Promise.all([readTeamFile(gate), deliveriesIn(gate)]);
  const rows: Row[] = [];
  for (const assistant of new Set([...team.assistants, ...ASSISTANTS]))
    rows.push({ ...(await deliveryTo(assistant)), isNamed: team.assistants.includes(assistant) });
  const cells = rows.map(cellsOf);
  const lines = aligned([HEAD, ...cells]);
  const fits = lines.every(({ length }) => length <= columns);
  const table = fits ? lines.join('\n') : cells.map((row) => paragraphOf(row, columns)).join('\n\n');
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
  // Without a team's file, `sync` serves only the assistants that the project shows signs of.
  const naming =
    named.length > 0 ? '' : `name yours in ${TEAM_FILE}, as in { "assistants": ["${faulty[0]?.assistant.id}"] }, and `;
  return `${count} For the causes, run show --as ${faulty[0]?.assistant.id}. To mend them, ${naming}run hermes-context sync.`;
}

function cellsOf({ assistant, isNamed, tokens, files, listed, losses, repeats }: Row): string[] {
  const names = (paths: string[]): string => listOf([...new Set(paths)].map(printable), 3);
  const missed = losses.flatMap(({ kind, paths }) =>
    kind === 'everything' ? 'everything' : paths.map((path) => (kind === 'cut' ? `part of ${path}` : path)),
  );
  const loaded = [names(files.map(({ path }) => path)), listed.length > 0 && countOfListed(listed)];
  return [
    assistant.name + (isNamed ? ' *' : ''),
    grouped(tokens),
    loaded.filter(Boolean).join('; '),
    names(missed),
    repeats.length > 0 ? `${names(repeats.map(({ path }) => path))} (${plural(tokensOf(repeats), 'token')})` : '',
  ].map((cell) => cell || NOTHING);
}

function countOfListed(listed: Delivery['listed']): string {
  const commands = listed.filter(({ file }) => formatOf(file)?.format.kind === 'command').length;
  const skills = listed.length - commands;
  return [skills > 0 ? plural(skills, 'skill') : [], commands > 0 ? plural(commands, 'command') : []].flat().join(', ');
}

function paragraphOf([name, tokens, ...cells]: string[], columns: number): string {
  const indent = ' '.repeat('  Gets twice  '.length);
  const lines = cells.flatMap((cell, at) => {
    const text = wrapped(cell, columns - indent.length).join(`\n${indent}`);
    return cell === NOTHING ? [] : `  ${HEAD[at + 2]}`.padEnd(indent.length) + text;
  });
  return [`${name}  ${tokens} tokens`, ...lines].join('\n');
}

/** The second column holds numbers. */
function aligned(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const padded = (cell: string, column: number): string =>
    column === 1 ? cell.padStart(widths[column] ?? 0) : cell.padEnd(widths[column] ?? 0);
  return rows.map((row) => row.map(padded).join('  ').trimEnd());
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
