import type { TurnView, PlanBlock } from '../../src/protocol';
import { CallRow } from '../activity/Call';
import { ApprovalPrompt } from '../activity/Prompt';
import { Fold } from '../controls/Fold';
import { Icon } from '../controls/Icon';
import { MarkdownView } from '../markdown/Markdown';

const ICONS = { pending: 'circle-large-outline', running: 'arrow-circle-right', done: 'pass-filled' };

/** Set where the text is not addressed to the user, and so is folded. */
function titleOfText({ summarizes, theory }: TurnView): string | undefined {
  if (summarizes !== undefined) return 'Summary of earlier turns';
  return theory && !theory.isByAgent ? 'Draft of THEORY.MD' : undefined;
}

export function Reply({ turn }: { turn: TurnView }) {
  const { reply, status } = turn;
  return (
    <div class="reply">
      {reply.map((block, index) => {
        if (block.type === 'call') return <CallRow key={index} call={block} />;
        if (block.type === 'plan') return <AgentPlan key={index} plan={block} isLive={status === 'running'} />;
        if (block.type === 'prompt') {
          const above = reply[index - 1];
          const followsItsCall = above?.type === 'call' && above.id === block.id;
          return <ApprovalPrompt key={index} turnId={turn.id} prompt={block} followsItsCall={followsItsCall} />;
        }
        const growing = status === 'running' && index === reply.length - 1;
        const markdown = <MarkdownView key={index} text={block.text} growing={growing} />;
        const title = block.type === 'reasoning' ? (growing ? 'Thinking…' : 'Reasoning') : titleOfText(turn);
        return title ? (
          <Fold key={index} title={title} busy={growing}>
            {markdown}
          </Fold>
        ) : (
          markdown
        );
      })}
    </div>
  );
}

function AgentPlan({ plan: { entries }, isLive }: { plan: PlanBlock; isLive: boolean }) {
  const done = entries.filter(({ status }) => status === 'done').length;
  return (
    <Fold title={`Plan: ${done} of ${entries.length} done`} startsOpen={isLive}>
      <ol class="plan" aria-label="Plan">
        {entries.map(({ text, status }, index) => (
          <li key={index} class={status}>
            <span role="img" aria-label={status}>
              <Icon name={ICONS[status]} />
            </span>
            <span>{text}</span>
          </li>
        ))}
      </ol>
    </Fold>
  );
}
