import type { AgentMemory, Turn } from '../conversation/conversation';

export type TurnName = Pick<Turn, 'id' | 'version'>;

export const turnKeyOf = ({ id, version }: TurnName): string => `${id}/${version}`;

/** An agent cannot rewind or skip: its session goes on only if it has had just the turns that are there now. */
export function sessionToResume(memory: AgentMemory | undefined, earlier: Turn[]): string | undefined {
  if (!memory) return undefined;
  const present = new Set(earlier.map(turnKeyOf));
  const isWhole = earlier.every((turn) => !turn.sent || memory.turns.includes(turnKeyOf(turn)));
  return isWhole && memory.turns.every((name) => present.has(name)) ? memory.session : undefined;
}

/** Whether the earlier turns must be sent, because this session has not had them. */
export const needsTranscript = (memory: AgentMemory | undefined, session: { id: string }): boolean =>
  memory?.session !== session.id || !memory.isBriefed;

/** What one request leaves out for an agent, and what the agent then has. */
export interface AgentDelivery {
  /** The paths to show as "expected to be read by the agent". */
  expected: string[];
  /** The labels of what is left out because the agent has it from an earlier turn. */
  alreadySent: string[];
  /** To store as the turn begins. It takes nothing for delivered, since the turn may fail. */
  started: AgentMemory;
  /** To store once the turn is done. */
  finished: AgentMemory;
}
