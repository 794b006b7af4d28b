import type { TurnView } from '../../src/protocol';
import { Chips } from '../controls/Chips';
import { Fold } from '../controls/Fold';
import { Icon } from '../controls/Icon';
import { memo } from '../controls/memo';
import { Notices } from '../controls/Notices';
import { Results } from '../controls/Results';
import { Button } from '../controls/toolkit';
import { post } from '../host';
import { Markdown } from '../markdown/Markdown';
import { Question } from './Question';
import { TurnFooter } from './TurnFooter';

interface TurnProps {
  turn: TurnView;
  isLast: boolean;
}

function progressOf({ reply, sent }: TurnView): string {
  if (reply.length > 0) return 'Working…';
  return sent ? `Waiting for ${sent.model.model}…` : 'Gathering context…';
}

export const Turn = memo(({ turn, isLast }: TurnProps) => {
  const { reply, status, failure } = turn;
  const running = status === 'running';
  const summaryTitle = turn.summarizes !== undefined && 'Summary of earlier turns';
  return (
    <article class="turn" aria-busy={running} data-status={status}>
      <h2 class="unseen">You</h2>
      <Question turn={turn} />
      <Chips label="Attachments" chips={turn.chips} />
      <Notices notices={turn.notices} />
      <h2 class="unseen">Reply</h2>
      <Results results={turn.chips.flatMap(({ results }) => results ?? [])} />
      <div class="reply">
        {reply.map(({ type, text }, index) => {
          const growing = running && index === reply.length - 1;
          const markdown = <Markdown key={index} text={text} growing={growing} />;
          const title = type === 'reasoning' ? (growing ? 'Thinking…' : 'Reasoning') : summaryTitle;
          return title ? (
            <Fold key={index} title={title} busy={growing}>
              {markdown}
            </Fold>
          ) : (
            markdown
          );
        })}
      </div>
      {running && reply.at(-1)?.type !== 'reasoning' && (
        <p class="progress muted">
          <Icon name="loading" spins /> {progressOf(turn)}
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
            </div>
          )}
        </div>
      )}
      {!running && <TurnFooter turn={turn} canRetry={!(isLast && failure)} />}
    </article>
  );
});
