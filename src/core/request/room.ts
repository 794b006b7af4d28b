import { DEFAULT_WINDOW } from '../base/tokens';
import type { Conversation, Sent } from '../conversation/conversation';
import type { ChosenModel } from '../model/backend';
import type { ModelInfo } from '../model/messages';

/** How a model's window is shared between a request and its reply. */
export interface Room {
  window: number;
  replyTokens: number;
  /** What the reply takes of the window. */
  reserved: number;
  /** How many tokens the provider counts for each that we estimate. */
  ratio: number;
  /** The most that a request may take, by our estimate. */
  input: number;
}

const MOST_FOR_REPLY = 16_000;
// A chat template and a provider's own words about tools add this much at most, however long the request is.
const FIXED_TOKENS = 500;
const HIGHEST_RATIO = 3;
/** After a refusal that gives no count, the next request takes at most this share of the refused one. */
const SHARE_AFTER_REFUSAL = 0.8;

type History = Pick<Conversation, 'turns' | 'refused'>;

export function roomOf(chosen: ChosenModel | undefined, history: History): Room {
  const window = chosen?.model.window ?? DEFAULT_WINDOW;
  const replyTokens = Math.min(MOST_FOR_REPLY, Math.floor(window / 5));
  const reserved = chosen?.model.limitsInputOnly ? 0 : replyTokens;
  const ratio = chosen ? ratioOf(chosen, history) : 1;
  return { window, replyTokens, reserved, ratio, input: Math.floor((window - reserved) / ratio) };
}

/** From the last request that this model counted. Never below one: a low count may mean that the server cut it. */
function ratioOf({ model, session }: ChosenModel, { turns, refused }: History): number {
  if (session || model.addsContext) return 1;
  const counted = [...turns.map(({ sent }) => sent), refused].map((each) => countedBy(model, each)).findLast(Boolean);
  if (!counted) return 1;
  return Math.min(HIGHEST_RATIO, Math.max(1, (counted.reported - FIXED_TOKENS) / counted.estimated));
}

/** What a refusal as too long tells of the model's count. Nothing, if no error in our estimate could explain it. */
export function countedInRefusal(chosen: ChosenModel, estimated: number, reported?: number): Sent['counted'] {
  if (reported) return { estimated, reported };
  const { window, reserved } = roomOf(chosen, { turns: [] });
  if (estimated * HIGHEST_RATIO < window - reserved) return undefined;
  return { estimated, reported: Math.ceil((window - reserved) / SHARE_AFTER_REFUSAL) + FIXED_TOKENS };
}

export const countedBy = ({ provider, model }: ModelInfo, sent?: Pick<Sent, 'model' | 'counted'>): Sent['counted'] =>
  sent?.model.model === model && sent.model.provider === provider ? sent.counted : undefined;
