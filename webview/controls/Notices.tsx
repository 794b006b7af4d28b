import type { Notice } from '../../src/protocol';
import { post } from '../host';
import { Icon } from './Icon';

const ICONS = { error: 'error', warning: 'warning', hint: 'info' };

// A long list scrolls, so what can be mended with a click comes first.
const urgency = ({ approval, severity }: Notice) => (approval ? 0 : { error: 1, warning: 2, hint: 3 }[severity]);

export function Notices({ notices }: { notices: Notice[] }) {
  if (notices.length === 0) return null;
  return (
    <ul class="notices" aria-label="Notices">
      {notices
        .toSorted((a, b) => urgency(a) - urgency(b))
        .map(({ severity, text, approval }, index) => (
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
