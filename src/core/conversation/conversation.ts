import type { Activity, Chip, DiffView, ModelLabel, Notice, TurnView } from '../../protocol';
import type { FailureKind } from '../model/backend';
import type { Part } from '../model/messages';
import type { GatedSection, Section } from '../model/sections';
import type { FileForm } from '../tools/fileChange';
import type { FileChange } from '../workspace/changes';
import type { ProposedEdit } from '../tools/tool';

/** Plain data that survives JSON. Raise the version with any change that an older reader would misread. */
export interface Conversation {
  version: 2;
  id: string;
  /** Set once the user has named it. */
  title?: string;
  /** When its last turn began, in milliseconds since 1970. */
  updatedAt: number;
  /** The primary folder's real path, fixed by the first request. */
  folder?: string;
  /** Every file that has been in play, so that a rule which has applied keeps applying. */
  filesInPlay: string[];
  turns: Turn[];
  /** What Retry and Edit replaced. Each list is another version of a turn, then the turns that followed it. */
  shelved: Turn[][];
  /** Each distinct section that was sent. Requests repeat one another, so turns hold indexes. It only grows. */
  sections: Section[];
  agent?: AgentMemory;
  /** A request that was refused as too long, until a later one is counted. Retry drops the turn that made it. */
  refused?: Pick<Sent, 'model' | 'counted'>;
}

export type ReplyPart = Part | Activity;

export interface Turn {
  /** The same for all its versions. */
  id: string;
  version: number;
  /** As typed. */
  text: string;
  status: TurnView['status'];
  attachments: Chip[];
  notices: Notice[];
  /** In the order they came, with tool calls, their results and a provider's opaque blocks. */
  reply: ReplyPart[];
  /** By a tool call's id, the real paths of the files that it or its result draws on. */
  drawnFrom?: Record<string, string[]>;
  /** What its calls did to files, in order. */
  changes?: MadeChange[];
  /** By a change's id, whether this turn told the model that it is undone, or that it stands. */
  toldUndone?: Record<string, boolean>;
  /** Set where the reply is a summary: how many turns, from the first, it stands for. */
  summarizes?: number;
  /** Set on a rewrite of THEORY.MD, which is no part of the history. A proposal is here until it is answered. */
  theory?: { occasion: string; proposal?: ProposedEdit };
  /** Why the model asked for a rewrite. */
  theoryReason?: string;
  /** THEORY.MD changed while an agent had this turn. */
  wroteTheory?: boolean;
  /** In milliseconds since 1970. */
  time?: { startedAt: number; endedAt: number };
  sent?: Sent;
  usage?: { inputTokens?: number; outputTokens?: number };
  failure?: Failure;
}

export interface MadeChange extends FileChange {
  /** It counts up through the conversation and its versions. */
  id: number;
  /** Of the file before the change. */
  form: FileForm;
  diff: DiffView;
  /** As last seen. */
  isUndone?: boolean;
  /** The change, or its undoing, is only in the editor so far. */
  isUnsaved: boolean;
  /** Why Undo left it alone. */
  fault?: string;
}

export interface Sent {
  model: ModelLabel;
  /** The whole request. */
  sections: number[];
  /** The requests before that one, where the turn took several. */
  earlier?: number[][];
  /** This turn's own message, for later requests: what was typed, then each attachment. */
  message: number[];
  /** What was wrong with the rules at the time. */
  ruleNotices: Notice[];
  replyTokens: number;
  tokens: number;
  /** Our count and the model's of one request: the last that it counted. The turn's `usage` is a sum. */
  counted?: { estimated: number; reported: number };
}

/** What a conversation's agent has been told. Plain data, stored with the conversation. */
export interface AgentMemory {
  session: string;
  /** The session's epoch when `told` was true. */
  epoch: string;
  /** Each version of a turn that the session has had, directly or in a transcript. */
  turns: string[];
  /** How many turns came before the session began. */
  since?: number;
  /** False while the session has had only its own slash commands. */
  isBriefed: boolean;
  /** The fingerprint of each rule and pin, by label. Empty where it is unsure what arrived. */
  standing: Record<string, string>;
  /** The fingerprint of what each mention last attached. */
  attached: [name: string, fingerprint: string][];
  /** The fingerprint of each file that the agent read by itself as the session began, by real path. */
  ownReading: Record<string, string>;
}

export interface Failure {
  kind: FailureKind | 'internal';
  message: string;
}

export const newConversation = (id: string): Conversation => ({
  version: 2,
  id,
  updatedAt: Date.now(),
  filesInPlay: [],
  turns: [],
  shelved: [],
  sections: [],
});

export const newTurn = (id: string, text: string): Turn => ({
  id,
  version: 1,
  text,
  status: 'running',
  attachments: [],
  notices: [],
  reply: [],
});

const MAX_TITLE = 60;

/** On one line, and no longer than a title. */
function startOf(text: string): string {
  const letters = [...text.trim().slice(0, 1000).replace(/\s+/g, ' ')];
  if (letters.length <= MAX_TITLE) return letters.join('');
  const kept = letters.slice(0, MAX_TITLE - 1).join('');
  return `${kept.trimEnd()}…`;
}

export const titleOf = ({ title, turns }: Conversation): string =>
  title || startOf(turns.find(({ text }) => text)?.text ?? 'New chat');

/** Chats of one title mostly share their first message, so this is the last one, or the reply where there is no other. */
export function latestWordsOf({ turns }: Conversation): string {
  const last = turns.findLast(({ text }) => text);
  const words = last === turns[0] ? last?.reply.findLast((part) => part.type === 'text') : last;
  return startOf(words?.text ?? '');
}

export const sectionsAt = ({ sections }: Conversation, indexes: number[]): Section[] =>
  indexes.flatMap((index) => sections[index] ?? []);

/** Stores the sections that are new, and returns the index of each. */
export function keepSections(conversation: Conversation, sections: GatedSection[]): number[] {
  const kept = conversation.sections;
  return sections.map((section) => {
    const index = kept.findLastIndex((other) => other === section || isSame(other, section));
    return index < 0 ? kept.push(section) - 1 : index;
  });
}

const isSame = (a: Section, b: Section): boolean =>
  a.label === b.label && a.tokens === b.tokens && JSON.stringify(a) === JSON.stringify(b);
