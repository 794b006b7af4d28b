import type { Intent, Notice } from '../../src/protocol';
import { post } from '../host';
import { Icon } from './Icon';

const ICONS = { error: 'error', warning: 'warning', hint: 'info' };

function remedyOf({ approval, origin, offersCompact }: Notice): { label: string; intent: Intent } | undefined {
  if (approval) return { label: 'Approve', intent: { type: 'approve', approval } };
  if (origin) return { label: 'Approve', intent: { type: 'approveUrl', origin } };
  return offersCompact ? { label: 'Compact', intent: { type: 'compact' } } : undefined;
}

// A long list scrolls, so what can be mended with a click comes first.
const urgency = (notice: Notice) => (remedyOf(notice) ? 0 : { error: 1, warning: 2, hint: 3 }[notice.severity]);

export function Notices({ notices }: { notices: Notice[] }) {
  if (notices.length === 0) return null;
  return (
    <ul class="notices" aria-label="Notices">
      {notices
        .toSorted((a, b) => urgency(a) - urgency(b))
        .map((notice, index) => {
          const remedy = remedyOf(notice);
          return (
            <li key={index} class={notice.severity}>
              <Icon name={ICONS[notice.severity]} />
              <span>
                {notice.text}{' '}
                {remedy && (
                  <button class="link" onClick={() => post(remedy.intent)}>
                    {remedy.label}
                  </button>
                )}
              </span>
            </li>
          );
        })}
    </ul>
  );
}
