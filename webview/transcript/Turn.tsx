import type { TurnView } from '../../src/protocol';
import { Chips } from '../controls/Chips';
import { Icon } from '../controls/Icon';
import { memo } from '../controls/memo';
import { Notices } from '../controls/Notices';
import { Button } from '../controls/toolkit';
import { post } from '../host';
import { Markdown } from '../markdown/Markdown';
import { Reasoning } from './Reasoning';
import { TurnFooter } from './TurnFooter';

interface TurnProps {
  turn: TurnView;
  isLast: boolean;
  onEdit: (text: string) => void;
}

export const Turn = memo(({ turn, isLast, onEdit }: TurnProps) => {
  const { reply, status, failure } = turn;
  const running = status === 'running';
  return (
    <article class="turn" aria-busy={running} data-status={status}>
      <h2 class="unseen">You</h2>
      <p class="question" dir="auto">
        {turn.text}
      </p>
      <Chips label="Attachments" chips={turn.chips} />
      <Notices notices={turn.notices} />
      <h2 class="unseen">Reply</h2>
      <div class="reply">
        {reply.map(({ type, text }, index) => {
          const View = type === 'reasoning' ? Reasoning : Markdown;
          return <View key={index} text={text} growing={running && index === reply.length - 1} />;
        })}
      </div>
      {running && reply.length === 0 && (
        <p class="progress muted">
          <Icon name="loading" spins /> {turn.sent ? `Waiting for ${turn.sent.model.model}…` : 'Gathering context…'}
        </p>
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
              <Button secondary onClick={() => onEdit(turn.text)}>
                Edit
              </Button>
            </div>
          )}
        </div>
      )}
      {!running && <TurnFooter turn={turn} canRetry={isLast && !failure} />}
    </article>
  );
});
