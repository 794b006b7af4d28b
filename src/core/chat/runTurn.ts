import type { ReplyBlock } from '../../protocol';
import { messageOf } from '../problems';
import { BackendError, type Backend, type ModelEvent, type ModelInfo } from './backend';
import { keepSections, type Conversation, type Turn } from './conversation';
import type { Prepared } from './prepare';
import { joinSections, type Section } from './sections';
import { shortInputNotice } from './warnings';

export interface ChosenModel {
  backend: Backend;
  model: ModelInfo;
}

export interface TurnJob {
  conversation: Conversation;
  turn: Turn;
  signal: AbortSignal;
  /** More text or reasoning arrived. */
  onDelta: (block: ReplyBlock) => void;
  /** Anything else about the turn changed. */
  onChange: () => void;
}

/** Gathers the context as it is now. */
type Prepare = () => Promise<ChosenModel & { prepared: Prepared }>;

/** Sends the turn's message and fills in its reply. */
export const runTurn = (job: TurnJob, prepare: Prepare): Promise<void> => settle(job, () => exchange(job, prepare));

/** Ends the turn after `work`, and never rejects: a failure is recorded beside the message and what came of the reply. */
export async function settle(job: TurnJob, work: () => Promise<void>): Promise<void> {
  const { turn, signal } = job;
  try {
    await work();
  } catch (error) {
    const isKnown = error instanceof BackendError;
    const message = isKnown
      ? error.message
      : `The turn failed: ${messageOf(error)}. Retry, and report it if it recurs.`;
    if (!signal.aborted) turn.failure = { kind: isKnown ? error.kind : 'internal', message };
  }
  const shortInput = turn.sent && shortInputNotice(turn.sent.tokens, turn.usage?.inputTokens);
  if (shortInput) turn.notices.push(shortInput);
  turn.status = turn.failure ? 'failed' : signal.aborted ? 'stopped' : 'done';
  job.onChange();
}

async function exchange(job: TurnJob, prepare: Prepare): Promise<void> {
  const { conversation, turn, signal } = job;
  const { backend, model, prepared } = await unlessStopped(prepare(), signal);
  const { sections, replyTokens, tokens } = prepared;
  turn.attachments = prepared.chips;
  turn.notices = [...prepared.notices];
  if (prepared.overflow) throw new BackendError('overflow', prepared.overflow);

  conversation.folder ??= prepared.folder;
  conversation.filesInPlay = prepared.filesInPlay;
  turn.sent = {
    model: { provider: model.provider, model: model.model },
    sections: keepSections(conversation, sections),
    message: keepSections(conversation, prepared.message),
    ruleNotices: prepared.ruleNotices,
    replyTokens,
    tokens,
  };
  await streamReply(job, { backend, model }, sections, replyTokens);
}

/** Makes one request, which `turn.sent` describes already, and adds what comes to the turn's reply. */
export async function streamReply(
  job: TurnJob,
  { backend, model }: ChosenModel,
  sections: Section[],
  replyTokens: number,
) {
  const { turn, signal } = job;
  job.onChange();
  for await (const event of backend.stream(joinSections(sections, replyTokens), signal)) {
    if (signal.aborted) break;
    record(job, event);
  }
  if (!signal.aborted && turn.reply.length === 0)
    throw new BackendError('model', `${model.model} sent an empty reply. Retry, or choose another model.`);
}

function record({ turn, onDelta, onChange }: TurnJob, event: ModelEvent): void {
  if (event.type === 'text' || event.type === 'reasoning') {
    const last = turn.reply.at(-1);
    // An opaque block closes the reasoning that it signs.
    if (last?.type === event.type && !('opaque' in last && last.opaque !== undefined))
      Object.assign(last, event, { text: last.text + event.text });
    else if (event.text || 'opaque' in event) turn.reply.push({ ...event });
    if (event.text) onDelta({ type: event.type, text: event.text });
    return;
  }
  if (event.type === 'usage') {
    const { inputTokens = turn.usage?.inputTokens, outputTokens = turn.usage?.outputTokens } = event;
    turn.usage = { inputTokens, outputTokens };
    return;
  }
  if (event.type === 'notice') turn.notices.push({ severity: 'warning', text: event.text });
  else turn.reply.push(event);
  onChange();
}

/** Stop takes effect at once, even while a slow server is being asked about its model. */
export async function unlessStopped<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  const stopped = new Promise<never>((_, reject) => {
    const stop = () => reject(new Error('Stopped'));
    if (signal.aborted) stop();
    else signal.addEventListener('abort', stop, { once: true });
  });
  return Promise.race([stopped, work]);
}
