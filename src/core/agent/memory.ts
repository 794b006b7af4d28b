import type { Turn } from '../chat/conversation';

/** What a conversation's agent has been told. Plain data, stored with the conversation. */
export interface AgentMemory {
  session: string;
  /** The session's epoch when `told` was true. */
  epoch: string;
  /** Each version of a turn that the session has had, directly or in a transcript. */
  turns: string[];
  /** False while the session has had only its own slash commands. */
  isBriefed: boolean;
  /** The fingerprint of each rule and pin, by label. Empty where it is unsure what arrived. */
  standing: Record<string, string>;
  /** The fingerprint of what each mention last attached. */
  attached: [name: string, fingerprint: string][];
  /** The fingerprint of each file that the agent read by itself as the session began, by real path. */
  ownReading: Record<string, string>;
}

export type TurnName = Pick<Turn, 'id' | 'version'>;

export const nameOf = ({ id, version }: TurnName): string => `${id}/${version}`;

/** An agent cannot rewind or skip: its session goes on only if it has had just the turns that are there now. */
export function sessionToResume(memory: AgentMemory | undefined, earlier: Turn[]): string | undefined {
  if (!memory) return undefined;
  const present = new Set(earlier.map(nameOf));
  const isWhole = earlier.every((turn) => !turn.sent || memory.turns.includes(nameOf(turn)));
  return isWhole && memory.turns.every((name) => present.has(name)) ? memory.session : undefined;
}

/** Whether the earlier turns must be sent, because this session has not had them. */
export const needsTranscript = (memory: AgentMemory | undefined, session: { id: string }): boolean =>
  memory?.session !== session.id || !memory.isBriefed;
