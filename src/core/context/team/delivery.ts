import { isSent } from '../../base/state';
import { loadTokenCounter, type CountTokens } from '../../base/tokens';
import type { Gate } from '../../workspace/gate';
import type { Assistant, AssistantLabel } from '../assistants/assistant';
import { Coverage } from '../assistants/coverage';
import { withoutCommentBlocks } from '../assistants/imports';
import { readAs } from '../assistants/reading';
import { labelOf } from '../assistants/table';
import { candidatesOf, inspectAll } from '../inspection';
import { openGraph } from '../loader';
import { LossFinder, type Loss } from './losses';
import { RepeatFinder, type RepeatedText } from './repeats';
import { ruleInventoryOf } from './ruleInventory';
import { SharedFileFinder } from './sharedFileFinder';
import { readTeamFile } from './teamFile';

/** What the project adds to every request of an assistant that starts in its root. */
export interface StartingCost {
  /** In loading order, imported ones too. A file that arrives twice is here twice. */
  files: { path: string; file: string; tokens: number }[];
  /** The skills and commands of which it gets an entry in a list. */
  listed: { path: string; file: string; tokens: number }[];
  /** All of it, with the lines that name each file. */
  tokens: number;
}

/** `tokens` is what the later copy costs. Its text is left out, since that may hold secrets. */
export type Repeat = Omit<RepeatedText, 'text'> & { tokens: number };

/** What one assistant gets at the root. It is the same on every machine, since no home folder counts. */
export interface Delivery extends StartingCost {
  assistant: AssistantLabel;
  /** Among the root's rules, scoped rules and skills, as if the team had named the assistant. */
  losses: Loss[];
  repeats: Repeat[];
}

export async function deliveryTo(gate: Gate, assistant: Assistant): Promise<Delivery> {
  return (await deliveriesIn(gate))(assistant);
}

/** For several assistants, with the project read once. */
export async function deliveriesIn(ownGate: Gate): Promise<(assistant: Assistant) => Promise<Delivery>> {
  const finder = new SharedFileFinder(ownGate);
  const { gate } = finder;
  const [team, count] = await Promise.all([readTeamFile(gate), loadTokenCounter()]);
  const candidates = (await candidatesOf(gate, [gate.root])).filter(({ file }) => !team.excludes(file));
  const inspections = await inspectAll(await openGraph(gate, {}), candidates);
  const inventory = await ruleInventoryOf(
    finder,
    inspections.map(({ source }) => source),
  );
  return async (assistant) => {
    const coverage = new Coverage(finder, assistant);
    const { atRoot } = new RepeatFinder((await coverage.workingIn(gate.root)).sentTexts);
    return {
      assistant: labelOf(assistant),
      ...(await startingCostOf(finder, assistant, count)),
      losses: await new LossFinder(finder, coverage, inventory, 'named').all(),
      repeats: atRoot.map(({ text, ...repeat }) => ({ ...repeat, tokens: count(text) })),
    };
  };
}

export async function startingCostOf(
  finder: SharedFileFinder,
  assistant: Assistant,
  count: CountTokens,
): Promise<StartingCost> {
  const run = { folder: finder.gate.root, isProjectOnly: true };
  const { text, sources, sentTexts } = await readAs(finder, assistant, run, count);
  const files: StartingCost['files'] = [];
  for (const { path, file, text, dropsComments } of sentTexts)
    files.push({ path, file, tokens: count((dropsComments ? await withoutCommentBlocks(text) : text).trim()) });
  const listed = sources
    .filter(({ state, verdict }) => isSent(state) && verdict === 'onRequest')
    .map(({ path, file, tokens }) => ({ path, file, tokens }));
  return { files, listed, tokens: count(text) };
}
