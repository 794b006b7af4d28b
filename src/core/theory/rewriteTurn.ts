import { SEPARATOR } from '../base/text';
import { loadTokenCounter } from '../base/tokens';
import { replyTextOf, transcriptOf } from '../conversation/transcript';
import { BackendError, type ChosenModel } from '../model/backend';
import { roomOf } from '../request/room';
import { noteRequest, notify, streamReply, turnsBefore, type TurnJob } from '../turn/turnJob';
import { turnsToDrawOn } from './due';
import { rewriteTheory, type RewriteJob } from './rewrite';

const CUT_SHORT = 'The draft was cut short, so THEORY.MD is unchanged. Retry, or choose a model with a larger window.';

/** Has the model rewrite the theory in this turn. Returns a draft only when it is whole and sound. */
export async function draftTheory(
  job: TurnJob,
  chosen: ChosenModel,
  given: Pick<RewriteJob, 'skill' | 'current' | 'occasion'>,
  attached: string[],
): Promise<string | undefined> {
  const { turn, signal } = job;
  const { window, ratio } = roomOf(chosen, turnsBefore(job));
  const rewrite = await rewriteTheory({
    ...given,
    transcript: [await transcriptOf(turnsToDrawOn(turnsBefore(job))), ...attached].join(SEPARATOR),
    model: { ...chosen.model, window: Math.floor(window / ratio) },
    count: await loadTokenCounter(),
    async ask(sections, replyTokens) {
      signal.throwIfAborted();
      noteRequest(job, chosen.model, sections, replyTokens);
      turn.reply = [];
      const { isCutShort } = await streamReply(job, chosen, sections, replyTokens);
      signal.throwIfAborted();
      if (isCutShort) throw new BackendError('model', CUT_SHORT);
      return replyTextOf(turn);
    },
  });
  signal.throwIfAborted();
  if (rewrite.outcome === 'rejected')
    throw new BackendError('model', `The draft was refused, so THEORY.MD is unchanged. ${rewrite.faults.join(' ')}`);
  turn.reply = rewrite.outcome === 'draft' ? [{ type: 'text', text: rewrite.text }] : [];
  if (rewrite.outcome === 'draft') return rewrite.text;
  notify(turn, { severity: 'hint', text: 'The model found nothing to change in THEORY.MD.' });
  return undefined;
}

/** What an agent is asked, since it writes the file with its own tools. */
export const agentTaskFor = (occasion: string, file: string): string =>
  `${occasion}\n\nFollowing the Theorist skill, rewrite ${file} as a whole with your own tools, and change no other file. ` +
  'If understanding has not moved, leave it alone and say so.';
