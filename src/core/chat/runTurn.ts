import type { Reviewer } from '../loop/calls';
import { runToolLoop } from '../loop/toolLoop';
import { briefingNotices, promptAgent } from './agentTurn';
import { BackendError } from './backend';
import { keepSections } from './conversation';
import type { Prepared } from './prepare';
import { noteRequest, unlessStopped, type ChosenModel, type TurnJob } from './turnJob';

/** Sends the turn's message, with the context as it is now, and fills in its reply. */
export async function exchange(job: TurnJob, chosen: ChosenModel, preparing: Promise<Prepared>, reviewer: Reviewer) {
  const { conversation, turn, signal } = job;
  const prepared = await unlessStopped(preparing, signal);
  turn.attachments = prepared.chips;
  turn.notices = [...prepared.notices];
  if (prepared.overflow) throw new BackendError('overflow', prepared.overflow);

  conversation.folder ??= prepared.folder;
  conversation.filesInPlay = prepared.filesInPlay;
  const sent = noteRequest(job, chosen.model, prepared.sections, prepared.replyTokens);
  sent.message = keepSections(conversation, prepared.message);
  sent.ruleNotices = [...prepared.ruleNotices, ...briefingNotices(prepared.briefing)];
  await (chosen.session ? promptAgent(job, chosen.session, prepared) : runToolLoop(job, chosen, prepared, reviewer));
}
