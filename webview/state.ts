import type {
  CommandOutput,
  ConversationRow,
  DraftView,
  ModelLabel,
  Notice,
  QueuedMessage,
  ReplyBlock,
  RequestView,
  Starter,
  TextBlock,
  TurnView,
  Update,
} from '../src/protocol';

export interface PanelState {
  /** The conversation's. */
  id?: string;
  turns: TurnView[];
  /** Null when there is none, undefined until the host has said. */
  model?: ModelLabel | null;
  modelFailure?: string;
  isAgentStarting?: boolean;
  draft?: DraftView;
  request?: RequestView;
  /** Set while the list is on show. */
  history?: { rows: ConversationRow[]; notices: Notice[] };
  starters: Starter[];
  output?: CommandOutput;
  storage: Notice[];
  queue: QueuedMessage[];
}

export const initialState: PanelState = { turns: [], starters: [], storage: [], queue: [] };

export type Action = Update | { type: 'closeRequest' } | { type: 'closeHistory' } | { type: 'sent'; text: string };

/** A turn that did not change keeps its identity, which is what spares it from being drawn again. */
export function reduce(state: PanelState, action: Action): PanelState {
  switch (action.type) {
    case 'conversation':
      return {
        ...state,
        id: action.id,
        turns: action.turns.map((turn, at) => kept(state.turns[at], turn)),
        request: undefined,
      };
    case 'turn': {
      const at = state.turns.findLastIndex(({ id }) => id === action.turn.id);
      return { ...state, turns: at < 0 ? [...state.turns, action.turn] : state.turns.with(at, action.turn) };
    }
    case 'delta': {
      const grow = (turn: TurnView) => ({ ...turn, reply: appended(turn.reply, action.block) });
      return { ...state, turns: state.turns.map((turn) => (turn.id === action.turnId ? grow(turn) : turn)) };
    }
    case 'model':
      return { ...state, model: action.model ?? null, modelFailure: action.failure };
    case 'agentStart':
      return { ...state, isAgentStarting: action.isWaiting };
    case 'draft':
      return { ...state, draft: action.draft };
    case 'request':
      return { ...state, request: action.request };
    case 'closeRequest':
      return { ...state, request: undefined };
    case 'history':
      if (!action.open && !state.history) return state;
      return {
        ...state,
        history: { rows: action.rows, notices: action.notices },
        ...(action.open && { request: undefined }),
      };
    case 'closeHistory':
      return { ...state, history: undefined };
    // The composer is wanted, and a dialog would be in its way.
    case 'focus':
    case 'addToDraft':
      return { ...state, history: undefined, request: undefined };
    case 'starters':
      return { ...state, starters: action.starters };
    case 'output':
      return { ...state, output: action.output };
    // It is on show from the moment it leaves the box, however slow the host is.
    case 'sent':
      return {
        ...state,
        queue: [...state.queue, { id: `sent ${state.queue.length}`, text: action.text, isArriving: true }],
      };
    case 'queue':
      return { ...state, queue: action.messages };
    case 'storage':
      return { ...state, storage: action.notices };
    default:
      return state;
  }
}

function kept(old: TurnView | undefined, turn: TurnView): TurnView {
  return old?.id === turn.id && JSON.stringify(old) === JSON.stringify(turn) ? old : turn;
}

function appended(reply: ReplyBlock[], block: TextBlock): ReplyBlock[] {
  const last = reply.at(-1);
  return last?.type === block.type ? reply.with(-1, { ...last, text: last.text + block.text }) : [...reply, block];
}
