import type { PlanBlock } from '../../src/protocol';
import { Fold } from '../controls/Fold';
import { Icon } from '../controls/Icon';

const ICONS = { pending: 'circle-large-outline', running: 'arrow-circle-right', done: 'pass-filled' };

export function AgentPlan({ plan: { entries }, isLive }: { plan: PlanBlock; isLive: boolean }) {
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
