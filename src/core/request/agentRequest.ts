import type { Notice } from '../../protocol';
import { isSent } from '../base/state';
import { listOf } from '../base/text';
import { tokensOf, type CountTokens } from '../base/tokens';
import { loadedBy, type OwnFile } from '../context/assistants/ownFiles';
import { assistantWithId } from '../context/assistants/table';
import { fingerprintOf } from '../context/document';
import { flattenSources } from '../context/projectContext';
import { sectionsAt, type AgentMemory } from '../conversation/conversation';
import { secretsOf } from '../conversation/conversationSecrets';
import { commandIn, type AgentSession } from '../model/agentSession';
import { gated, section, textOf, type Section } from '../model/sections';
import { turnKeyOf, needsTranscript, type AgentDelivery, type TurnName } from './agentMemory';
import type { Gathered } from './gather';
import { AGENT_INSTRUCTION, THEORY_INSTRUCTION } from './instructions';
import { layOut, ruleSection, type Prepared, type RequestPlace } from './layOut';
import { withoutKnownFiles } from './withoutKnownFiles';

export interface AgentPlace extends RequestPlace {
  /** Absent for a draft. */
  turn?: TurnName;
  /** Goes after the message, once a session. */
  extra?: Section[];
}

const CHANGED = 'The project context has changed. What follows adds to it, or replaces the part of the same name.';

/** The request as for any model, less what the agent has already. Whatever is in doubt is sent. */
export async function layOutForAgent(place: AgentPlace, gathered: Gathered, session: AgentSession): Promise<Prepared> {
  const omitsHistory = !needsTranscript(place.conversation.agent, session);
  const whole = layOut(place, gathered, { omitsHistory, tools: [] });
  const { sections: lacking, ...delivery } = await whatAgentLacks(place, whole, session);
  const sections = lacking.map((each) => gated(each, secretsOf(place.conversation), gathered.count));
  const tokens = tokensOf(sections);
  const fits = tokens + whole.replyTokens <= whole.budget.window;
  const notices = [...(omitsHistory ? alreadySentNotices(whole) : []), ...whole.notices];
  return { ...whole, sections, tokens, notices, delivery, overflow: fits ? undefined : whole.overflow };
}

/** A session cannot be made to forget. */
function alreadySentNotices({ conversation, earlier, gathered: { withholding } }: Prepared): Notice[] {
  const { since = 0 } = conversation.agent ?? {};
  const sent = earlier.slice(since).flatMap((turn) => sectionsAt(conversation, turn.sent?.sections ?? []));
  const names = listOf(withholding.namesIn(sent));
  const text = `The agent already has the text of ${names}, which is no longer allowed. Start a new chat to be rid of it.`;
  return names ? [{ severity: 'warning', text }] : [];
}

async function whatAgentLacks(
  place: AgentPlace,
  whole: Prepared,
  session: AgentSession,
): Promise<AgentDelivery & { sections: Section[] }> {
  const { text, count } = whole.gathered;
  const before = recall(place, session);
  if (commandIn(text, session.commands)) {
    const sections = [{ ...section('user', whole.message[0]?.label ?? 'Command', text.trim(), count), isTyped: true }];
    return { sections, expected: [], alreadySent: [], started: before, finished: before };
  }

  const ownFiles = await ownFilesOf(session, whole.gathered);
  const ownReading = ownReadingOf(ownFiles, before);
  const rules = await rulesAndPinsToSend(whole, ownFiles, { ...before, ownReading });
  const attached = new Map(before.attached);
  const alreadySent = [...rules.alreadySent];
  const once = async (sections: Section[]) => {
    const fresh: Section[] = [];
    for (const each of sections) {
      const name = each.key === undefined ? undefined : `${each.part.type} ${each.key}`;
      const print = await fingerprintOf(JSON.stringify(each.part));
      const isKnown = name !== undefined && attached.get(name) === print;
      if (name !== undefined) attached.set(name, print);
      if (isKnown) alreadySent.push(each.label);
      fresh.push(isKnown ? section('user', each.label, `[${each.label} is as it was attached earlier.]`, count) : each);
    }
    return fresh;
  };
  const context = [...rules.sections, ...asTranscript(await once(whole.history), count)];
  const lead = context.length > 0 ? [section('user', 'Heading', "# The user's message", count)] : [];
  const sections = [...context, ...lead, ...(await once([...whole.message, ...(place.extra ?? [])]))];

  const { fingerprints } = rules;
  const labels = Object.keys({ ...before.standing, ...fingerprints });
  const unchanged = (label: string) => (before.standing[label] === fingerprints[label] && fingerprints[label]) || '';
  const sure = {
    standing: Object.fromEntries(labels.map((label) => [label, unchanged(label)])),
    attached: before.attached.filter(([name, print]) => attached.get(name) === print),
  };
  return {
    sections,
    expected: rules.expected,
    alreadySent,
    started: { ...before, ownReading, ...sure },
    finished: { ...before, ownReading, isBriefed: true, standing: fingerprints, attached: [...attached] },
  };
}

/** An agent that is not in the table is taken to read nothing. */
async function ownFilesOf({ assistant: id, startedAt }: AgentSession, { project }: Gathered): Promise<OwnFile[]> {
  const assistant = assistantWithId(id);
  if (!assistant || !project) return [];
  const { gate } = project.host;
  const start = { folder: project.request.folder, startedAt };
  const { files } = await loadedBy(gate, assistant, start);
  const readsProject = (await assistant.agent?.trusts?.(gate, start)) ?? true;
  return files.filter(({ realPath }) => readsProject || !gate.rootOf(realPath));
}

/** The instructions, rules and pins that the agent does not have as they now are. */
async function rulesAndPinsToSend({ gathered, pinned }: Prepared, ownFiles: OwnFile[], memory: AgentMemory) {
  const { count } = gathered;
  const context = gathered.project?.context;
  const known = new Set(ownFiles.map(({ realPath }) => realPath).filter((realPath) => memory.ownReading[realPath]));
  const texts = [
    { label: 'Standing instruction', text: AGENT_INSTRUCTION },
    { label: 'Theory instruction', text: context?.config.theory ? THEORY_INSTRUCTION : '' },
    ...(context?.sections ?? []).map((each) => ({ ...each, text: withoutKnownFiles(each, known) })),
  ];
  const wanted = [...texts.flatMap((each) => (each.text ? ruleSection('user', each, count) : [])), ...pinned];

  const fingerprints = new Map<string, string>();
  const sections: Section[] = [];
  const alreadySent: string[] = [];
  for (const each of wanted) {
    // An image and its caption share a label.
    const name = fingerprints.has(each.label) ? `${each.label} (${each.part.type})` : each.label;
    const print = await fingerprintOf(JSON.stringify(each.part));
    fingerprints.set(name, print);
    if (memory.standing[name] === print) alreadySent.push(each.label);
    else sections.push(each);
  }

  // Listed, so that the agent is told when one of them is deleted.
  for (const { path } of ownFiles) if (!fingerprints.has(path)) fingerprints.set(path, '');
  const withdrawn = Object.keys(memory.standing).filter((label) => !fingerprints.has(label));
  if (sections.length > 0 && alreadySent.length > 0) sections.unshift(section('user', 'Changes', CHANGED, count));
  if (withdrawn.length > 0)
    sections.push(section('user', 'Withdrawn', `These no longer apply: ${withdrawn.join(', ')}.`, count));

  const sent = flattenSources(context?.sources ?? []).filter(({ state }) => isSent(state));
  const isOurs = (realPath: string) => !known.has(realPath) && sent.some((source) => source.realPath === realPath);
  const expected = ownFiles.filter(({ realPath }) => !isOurs(realPath)).map(({ path }) => path);
  return { sections, alreadySent, expected, fingerprints: Object.fromEntries(fingerprints) };
}

/** The agent keeps the text that it read as the session began. A file that has changed since is ours to send for good. */
function ownReadingOf(files: OwnFile[], { isBriefed, ownReading }: AgentMemory): Record<string, string> {
  const intact = files.filter(({ realPath, fingerprint }) => !isBriefed || ownReading[realPath] === fingerprint);
  return Object.fromEntries(intact.map(({ realPath, fingerprint }) => [realPath, fingerprint ?? '']));
}

/** What can still be counted on, with this turn added. */
function recall(place: AgentPlace, { id, epoch }: AgentSession): AgentMemory {
  const { conversation, earlier, turn = { id: 'draft', version: 1 } } = place;
  const memory = conversation.agent;
  const turns = [...earlier.filter(({ sent }) => sent), turn].map(turnKeyOf);
  const blank = {
    session: id,
    epoch,
    turns,
    since: earlier.length,
    isBriefed: false,
    standing: {},
    attached: [],
    ownReading: {},
  };
  if (memory?.session !== id) return blank;
  if (memory.epoch === epoch) return { ...memory, turns };
  const standing = Object.fromEntries(Object.keys(memory.standing).map((label) => [label, '']));
  return { ...memory, epoch, turns, standing, attached: [] };
}

/** An agent takes only the user's words, so each speaker gets a heading. */
function asTranscript(history: Section[], count: CountTokens): Section[] {
  if (history.length === 0) return [];
  const opening = '# The conversation so far\n\nWhat was done to files in it is not undone.';
  const spoken = history.map((each, index): Section => {
    if (each.part.type === 'image') return each;
    const heading =
      each.role === history[index - 1]?.role ? '' : `## ${each.role === 'user' ? 'User' : 'Assistant'}\n\n`;
    return { ...section('user', each.label, heading + textOf(each.part), count), drawnFrom: each.drawnFrom };
  });
  return [section('user', 'Transcript', opening, count), ...spoken];
}

/** Why an agent's request lacks what another model's would hold. */
export function deliveryNotices(delivery?: AgentDelivery): Notice[] {
  const hint = (opening: string, names: string[] = []): Notice[] =>
    names.length > 0 ? [{ severity: 'hint', text: `${opening}: ${names.join(', ')}.` }] : [];
  return [
    ...hint('Expected to be read by the agent', delivery?.expected),
    ...hint('Not repeated, since the agent has them from an earlier turn', delivery?.alreadySent),
  ];
}
