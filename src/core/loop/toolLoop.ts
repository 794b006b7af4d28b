import type { Prepared } from '../chat/prepare';
import { isPart, unansweredCalls } from '../chat/reply';
import { noteRequest, notify, streamReply, unlessStopped, type ChosenModel, type TurnJob } from '../chat/turnJob';
import { loadProjectContext } from '../context/loader';
import { loadTokenCounter } from '../tokens';
import { answerCall, type Reviewer } from './calls';
import { LoopRequest } from './loopRequest';

const MOST_CALLS = 25;
const OVER_THE_LIMIT = {
  text: `A turn has at most ${MOST_CALLS} tool calls. Answer with what you have.`,
  isError: true,
};
const LIMIT_NOTICE = `The model reached the limit of ${MOST_CALLS} tool calls in a turn. Send a message to let it go on.`;

/** Asks the model, runs the tools that it calls, and asks again until it answers. */
export async function runToolLoop(job: TurnJob, chosen: ChosenModel, prepared: Prepared, reviewer: Reviewer) {
  const { conversation, turn, signal } = job;
  const { sources, tools, replyTokens } = prepared;
  const count = await loadTokenCounter();
  const request = new LoopRequest(prepared, count);
  let made = 0;
  for (;;) {
    const start = turn.reply.length;
    await streamReply(job, chosen, request.sections, replyTokens);
    const calls = unansweredCalls(turn);
    if (signal.aborted || calls.length === 0 || !sources) return;

    const wasToldToAnswer = made > MOST_CALLS;
    const host = { ...sources.host, signal, count, resultTokens: request.resultTokens(calls.length) };
    for (const call of calls) {
      if (++made > MOST_CALLS) notify(turn, { severity: 'warning', text: LIMIT_NOTICE });
      const result = made > MOST_CALLS ? OVER_THE_LIMIT : await answerCall(job, call, tools, host, reviewer);
      turn.reply.push({ type: 'toolResult', id: call.id, ...result });
      job.onChange();
      if (signal.aborted) return;
    }
    if (wasToldToAnswer) return;

    const loading = loadProjectContext(host.gate, { ...sources.request, filesInPlay: conversation.filesInPlay });
    const round = turn.reply.slice(start).filter(isPart);
    notify(turn, ...request.add(round, await unlessStopped(loading, signal)));
    noteRequest(job, chosen.model, request.sections, replyTokens).ruleNotices = request.ruleNotices;
  }
}
