import { tokensOf, type CountTokens } from '../../base/tokens';
import type { Assistant } from '../../context/assistants/assistant';
import type { RecordFormat } from '../../context/assistants/records';
import { resolveFrom, toCorePath } from '../../workspace/paths';
import type { CheckoutRules } from './checkoutRules';
import { missedRules } from './missedRules';
import { safeName, type Difference, type Session, type SessionWindow } from './session';
import type { Moment, RulesStay, Timeline } from './timeline';
import { matchRules } from './unnamedRules';
import { SessionUsage, type CountedStay, type RuleLoad } from './usage';

export interface SessionSetting {
  assistant: Assistant;
  format: RecordFormat;
  startedAt: number;
  checkout: CheckoutRules;
  /** From an absolute path in the record to the same file in `checkout`. One outside the project stays as it is. */
  inCheckout: (path: string) => string;
  count: CountTokens;
}

/** Results and messages are too many to count exactly. */
const CHARACTERS_IN_A_TOKEN = 4;
const MOST_READS = 5;

const estimate = (characters: number): number => Math.ceil(characters / CHARACTERS_IN_A_TOKEN);

/** All that is kept of a session: names and counts. What its subagents loaded, used and edited counts too. */
export async function summarize(main: Timeline, subagents: Timeline[], setting: SessionSetting): Promise<Session> {
  const { assistant, format, startedAt, checkout, inCheckout, count } = setting;
  const folder = inCheckout(toCorePath(main.facts.folder));
  const fileAt = (path: string, from = folder) => inCheckout(resolveFrom(from, path));
  const shown = (file: string) => safeName(checkout.finder.gate.display(file));
  const readsOf = ({ reads }: Timeline) =>
    [...reads].map(([path, characters]) => ({ file: fileAt(path), tokens: estimate(characters) }));

  const usage = new SessionUsage(shown, count);
  const loadsOf = async (timeline: Timeline) => {
    const loads: RuleLoad[] = [];
    for (const stay of timeline.rules) loads.push(...(await loadsIn(stay, setting, folder, fileAt)));
    return loads;
  };
  const loads = await loadsOf(main);
  usage.add(main, loads);
  for (const timeline of subagents) {
    const later = (await loadsOf(timeline)).map((load): RuleLoad =>
      load.when === 'start' ? { ...load, when: 'later' } : load,
    );
    const filesRead = readsOf(timeline).map(({ file }) => file);
    const stay = { when: 'later' as const, from: timeline.firstReadAt ?? 0, until: Infinity, isInferred: true };
    for (const file of format.omitsSubagentsRules ? await checkout.broughtBy(assistant, folder, filesRead) : [])
      later.push({ ...stay, file: await checkout.targetOf(file), tokens: count((await checkout.parsed(file)).text) });
    usage.add(timeline, later);
  }

  const rulesRecorded =
    main.rules.some(({ when }) => when === 'start') || (await checkout.expectedAtStart(assistant, folder)).length === 0;
  const reads = readsOf(main);
  const edits = [main, ...subagents].flatMap((timeline) => [...timeline.edits].map((path) => fileAt(path)));
  const loaded = new Set(usage.rules.keys());
  const missed = rulesRecorded ? await missedRules(checkout, assistant, { folder, startedAt, edits, loaded }) : [];
  const listings = main.listings.map((stay) => ({ ...stay, tokens: count(stay.text) }));
  const differences = rulesRecorded ? await differencesOf(loads, reads, setting, folder) : undefined;

  return {
    id: safeName(main.facts.id),
    assistant: assistant.id,
    version: safeName(main.facts.version) || null,
    startedAt: new Date(startedAt).toISOString(),
    folder: shown(folder),
    requests: subagents.reduce((sum, { requests }) => sum + requests, main.requests),
    compactions: main.compactions,
    rules: [...usage.rules.values()],
    rulesRecorded,
    unnamedRuleTokens: loads.reduce((most, { file, tokens }) => (file ? most : Math.max(most, tokens)), 0),
    actionsRecorded: main.hasActions,
    skills: [...usage.skills.values()],
    listedSkills: [...usage.listed.values()],
    tools: [...usage.tools.values()],
    window: windowOf(main, rulesRecorded ? loads : undefined, listings),
    largestReads: reads
      .toSorted((a, b) => b.tokens - a.tokens)
      .slice(0, MOST_READS)
      .map(({ file, tokens }) => ({ path: shown(file), tokens })),
    missedRules: missed.map(({ path, edited, reason }) => ({
      path: shown(path),
      edited: shown(edited),
      reason: safeName(reason),
    })),
    differences: differences?.map(({ path, loaded }) => ({ path: shown(path), loaded })) ?? null,
  };
}

/** Fills in, from the files of today, the names or the texts that the record lacks. */
async function loadsIn(
  { rules, ...stay }: RulesStay,
  { assistant, checkout, count }: SessionSetting,
  folder: string,
  fileAt: (path: string, from?: string) => string,
): Promise<RuleLoad[]> {
  const { gate } = checkout.finder;
  const loads: RuleLoad[] = [];
  const add = async (file: string | undefined, text: string, isInferred?: boolean) =>
    loads.push({ ...stay, file: file && (await checkout.targetOf(file)), tokens: count(text.trim()), isInferred });

  const unnamed = rules.filter(({ path }) => !path);
  if (unnamed.length > 0) {
    const { matched, rest } = matchRules(unnamed, await checkout.candidatesFor(assistant, folder));
    for (const { file, text, isInferred } of matched) await add(file, text, isInferred);
    if (rest) await add(undefined, rest);
  }
  for (const { path, text } of rules) {
    if (!path) continue;
    const file = fileAt(path, stay.when === 'read' ? folder : gate.root);
    // Another project's rule file is just a file that was read.
    if (stay.when === 'read' && !gate.rootOf(file)) continue;
    await add(file, text ?? (await checkout.parsed(file)).text);
    for (const imported of text === undefined ? await checkout.importsOf(assistant, file) : [])
      await add(imported, (await checkout.parsed(imported)).text, true);
  }
  return loads;
}

/** Only the project's files are compared, and only what the assistant loaded by itself. */
async function differencesOf(
  loads: RuleLoad[],
  reads: { file: string }[],
  { assistant, checkout, startedAt }: SessionSetting,
  folder: string,
): Promise<Difference[] | undefined> {
  const { gate } = checkout.finder;
  const own = loads.filter(({ when }) => when === 'start' || when === 'later');
  const filesOf = (some: { file?: string }[]) => [
    ...new Set(some.flatMap(({ file }) => (file && gate.rootOf(file) ? file : []))),
  ];
  const [loaded, arrived] = [filesOf(own), filesOf(loads)];
  const predicted = await checkout.prediction(assistant, { folder, startedAt, reads: filesOf(reads), loaded });
  return (
    predicted && [
      ...[...new Set(predicted.must)].flatMap((path) => (arrived.includes(path) ? [] : { path, loaded: false })),
      ...loaded.flatMap((path) => (predicted.may.includes(path) ? [] : { path, loaded: true })),
    ]
  );
}

/**
 * No record gives the parts. The assistant's own prompt is what its first request held besides all that we can count.
 * Results and conversation share the rest of the fullest request by their lengths.
 */
function windowOf(timeline: Timeline, loads: RuleLoad[] | undefined, listings: CountedStay[]): SessionWindow {
  const none: Moment = { request: 0, tokens: 0, toolResults: 0, conversation: 0 };
  const { first = none, fullest = none } = timeline;
  const heldAt = ({ request }: Moment, stays: CountedStay[] = []) =>
    tokensOf(stays.filter(({ from, until }) => from <= request && request < until));
  const gatheredAt = ({ toolResults, conversation }: Moment) => estimate(toolResults + conversation);
  const fixedAt = (moment: Moment) => heldAt(moment, loads) + heldAt(moment, listings);

  // Some model servers report a made-up count, far below the rules that the request is known to hold.
  const isRecorded = fullest.tokens > fixedAt(fullest) / 2;
  const room = isRecorded ? Math.max(0, fullest.tokens - fixedAt(fullest)) : gatheredAt(fullest);
  const prompt = !isRecorded ? 0 : Math.min(room, Math.max(0, first.tokens - fixedAt(first) - gatheredAt(first)));
  const resultsShare = fullest.toolResults / (fullest.toolResults + fullest.conversation || 1);
  const toolResults = Math.round((room - prompt) * resultsShare);
  return {
    tokens: isRecorded ? fullest.tokens : fixedAt(fullest) + room,
    isRecorded,
    size: timeline.size || null,
    prompt: isRecorded ? prompt : null,
    rules: loads ? heldAt(fullest, loads) : null,
    skillList: listings.length > 0 ? heldAt(fullest, listings) : null,
    toolResults,
    conversation: room - prompt - toolResults,
  };
}
