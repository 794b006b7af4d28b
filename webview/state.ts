import type { DraftView, ModelLabel, ReplyBlock, RequestView, TurnView, Update } from '../src/protocol';

export interface PanelState {
  turns: TurnView[];
  /** Null when there is none, undefined until the host has said. */
  model?: ModelLabel | null;
  draft?: DraftView;
  request?: RequestView;
}

export type Action = Update | { type: 'closeRequest' };

/** A turn that did not change keeps its identity, which is what spares it from being drawn again. */
export function reduce(state: PanelState, action: Action): PanelState {
  switch (action.type) {
    case 'conversation':
      return { ...state, turns: action.turns, request: undefined };
    case 'turn': {
      const at = state.turns.findLastIndex(({ id }) => id === action.turn.id);
      return { ...state, turns: at < 0 ? [...state.turns, action.turn] : state.turns.with(at, action.turn) };
    }
    case 'delta': {
      const grow = (turn: TurnView) => ({ ...turn, reply: appended(turn.reply, action.block) });
      return { ...state, turns: state.turns.map((turn) => (turn.id === action.turnId ? grow(turn) : turn)) };
    }
    case 'model':
      return { ...state, model: action.model ?? null };
    case 'draft':
      return { ...state, draft: action.draft };
    case 'request':
      return { ...state, request: action.request };
    case 'closeRequest':
      return { ...state, request: undefined };
    default:
      return state;
  }
}

function appended(reply: ReplyBlock[], block: ReplyBlock): ReplyBlock[] {
  const last = reply.at(-1);
  return last?.type === block.type ? reply.with(-1, { ...last, text: last.text + block.text }) : [...reply, block];
}
