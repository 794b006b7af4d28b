import { SEPARATOR } from '../base/text';
import { loadTokenCounter } from '../base/tokens';
import { sectionsAt } from '../conversation/conversation';
import { secretsOf } from '../conversation/conversationSecrets';
import { isPart } from '../conversation/reply';
import { transcriptOf } from '../conversation/transcript';
import { BackendError, type ChosenModel } from '../model/backend';
import { gated, type Section } from '../model/sections';
import { canUseTools } from '../request/layOut';
import { roomOf } from '../request/room';
import { noteRequest, notify, streamReply, turnsBefore, type TurnJob } from '../turn/turnJob';
import { turnsToDrawOn } from './due';
import { withParts, type PartTexts } from './parts';
import { rewriteTheory, type RewriteJob } from './rewrite';

const CUT_SHORT = 'The draft was cut short, so THEORY.MD is unchanged. Retry, or choose a model with a larger window.';

/** The server turned out to take no tools, so the reply answers a request that it could not follow. */
class ToolsDropped extends Error {}

/** Has the model rewrite the theory in this turn. Returns the parts that change only when all of them are sound. */
export async function draftTheory(
  job: TurnJob,
  chosen: ChosenModel,
  given: Pick<RewriteJob, 'skill' | 'current' | 'occasion'>,
  attached: string[],
): Promise<{ texts: PartTexts; mayHoldChatter: boolean } | undefined> {
  const { conversation, turn, signal } = job;
  const { window, ratio } = roomOf(chosen, job.conversation);
  const model = { ...chosen.model, window: Math.floor(window / ratio), takesTools: canUseTools(chosen.model) };
  const hasTools = (sections: Section[]): boolean => sections.some(({ role }) => role === 'tools');
  const rewriting: RewriteJob = {
    ...given,
    transcript: [await transcriptOf(turnsToDrawOn(turnsBefore(job))), ...attached].join(SEPARATOR),
    model,
    count: await loadTokenCounter(),
    async ask(asked, replyTokens) {
      signal.throwIfAborted();
      const sections = asked.map((each) => gated(each, secretsOf(conversation), rewriting.count));
      const sent = noteRequest(job, chosen.model, sections, replyTokens);
      turn.reply = [];
      const { isCutShort } = await streamReply(job, chosen, sections, replyTokens);
      signal.throwIfAborted();
      if (hasTools(sections) && !hasTools(sectionsAt(conversation, sent.sections))) throw new ToolsDropped();
      if (isCutShort) throw new BackendError('model', CUT_SHORT);
      return turn.reply.filter(isPart);
    },
  };
  const { texts, faults, tooLong } = await rewriteTheory(rewriting).catch((error: unknown) => {
    if (!(error instanceof ToolsDropped)) throw error;
    model.takesTools = false;
    return rewriteTheory(rewriting);
  });
  signal.throwIfAborted();
  if (faults.length > 0)
    throw new BackendError('model', `The draft was refused, so THEORY.MD is unchanged. ${faults.join(' ')}`);
  for (const title of tooLong)
    notify(turn, {
      severity: 'warning',
      text: `"${title}" stays as it is, since it is too long for this model's window. Shorten it, or choose a larger one.`,
    });
  if (Object.keys(texts).length > 0) {
    turn.reply = [{ type: 'text', text: await withParts(given.current, texts) }];
    return { texts, mayHoldChatter: !model.takesTools };
  }
  turn.reply = [];
  notify(turn, { severity: 'hint', text: 'The model found nothing to change in THEORY.MD.' });
  return undefined;
}

/** What an agent is asked, since it writes the file with its own tools. */
export const agentTaskFor = (occasion: string, file: string): string =>
  `${occasion}\n\nFollowing the Theorist skill, rewrite the five parts of ${file} with your own tools. Change no other text, and no other file. ` +
  'If understanding has not moved, leave it alone and say so.';
