import { useState } from 'preact/hooks';
import { Icon } from '../controls/Icon';
import { Markdown } from '../markdown/Markdown';

export function Reasoning({ text, growing }: { text: string; growing: boolean }) {
  const [open, setOpen] = useState(false);
  return (
    <details class="reasoning" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Icon name={open ? 'chevron-down' : 'chevron-right'} />
        {growing ? 'Thinking…' : 'Reasoning'}
        {growing && <Icon name="loading" spins />}
      </summary>
      {open && <Markdown text={text} growing={growing} />}
    </details>
  );
}
