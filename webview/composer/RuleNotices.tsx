import { useState } from 'preact/hooks';
import type { Notice } from '../../src/protocol';
import { Icon } from '../controls/Icon';
import { Notices } from '../controls/Notices';
import { counted } from '../format';

/** Folded, since they stay for as long as the rules do. */
export function RuleNotices({ notices }: { notices: Notice[] }) {
  const [open, setOpen] = useState(false);
  if (notices.length === 0) return null;
  return (
    <details class="rule-notices" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Icon name="warning" />
        {counted(notices.length, 'problem')} with the rules
        <Icon name={open ? 'chevron-down' : 'chevron-right'} />
      </summary>
      <Notices notices={notices} />
    </details>
  );
}
