import type { Activity, CallBlock, PromptBlock, ReplyBlock } from '../../protocol';
import type { Part } from '../model/messages';
import { labelOfCall } from '../tools/tools';
import type { ReplyPart, Turn } from './conversation';

export type ToolCall = Extract<Part, { type: 'toolCall' }>;

export const NOT_ANSWERED = 'Not answered';
const NOT_RUN = 'The turn ended before this call did. Nothing is known to have changed.';
const CUT_OFF = 'The window closed while this command ran, which ended it. It may have done part of its work.';

/** Whether it is something that a model wrote or is told, and not only something to draw. */
export const isPart = (part: ReplyPart): part is Part => !['call', 'plan', 'prompt'].includes(part.type);

export const unansweredCalls = ({ reply }: Turn): ToolCall[] =>
  reply.filter((part): part is ToolCall => part.type === 'toolCall' && !resultOf(reply, part));

export const resultOf = (reply: ReplyPart[], call: ToolCall) =>
  reply.filter((part) => part.type === 'toolResult').find(({ id }) => id === call.id);

/** It was cut short, was empty, reached the limit of calls, or was ended by a reload. */
export const endedEarly = ({ notices }: Turn): boolean => notices.some(({ endsReply }) => endsReply);

/** Providers refuse a history in which a call has no result, and nothing may seem to wait in a turn that is over. */
export function closeReply(turn: Turn): void {
  for (const { id } of unansweredCalls(turn)) {
    const { output } = turn.reply.filter((part) => part.type === 'prompt').find((prompt) => prompt.id === id) ?? {};
    const text = output === undefined ? NOT_RUN : `${output}\n${CUT_OFF}`.trimStart();
    turn.reply.push({ type: 'toolResult', id, text, isError: true });
  }
  for (const part of turn.reply) {
    if (part.type === 'call' && (part.status === 'pending' || part.status === 'running')) part.status = 'ended';
    if (part.type === 'prompt' && !turn.theory?.proposal) part.outcome ??= NOT_ANSWERED;
  }
}

/** Adds it, or replaces its earlier state where that stands. */
export function showActivity({ reply }: Turn, activity: Activity): void {
  const at = reply.findIndex((part) => part.type === activity.type && 'id' in part && part.id === activity.id);
  reply[at < 0 ? reply.length : at] = activity;
}

export const openPromptOf = ({ reply }: Turn): PromptBlock | undefined =>
  reply.filter((part) => part.type === 'prompt').find(({ outcome }) => outcome === undefined);

export const ACCEPT = 'accept';
export const REJECT = 'reject';
export const REJECTED = 'Rejected';

export const REVIEW_OPTIONS: PromptBlock['options'] = [
  { id: ACCEPT, name: 'Accept', isPrimary: true },
  { id: REJECT, name: 'Reject' },
];

export function blocksOf({ reply }: Turn): ReplyBlock[] {
  return reply.flatMap((part): ReplyBlock | [] => {
    if (!isPart(part)) return part;
    if (part.type === 'toolCall') return callBlock(part, reply);
    return (part.type === 'text' || part.type === 'reasoning') && part.text ? { type: part.type, text: part.text } : [];
  });
}

function callBlock(call: ToolCall, reply: ReplyPart[]): CallBlock {
  const { id, input } = call;
  const result = resultOf(reply, call);
  const status = !result ? 'running' : result.text === NOT_RUN ? 'ended' : result.isError ? 'failed' : 'done';
  return {
    type: 'call',
    id,
    ...labelOfCall(call),
    status,
    input,
    output: result?.text ?? '',
    diffs: [],
    locations: [],
  };
}
