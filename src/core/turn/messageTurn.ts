import { unlessStopped } from '../base/abort';
import { keepSections } from '../conversation/conversation';
import { isPart, unansweredCalls } from '../conversation/reply';
import { BackendError, type ChosenModel } from '../model/backend';
import { deliveryNotices } from '../request/agentRequest';
import { gather, selectRulesFor } from '../request/gather';
import { canUseTools, type Prepared } from '../request/layOut';
import { promptAgent } from './agentTurn';
import { LoopRequest } from './loopRequest';
import type { Reviewer } from './reviewer';
import { ToolCalls } from './toolCalls';
import { noteRequest, notify, streamReply, type TurnJob } from './turnJob';

const MOST_CALLS = 25;
const OVER_THE_LIMIT = {
  text: `A turn has at most ${MOST_CALLS} tool calls. Answer with what you have.`,
  isError: true,
};
const LIMIT_NOTICE = `The model reached the limit of ${MOST_CALLS} tool calls in a turn.`;

/** Sends a prepared message, and fills in the turn's reply. */
export async function runMessage(job: TurnJob, chosen: ChosenModel, prepared: Prepared, reviewer: Reviewer) {
  const { conversation, turn } = job;
  const { project } = prepared.gathered;
  turn.attachments = prepared.chips;
  turn.notices = [...prepared.notices];
  if (prepared.overflow) throw new BackendError('overflow', prepared.overflow);

  conversation.folder ??= project?.request.folder;
  conversation.filesInPlay = project?.context.keptInPlay ?? [];
  const sent = noteRequest(job, chosen.model, prepared.sections, prepared.replyTokens);
  sent.message = keepSections(conversation, prepared.messageToKeep);
  turn.toldUndone = prepared.toldUndone;
  sent.ruleNotices = [...prepared.ruleNotices, ...deliveryNotices(prepared.delivery)];
  await (chosen.session
    ? promptAgent(job, chosen.session, prepared, reviewer)
    : runToolLoop(job, chosen, prepared, reviewer));
}

/** Asks the model, runs the tools that it calls, and asks again until it answers. */
async function runToolLoop(job: TurnJob, first: ChosenModel, prepared: Prepared, reviewer: Reviewer) {
  const { conversation, turn, signal } = job;
  const request = new LoopRequest(prepared);
  const toolCalls = new ToolCalls(job, reviewer);
  let chosen = first;
  let made = 0;
  let wasCutShort = false;
  for (;;) {
    const start = turn.reply.length;
    const { isCutShort } = await streamReply(job, chosen, request.sections, request.replyTokens);
    const calls = unansweredCalls(turn);
    const last = calls.at(-1);
    const { gathered, tools } = request;
    const { project, count } = gathered;
    if (signal.aborted || !last || !project) break;

    const wasToldToAnswer = made > MOST_CALLS;
    const resultTokens = request.resultTokens(calls.length);
    const host = { ...project.host, request: project.request, signal, count, resultTokens };
    const setting = { tools, host, gathered, isCutShort };
    for (const call of calls) {
      const result = ++made > MOST_CALLS ? OVER_THE_LIMIT : await toolCalls.answer(call, setting);
      turn.reply.push({ type: 'toolResult', id: call.id, ...result });
      job.onChange();
      if (signal.aborted) return;
    }
    // Each reply that reaches the length limit costs many tokens, so the model is asked only once for a shorter one.
    if (wasToldToAnswer || (wasCutShort && isCutShort)) break;
    wasCutShort = isCutShort;
    await toolCalls.addEditorNews(last, setting);

    const rules = await unlessStopped(selectRulesFor(gathered.message, conversation.filesInPlay), signal);
    const preferred = rules?.selection.config.model;
    if (preferred !== project.context.config.model) chosen = await takeOver(job, chosen, preferred);
    const gathering = gather(gathered.message, rules, chosen);
    const round = turn.reply.slice(start).filter(isPart);
    notify(turn, ...request.add(turn, round, await unlessStopped(gathering, signal)));
    turn.attachments = request.chips;
    noteRequest(job, chosen.model, request.sections, request.replyTokens).ruleNotices = request.ruleNotices;
  }
  if (made > MOST_CALLS) notify(turn, { severity: 'warning', text: LIMIT_NOTICE, endsReply: true });
}

/** The model that goes on with a turn, once its calls have brought in a `.hermes.md` that prefers another. */
async function takeOver({ turn, choose }: TurnJob, current: ChosenModel, preferred?: string): Promise<ChosenModel> {
  const next = await choose(preferred);
  const { model: name } = next.model;
  const canGoOn = canUseTools(next.model);
  const text = canGoOn
    ? `${current.model.model} began this turn, and ${name} goes on, since the project prefers it for these files.`
    : `The project prefers ${name} for these files. It takes no tools, so it answers from the next message on.`;
  if (name !== current.model.model) notify(turn, { severity: 'hint', text });
  return canGoOn ? next : current;
}
