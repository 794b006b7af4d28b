import type { TurnView } from '../../src/protocol';
import { ChangedFiles } from '../activity/ChangedFiles';
import { Chips } from '../controls/Chips';
import { Icon } from '../controls/Icon';
import { memo } from '../controls/memo';
import { Notices } from '../controls/Notices';
import { Results } from '../controls/Results';
import { Button } from '../controls/toolkit';
import { post } from '../host';
import { UserMessage } from './Question';
import { Reply } from './Reply';
import { TurnFooter } from './TurnFooter';

interface TurnProps {
  turn: TurnView;
  isLast: boolean;
}

function progressOf({ reply, sent }: TurnView): string {
  if (reply.length > 0) return 'Working…';
  return sent ? `Waiting for ${sent.model.model}…` : 'Gathering context…';
}

/** Nothing else on show says that the turn goes on. */
function isSilent({ reply }: TurnView): boolean {
  const isBusy = reply.some((block) =>
    block.type === 'prompt' ? !block.outcome : block.type === 'call' && block.status === 'running',
  );
  return !isBusy && reply.at(-1)?.type !== 'reasoning';
}

export const TranscriptTurn = memo(({ turn, isLast }: TurnProps) => {
  const { status, failure } = turn;
  const running = status === 'running';
  const endings = turn.notices.filter(({ endsReply }) => endsReply);
  return (
    <article class="turn" aria-busy={running} data-status={status}>
      <h2 class="unseen">You</h2>
      <UserMessage turn={turn} />
      <Chips label="Attachments" chips={turn.chips} />
      <Notices notices={turn.notices.filter(({ endsReply }) => !endsReply)} />
      <h2 class="unseen">Reply</h2>
      <Results results={turn.chips.flatMap(({ results }) => results ?? [])} />
      <Reply turn={turn} />
      {running && isSilent(turn) && (
        <p class="progress muted">
          <Icon name="loading" spins /> {progressOf(turn)}
        </p>
      )}
      {!running && turn.changed && <ChangedFiles turnId={turn.id} files={turn.changed} />}
      {endings.length > 0 && (
        <div class="ending">
          <Notices notices={endings} />
          {isLast && turn.canContinue && <Button onClick={() => post({ type: 'continue' })}>Continue</Button>}
        </div>
      )}
      {failure && (
        <div class="failure">
          <p role={isLast ? 'alert' : undefined}>
            <Icon name="error" />
            <span>{failure.message}</span>
          </p>
          {isLast && (
            <div class="buttons">
              <Button onClick={() => post({ type: 'retry', turnId: turn.id })}>Retry</Button>
              {failure.offersModelChoice ? (
                <Button secondary onClick={() => post({ type: 'chooseModel' })}>
                  Choose Model
                </Button>
              ) : null}
            </div>
          )}
        </div>
      )}
      {!running && <TurnFooter turn={turn} canRetry={!(isLast && failure)} />}
    </article>
  );
});
