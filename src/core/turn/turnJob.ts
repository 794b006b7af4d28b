/** What every kind of turn does: make a request, record what comes, and end. */
import type { Notice, TextBlock } from '../../protocol';
import { messageOf } from '../base/problems';
import { tokensOf } from '../base/tokens';
import { keepSections, type Conversation, type Sent, type Turn } from '../conversation/conversation';
import { closeReply } from '../conversation/reply';
import { BackendError, type ChosenModel } from '../model/backend';
import type { ModelEvent, ModelInfo } from '../model/messages';
import { joinSections, type GatedSection } from '../model/sections';
import { distinctNotices, shortInputNotice } from '../request/notices';
import { countedBy, countedInRefusal } from '../request/room';

export interface TurnJob {
  conversation: Conversation;
  turn: Turn;
  signal: AbortSignal;
  /** `preferred` is the project's `model:`. Rejects when no model can answer. */
  choose: (preferred?: string) => Promise<ChosenModel>;
  /** More text or reasoning arrived. */
  onDelta: (block: TextBlock) => void;
  /** Anything else about the turn changed. */
  onChange: () => void;
}

/** Ends the turn after `work`, and never rejects: a failure is recorded in the turn, and what was thrown is returned. */
export async function settle(job: TurnJob, work: () => Promise<void>): Promise<unknown> {
  const { turn, signal } = job;
  const startedAt = Date.now();
  let thrown: unknown;
  try {
    await work();
  } catch (error) {
    thrown = error;
    const isKnown = error instanceof BackendError;
    const message = isKnown
      ? error.message
      : `The turn failed: ${messageOf(error)}. Retry, and report it if it recurs.`;
    if (!signal.aborted) turn.failure = { kind: isKnown ? error.kind : 'internal', message };
  }
  closeReply(turn);
  turn.time = { startedAt, endedAt: Date.now() };
  turn.status = turn.failure ? 'failed' : signal.aborted ? 'stopped' : 'done';
  job.onChange();
  return thrown;
}

export const turnsBefore = ({ conversation, turn }: Pick<TurnJob, 'conversation' | 'turn'>): Turn[] =>
  conversation.turns.slice(0, conversation.turns.indexOf(turn));

export function notify(turn: Turn, ...notices: Notice[]): void {
  turn.notices = distinctNotices([...turn.notices, ...notices]);
}

/** Adds a request to what the turn has sent. */
export function noteRequest(
  { conversation, turn }: TurnJob,
  info: ModelInfo,
  sections: GatedSection[],
  replyTokens: number,
): Sent {
  const { sent } = turn;
  return (turn.sent = {
    model: { provider: info.provider, model: info.model },
    sections: keepSections(conversation, sections),
    earlier: sent && [...(sent.earlier ?? []), sent.sections],
    message: sent?.message ?? [],
    ruleNotices: sent?.ruleNotices ?? [],
    replyTokens,
    tokens: tokensOf(sections),
    counted: countedBy(info, sent),
  });
}

const toldOfShortInput = new WeakSet<Turn>();

/** Makes one request, which `turn.sent` describes already, and adds what comes to the turn's reply. */
export async function streamReply(job: TurnJob, chosen: ChosenModel, sections: GatedSection[], replyTokens: number) {
  const { turn, signal } = job;
  const { inputTokens: inputBefore = 0, outputTokens: outputBefore = 0 } = turn.usage ?? {};
  let isCutShort = false;
  let inputTokens;
  job.onChange();
  const events = chosen.backend.stream(joinSections(sections, replyTokens), signal);
  for await (const event of showingWaits(job, notingOverflow(job, chosen, events))) {
    if (signal.aborted) break;
    if (event.type === 'notice') for (const call of event.unrunCalls ?? []) record(job, call);
    isCutShort ||= event.type === 'notice' && event.isCutShort === true;
    if (event.type === 'notice' && event.dropsTools && turn.sent) {
      sections = sections.filter(({ role }) => role !== 'tools');
      Object.assign(turn.sent, { sections: keepSections(job.conversation, sections), tokens: tokensOf(sections) });
    }
    if (event.type !== 'usage') record(job, event);
    else {
      inputTokens = event.inputTokens ?? inputTokens;
      if (inputTokens && turn.sent) {
        turn.sent.counted = { estimated: turn.sent.tokens, reported: inputTokens };
        if (countedBy(chosen.model, job.conversation.refused)) delete job.conversation.refused;
      }
      record(job, {
        ...event,
        inputTokens: event.inputTokens && inputBefore + event.inputTokens,
        outputTokens: event.outputTokens && outputBefore + event.outputTokens,
      });
    }
  }
  // Providers discard reasoning that they are sent, as they see fit.
  const shortInput = shortInputNotice(tokensOf(sections.filter(({ part }) => part.type !== 'reasoning')), inputTokens);
  if (shortInput && !toldOfShortInput.has(turn)) {
    toldOfShortInput.add(turn);
    notify(turn, shortInput);
  }
  if (!signal.aborted && turn.reply.length === 0)
    throw new BackendError('model', `${chosen.model.model} sent an empty reply. Retry, or choose another model.`);
  return { isCutShort };
}

/** A refusal as too long corrects the estimate, so that Retry does not send the same request again. */
async function* notingOverflow(
  { conversation, turn }: TurnJob,
  chosen: ChosenModel,
  events: AsyncIterable<ModelEvent>,
): AsyncGenerator<ModelEvent> {
  try {
    yield* events;
  } catch (error) {
    const { sent } = turn;
    const isOverflow = error instanceof BackendError && error.kind === 'overflow';
    const counted = sent && isOverflow ? countedInRefusal(chosen, sent.tokens, error.inputTokens) : undefined;
    if (sent && counted) conversation.refused = { model: sent.model, counted };
    throw error;
  }
}

/** The other events. A wait stands among the turn's notices for as long as it lasts. */
async function* showingWaits({ turn, onChange }: TurnJob, events: AsyncIterable<ModelEvent>) {
  let shown: Notice | undefined;
  const show = (wait?: Notice) => {
    if (!wait && !shown) return;
    turn.notices = [...turn.notices.filter((notice) => notice !== shown), ...(wait ? [wait] : [])];
    shown = wait;
    onChange();
  };
  try {
    for await (const event of events) {
      const isWait = event.type === 'notice' && event.isWait;
      show(isWait ? { severity: 'warning', text: event.text } : undefined);
      if (!isWait) yield event;
    }
  } finally {
    show();
  }
}

export function record({ conversation, turn, onDelta, onChange }: TurnJob, event: ModelEvent): void {
  // The reply goes on after all, so the advice on how to get the rest is void. A spoiled call tells its own cause.
  if (event.type === 'text' || event.type === 'toolCall')
    turn.notices = turn.notices.filter(({ endsReply }) => !endsReply);
  if (event.type === 'text' || event.type === 'reasoning') {
    const last = turn.reply.at(-1);
    // An opaque block closes the text or reasoning that it belongs to.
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
  if (event.type === 'notice')
    notify(turn, {
      severity: 'warning',
      text: event.text,
      ...((event.isCutShort || event.isEmpty) && { endsReply: true }),
    });
  else turn.reply.push({ ...event, id: unusedId(conversation, event.id) });
  onChange();
}

/** Some servers number each reply's calls from the start, and others refuse a history with two alike. */
function unusedId({ turns }: Conversation, wanted: string): string {
  const used = new Set(
    turns.flatMap(({ reply }) => reply.flatMap((part) => (part.type === 'toolCall' ? part.id : []))),
  );
  let id = wanted;
  for (let suffix = 2; used.has(id); suffix++) id = `${wanted}_${suffix}`;
  return id;
}
