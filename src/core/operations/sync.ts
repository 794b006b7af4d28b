import { formatProblem } from '../base/problems';
import { grouped, listOf, plural } from '../base/text';
import { tokensOf } from '../base/tokens';
import type { Assistant } from '../context/assistants/assistant';
import { assistantsInUse } from '../context/assistants/coverage';
import { ASSISTANTS } from '../context/assistants/table';
import { ProjectDraft } from '../context/sync/projectDraft';
import { Planner, type PlannerOptions } from '../context/sync/planner';
import { settingEdit } from '../context/sync/settingEdit';
import { SHARED_NAME, type SharedItem } from '../context/sync/sharedRules';
import { deliveriesIn, type Delivery } from '../context/team/delivery';
import { readTeamFile, TEAM_FILE } from '../context/team/teamFile';
import type { FileChange } from '../workspace/changes';
import type { Gate } from '../workspace/gate';
import { childOf } from '../workspace/paths';

const MOST_NAMES = 40;

export type SyncRequest = Pick<PlannerOptions, 'overwrites' | 'only' | 'signal' | 'onProgress'>;

export interface SyncPlan {
  changes: (FileChange & { reasons: string[] })[];
  /** For each assistant, what it gets at the root. */
  rows: { before: Delivery; after: Delivery }[];
  /** What the user agrees to besides the edits. */
  notes: string[];
  unsolved: string[];
  /** Whether `overwrites` would change more. */
  hasEditedCopies: boolean;
}

/** The edits that bring the shared rules to each of the team's assistants, whole and once. Nothing is written. */
export async function planSync(gate: Gate, request: SyncRequest = {}): Promise<SyncPlan> {
  const disk = ProjectDraft.of(gate);
  const team = await readTeamFile(disk.gate);
  if (team.problems[0]) throw new Error(`Mend ${TEAM_FILE} first. ${formatProblem(team.problems[0])}`);
  const uses = await assistantsInUse(disk.finder);
  // A quick fix also answers the hints on assistants that the team does not name.
  const likely = uses.filter(({ isSure }) => team.assistants.length === 0 || (isSure && request.only));
  const assistants = [...new Set([...team.assistants, ...likely.map(({ assistant }) => assistant)])];
  if (assistants.length === 0) {
    const example = `{ "assistants": ["claude", "codex"] }. The ids are ${ASSISTANTS.map(({ id }) => id).join(', ')}`;
    throw new Error(`Nothing shows which assistants this project uses. Name them in ${TEAM_FILE}, as in ${example}.`);
  }
  const signs = uses.map(({ assistant, sign }) => `${assistant.name} (${sign})`).join(', ');
  const why = `Names the assistants that the project shows signs of: ${signs}. From now on, check warns of what they miss or get twice`;
  const ids = (): string[] => assistants.map(({ id }) => id);
  const offersTeam = team.assistants.length === 0 && !request.only && !(await disk.whyUnwritable(team.file));
  const start = offersTeam
    ? disk.with(await settingEdit(disk, { file: TEAM_FILE, keys: ['assistants'] }, ids, why))
    : disk;

  const planner = new Planner(start, { ...request, assistants, excludes: (file) => team.excludes(file) });
  await planner.run();

  const [before, after] = [await deliveriesIn(disk.gate), await deliveriesIn(planner.draft.gate)];
  const rows = [];
  for (const assistant of assistants) rows.push({ before: await before(assistant), after: await after(assistant) });
  const items = planner.items.filter((item) => planner.concerns(item));
  const drift = await planner.driftLeft();
  const unread = request.only ? [] : await planner.unreadRules();
  const unsolved = [...unread, ...drift.map(({ message }) => message)];
  const gone = drift.flatMap(({ missingInclude }) => missingInclude ?? []);
  const told = new Set<string>();
  for (const item of items) {
    const own = await unsolvedOf(planner, assistants, item, gone);
    unsolved.push(...own);
    if (own.length > 0) told.add(item.file);
  }
  // Such as a skill whose header no assistant accepts, or a rule whose only line holds a secret.
  for (const { kind, rule, cause } of request.only ? [] : rows.flatMap(({ after }) => after.losses))
    if (kind !== 'drift' && !told.has(rule?.file ?? '')) unsolved.push(cause);
  if (planner.items.length + unread.length === 0)
    unsolved.push(`The project has no shared rules. Write them in ${SHARED_NAME}.`);
  return {
    changes: await planner.draft.changes(),
    rows,
    notes: await notesOn(planner, items, rows, !request.only),
    unsolved,
    hasEditedCopies: drift.some(({ isEdited }) => isEdited),
  };
}

/** What no line of `unsolved` tells, and what is no fault. */
async function notesOn(
  planner: Planner,
  items: SharedItem[],
  rows: SyncPlan['rows'],
  isWhole: boolean,
): Promise<string[]> {
  const standIns = items.filter((item) => item.kind === 'always' && item.file !== childOf(item.directory, SHARED_NAME));
  const repeating = rows.filter(({ before, after }) => tokensOf(after.repeats) > tokensOf(before.repeats));
  const unneeded = (isWhole ? await planner.unneededCopies() : []).map(
    ({ file, isList }) => `${isList ? 'the list of scoped rules in ' : ''}${planner.draft.gate.display(file)}`,
  );
  return [
    standIns.length > 0
      ? `Shared, for want of an ${SHARED_NAME} in the folder: ${listOf(standIns.map(({ path }) => path))}.`
      : [],
    repeating.length > 0
      ? `Some text will reach ${listOf(repeating.map(({ after }) => after.assistant.name))} twice, since the rules repeat one another. "hermes-context check" names the lines.`
      : [],
    unneeded.length > 0
      ? `No assistant in ${TEAM_FILE} needs these copies any more: ${listOf(unneeded, MOST_NAMES)}. They are kept up to date until you delete them.`
      : [],
  ].flat();
}

/** `gone` holds the missing includes that are told already. */
async function unsolvedOf(
  planner: Planner,
  assistants: Assistant[],
  item: SharedItem,
  gone: string[],
): Promise<string[]> {
  const withheld =
    item.kind === 'skill' ? [] : item.withheld.filter((reason) => !gone.some((path) => reason.startsWith(`${path} `)));
  const told = withheld.map((reason) => `${item.path}: ${reason}, so its text is not written out for any assistant.`);
  for (const assistant of assistants) {
    const { missing, repeated } = await planner.arrivals.of(assistant, item);
    const { sources } = await planner.arrivals.readingOf(assistant, item);
    const own = sources.find(({ file }) => file === item.file);
    if (own?.isChosen) told.push(`${assistant.name} does not get ${item.path}, which seems meant. ${own.reason}.`);
    if (missing + repeated === 0) continue;
    const obstacles = planner.obstaclesTo(assistant, item).map((obstacle) => `${obstacle}, and is left alone.`);
    const files = listOf(sources.flatMap(({ path, state }) => (state === 'loaded' ? path : [])));
    const cause = own && own.state !== 'loaded' ? `${own.reason}.` : 'No edit brings it without a loss elsewhere.';
    const remedy =
      item.kind === 'skill' ? 'Keep one of its copies.' : `It reads ${files}. Keep those lines in one file.`;
    const fault = missing
      ? `does not get ${item.kind === 'skill' ? '' : `${plural(missing, 'line')} of `}${item.path}.`
      : `gets ${item.kind === 'skill' ? '' : `${plural(repeated, 'line')} of `}${item.path} twice.`;
    const why = obstacles.length > 0 ? [...obstacles, 'Change that, and sync again.'] : [missing ? cause : remedy];
    told.push([`${assistant.name} ${fault}`, ...why].join(' '));
  }
  return told;
}

/** The table's rows, its head first. A cell shows both values where they differ. */
export function syncTable({ rows }: SyncPlan): string[][] {
  const columns: Record<string, (delivery: Delivery) => number> = {
    Files: ({ files }) => files.length,
    Tokens: ({ tokens }) => tokens,
    Losses: ({ losses }) => losses.length,
    'Repeated tokens': ({ repeats }) => tokensOf(repeats),
  };
  return [
    ['At the root', ...Object.keys(columns)],
    ...rows.map(({ before, after }) => [
      before.assistant.name,
      ...Object.values(columns).map((count) => [...new Set([count(before), count(after)])].map(grouped).join(' → ')),
    ]),
  ];
}
