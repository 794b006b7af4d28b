import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { Icon } from './Icon';

interface FoldProps {
  title: ComponentChildren;
  busy?: boolean;
  startsOpen?: boolean;
  children: ComponentChildren;
}

/** Its content is drawn only while it is open. */
export function Fold({ title, busy, startsOpen = false, children }: FoldProps) {
  const [open, setOpen] = useState(startsOpen);
  return (
    <details class="fold" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Icon name={open ? 'chevron-down' : 'chevron-right'} />
        {title}
        {busy && <Icon name="loading" spins />}
      </summary>
      {open && <div>{children}</div>}
    </details>
  );
}
