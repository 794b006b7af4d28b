import type { Notice } from '../../src/protocol';
import { post } from '../host';
import { Icon } from './Icon';

const ICONS = { error: 'error', warning: 'warning', hint: 'info' };

export function Notices({ notices }: { notices: Notice[] }) {
  if (notices.length === 0) return null;
  return (
    <ul class="notices" aria-label="Notices">
      {notices.map(({ severity, text, approval }, index) => (
        <li key={index} class={severity}>
          <Icon name={ICONS[severity]} />
          <span>
            {text}{' '}
            {approval && (
              <button class="link" onClick={() => post({ type: 'approve', approval })}>
                Approve
              </button>
            )}
          </span>
        </li>
      ))}
    </ul>
  );
}
