import type { Turn } from '../chat/conversation';
import { isAnswered } from '../chat/history';
import { blocksOf } from '../chat/reply';
import { replyTextOf } from '../chat/transcript';
import { isSent } from '../state';
import { isSubstantial, whyDue, type Step, type Work } from './due';

const STEPS = new Map<string, Step>([
  ...['read', 'search', 'fetch', 'execute'].map((kind) => [kind, 'investigate'] as const),
  ...['edit', 'delete', 'move'].map((kind) => [kind, 'change'] as const),
]);

/** A rewrite that was stopped or failed counts too: it is not pressed on the user again after each message. */
export const sinceConsidered = (turns: Turn[]): Turn[] =>
  turns.slice(turns.findLastIndex(({ theory, wroteTheory }) => theory ?? wroteTheory) + 1).filter(isAnswered);

/** What a rewrite draws on: the turns since the last one that ended, or all if it is asked for twice running. */
export function turnsToDrawOn(turns: Turn[]): Turn[] {
  const last = turns.findLastIndex(({ theory, status }) => theory && status === 'done');
  const recent = turns.slice(last + 1).filter(isAnswered);
  return recent.length > 0 ? recent : turns.filter(isAnswered);
}

/** Why the theory should be considered now that `turns` have ended. */
export function occasionAfter(turns: Turn[]): string | undefined {
  const recent = sinceConsidered(turns);
  const reason = recent.findLast(({ theoryReason }) => theoryReason !== undefined)?.theoryReason;
  if (reason !== undefined) return `The model asked for a rewrite: ${reason}`;
  const due = whyDue(recent.map(workOf));
  return due && `A rewrite is considered after ${due}.`;
}

/** Why it should be considered before some of `turns` leave the model's view. */
export function occasionBeforeLoss(turns: Turn[]): string | undefined {
  const isWorthIt = isSubstantial(sinceConsidered(turns).map(workOf));
  return occasionAfter(turns) ?? (isWorthIt ? 'A rewrite is considered before earlier turns are left out.' : undefined);
}

function workOf(turn: Turn): Work {
  const blocks = blocksOf(turn);
  const plan = blocks.find((block) => block.type === 'plan')?.entries ?? [];
  const calls = blocks.filter((block) => block.type === 'call').filter(({ status }) => status !== 'failed');
  return {
    ...(turn.time ?? { startedAt: 0, endedAt: 0 }),
    steps: calls.flatMap(({ kind }) => STEPS.get(kind) ?? []),
    completedPlan: plan.length > 1 && plan.every(({ status }) => status === 'done'),
    attachedDiff: turn.attachments.some(
      ({ kind, state, pin, fromProject }) => ['diff', 'staged'].includes(kind) && isSent(state) && !pin && !fromProject,
    ),
    replyLength: replyTextOf(turn).length,
  };
}

/** What was said and done, without the tools' output. */
export function accountOf(turns: Turn[]): string {
  const replyOf = (turn: Turn) =>
    blocksOf(turn).flatMap((block) => {
      if (block.type === 'call') return `[${block.title}: ${block.status}]`;
      return block.type === 'text' ? block.text : [];
    });
  return turns.map((turn) => `## User\n\n${turn.text}\n\n## Assistant\n\n${replyOf(turn).join('\n\n')}\n`).join('\n');
}
