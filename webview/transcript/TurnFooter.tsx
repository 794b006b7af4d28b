import type { TurnView } from '../../src/protocol';
import { CopyButton, IconButton } from '../controls/IconButton';
import { counted, estimate, fullCount } from '../format';
import { post } from '../host';

export const replyText = ({ reply }: TurnView): string =>
  reply.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n\n');

function tokensUsed({ sent, usage }: TurnView): string | undefined {
  if (usage?.inputTokens === undefined) return sent && estimate(sent.tokens);
  const output = usage.outputTokens === undefined ? '' : `, ${fullCount(usage.outputTokens)} out`;
  return `${fullCount(usage.inputTokens)} in${output}`;
}

export function TurnFooter({ turn, canRetry }: { turn: TurnView; canRetry: boolean }) {
  const text = replyText(turn);
  const facts = [
    turn.status === 'stopped' && 'Stopped',
    turn.status === 'done' && turn.summarizes && `Stands for ${counted(turn.summarizes, 'turn')}`,
    tokensUsed(turn),
    turn.sent && turn.sent.requests > 1 && counted(turn.sent.requests, 'request'),
    turn.sent?.model.model,
  ];
  const summary = facts.filter(Boolean).join(' · ');
  return (
    <footer>
      {turn.versions && <Versions turnId={turn.id} {...turn.versions} />}
      {text && <CopyButton label="Copy reply" text={text} />}
      {canRetry && (
        <span class="when-idle">
          <IconButton icon="refresh" label="Retry" onClick={() => post({ type: 'retry', turnId: turn.id })} />
        </span>
      )}
      {turn.sent && (
        <IconButton icon="eye" label="What was sent" onClick={() => post({ type: 'showSent', turnId: turn.id })} />
      )}
      <span class="muted" title={summary}>
        {summary}
      </span>
    </footer>
  );
}

/** Steps through what Retry and editing replaced. It wraps around, so the focused button is never disabled. */
function Versions({ turnId, current, count }: { turnId: string; current: number; count: number }) {
  const show = (version: number) => post({ type: 'showVersion', turnId, version });
  return (
    <div class="versions when-idle" role="group" aria-label={`Version ${current} of ${count}`}>
      <IconButton icon="chevron-left" label="Previous version" onClick={() => show(current - 1 || count)} />
      <span class="muted" aria-live="polite">{`${current}/${count}`}</span>
      <IconButton icon="chevron-right" label="Next version" onClick={() => show((current % count) + 1)} />
    </div>
  );
}
