import type { AgentView } from '../../src/protocol';
import { post } from '../host';

const LABELS = { mode: 'Mode', model: 'Model' };

export function AgentBar({ agent: { caveat, expected, choices } }: { agent: AgentView }) {
  return (
    <section class="agent muted" aria-label="Agent">
      <p>{caveat}</p>
      {expected.length > 0 && <p>Expected to be read by the agent: {expected.join(', ')}</p>}
      {choices.map(({ kind, options, current }) => (
        <label key={kind}>
          {LABELS[kind]}
          <select
            value={current}
            onChange={({ currentTarget }) => post({ type: 'chooseForAgent', kind, optionId: currentTarget.value })}
          >
            {options.map(({ id, name, description }) => (
              <option key={id} value={id} title={description}>
                {name}
              </option>
            ))}
          </select>
        </label>
      ))}
    </section>
  );
}
