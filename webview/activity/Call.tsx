import type { CallBlock } from '../../src/protocol';
import { Fold } from '../controls/Fold';
import { Icon } from '../controls/Icon';
import { memo } from '../controls/memo';
import { post } from '../host';
import { Diff } from './Diff';

const ICONS = new Map(
  Object.entries({
    read: 'file',
    edit: 'edit',
    delete: 'trash',
    move: 'arrow-right',
    search: 'search',
    execute: 'terminal',
    think: 'lightbulb',
    fetch: 'globe',
  }),
);

const STATUSES: Record<CallBlock['status'], { icon: string; words: string }> = {
  pending: { icon: 'ellipsis', words: 'waiting' },
  running: { icon: 'loading', words: 'running' },
  done: { icon: 'check', words: 'done' },
  failed: { icon: 'close', words: 'failed' },
  ended: { icon: 'circle-slash', words: 'ended without a result' },
};

export const CallRow = memo(({ call }: { call: CallBlock }) => {
  const { title, kind, status, input, output, diffs, locations } = call;
  const { icon, words } = STATUSES[status] ?? STATUSES.ended;
  const heading = (
    <>
      <Icon name={ICONS.get(kind) ?? 'tools'} />
      <span class="name" title={title}>
        {title}
      </span>
      <span class={`status ${status}`} role="img" aria-label={words} title={words}>
        <Icon name={icon} spins={status === 'running'} />
      </span>
    </>
  );
  return (
    <div class="call">
      <Fold title={heading}>
        {locations.map(({ path, line }, index) => (
          <button key={index} class="link" onClick={() => post({ type: 'openFile', path, line: line || undefined })}>
            {line ? `${path}:${line}` : path}
          </button>
        ))}
        {diffs.map((diff, index) => (
          <Diff key={index} diff={diff} />
        ))}
        {input && <pre tabIndex={0}>{input}</pre>}
        {output && <pre tabIndex={0}>{output}</pre>}
      </Fold>
    </div>
  );
});
