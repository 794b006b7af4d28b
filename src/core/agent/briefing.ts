import type { Turn } from '../chat/conversation';
import { section, textOf, type Section } from '../chat/sections';
import { fingerprintOf } from '../context/document';
import type { Source } from '../context/projectContext';
import type { CountTokens } from '../tokens';
import type { OwnFile } from './hermesReading';
import { nameOf, needsTranscript, type AgentMemory, type TurnName } from './memory';
import { commandIn, type AgentSession } from './session';
import { standingNews } from './standingNews';

/** The parts of a request as any other model would get it. */
export interface BriefingJob {
  session: Pick<AgentSession, 'id' | 'epoch' | 'commands'>;
  memory?: AgentMemory;
  earlier: Turn[];
  turn: TurnName;
  /** As typed. */
  text: string;
  /** All that stands before the history: instructions, rules and pins. */
  standing: Section[];
  /** Sent only if `needsTranscript`. */
  history: Section[];
  /** What was typed, then each attachment. */
  message: Section[];
  /** The rule files behind `standing`. */
  sources: Source[];
  /** What the agent reads by itself. */
  ownFiles: OwnFile[];
}

export interface Briefing {
  /** All that the agent gets, in the user's role. */
  sections: Section[];
  /** The paths to show as "expected to be read by the agent". */
  expected: string[];
  /** The labels of what is left out because the agent has it from an earlier turn. */
  alreadySent: string[];
  /** To store as the turn begins. It takes nothing for delivered, since the turn may fail. */
  started: AgentMemory;
  /** To store once the turn is done. */
  finished: AgentMemory;
}

/** Decides what an agent is sent this turn: what it lacks, and whatever is in doubt. */
export async function briefAgent(job: BriefingJob, count: CountTokens): Promise<Briefing> {
  const { session, text, message } = job;
  const before = recall(job);
  if (commandIn(text, session.commands)) {
    const sections = [section('user', message[0]?.label ?? 'Command', text.trim(), count)];
    return { sections, expected: [], alreadySent: [], started: before, finished: before };
  }

  const ownReading = ownReadingOf(job.ownFiles, before);
  const news = await standingNews(job, { ...before, ownReading }, count);
  const attached = new Map(before.attached);
  const alreadySent = [...news.alreadySent];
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
  const transcript = needsTranscript(job.memory, session) ? asTranscript(await once(job.history), count) : [];
  const context = [...news.sections, ...transcript];
  const lead = context.length > 0 ? [section('user', 'Heading', "# The user's message", count)] : [];
  const sections = [...context, ...lead, ...(await once(message))];

  const labels = Object.keys({ ...before.standing, ...news.standing });
  const unchanged = (label: string) => (before.standing[label] === news.standing[label] && news.standing[label]) || '';
  const sure = {
    standing: Object.fromEntries(labels.map((label) => [label, unchanged(label)])),
    attached: before.attached.filter(([name, print]) => attached.get(name) === print),
  };
  return {
    sections,
    expected: news.expected,
    alreadySent,
    started: { ...before, ownReading, ...sure },
    finished: { ...before, ownReading, isBriefed: true, standing: news.standing, attached: [...attached] },
  };
}

/** The agent keeps the text that it read as the session began. A file that has changed since is ours to send for good. */
function ownReadingOf(files: OwnFile[], { isBriefed, ownReading }: AgentMemory): Record<string, string> {
  const intact = files.filter(({ realPath, fingerprint }) => !isBriefed || ownReading[realPath] === fingerprint);
  return Object.fromEntries(intact.map(({ realPath, fingerprint }) => [realPath, fingerprint ?? '']));
}

/** What can still be counted on, with this turn added. */
function recall({ memory, session: { id, epoch }, earlier, turn }: BriefingJob): AgentMemory {
  const turns = [...earlier.filter(({ sent }) => sent), turn].map(nameOf);
  const blank = { session: id, epoch, turns, isBriefed: false, standing: {}, attached: [], ownReading: {} };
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
    return section('user', each.label, heading + textOf(each.part), count);
  });
  return [section('user', 'Transcript', opening, count), ...spoken];
}
