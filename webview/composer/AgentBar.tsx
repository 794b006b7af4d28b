import type { AgentView } from '../../src/protocol';
import { post } from '../host';

export function AgentBar({ agent: { caveat, expected, modes, mode } }: { agent: AgentView }) {
  return (
    <section class="agent muted" aria-label="Agent">
      <p>{caveat}</p>
      {expected.length > 0 && <p>Expected to be read by the agent: {expected.join(', ')}</p>}
      {modes.length > 0 && (
        <label>
          Mode
          <select value={mode} onChange={({ currentTarget }) => post({ type: 'setMode', modeId: currentTarget.value })}>
            {modes.map(({ id, name, description }) => (
              <option key={id} value={id} title={description}>
                {name}
              </option>
            ))}
          </select>
        </label>
      )}
    </section>
  );
}
