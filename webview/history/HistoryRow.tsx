import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ConversationRow } from '../../src/protocol';
import { IconButton } from '../controls/IconButton';
import { onKeys } from '../controls/keys';
import { counted } from '../format';
import { post } from '../host';
import { age, dateAndTime } from './rows';

interface HistoryRowProps {
  row: ConversationRow;
  /** Another row has the same title, so this one shows more. */
  sharesTitle: boolean;
  onOpen: () => void;
}

export function HistoryRow({ row, sharesTitle, onOpen }: HistoryRowProps) {
  const { id: conversationId, title, current, latest, updatedAt } = row;
  const when = sharesTitle ? dateAndTime(updatedAt) : age(updatedAt, Date.now());
  const [renaming, setRenaming] = useState(false);
  const opener = useRef<HTMLButtonElement>(null);
  const factsId = useId();
  const rename = () => setRenaming(true);
  const remove = () => post({ type: 'deleteConversation', conversationId });
  const finishRenaming = (written: string) => {
    if (written && written !== title) post({ type: 'renameConversation', conversationId, title: written });
    setRenaming(false);
  };
  const takesKey = ({ key, metaKey }: KeyboardEvent) => {
    if (key === 'F2') rename();
    else if (key === 'Delete' || (key === 'Backspace' && metaKey)) remove();
    else return false;
    return true;
  };

  return (
    <li aria-current={current}>
      <button
        ref={opener}
        class="open"
        title={title}
        aria-label={title}
        aria-describedby={`${factsId}-latest ${factsId}`}
        onClick={onOpen}
        onKeyDown={onKeys(takesKey)}
      >
        <span class="name">{title}</span>
        {sharesTitle && latest && (
          <span class="name latest" id={`${factsId}-latest`} dir="auto">
            {latest}
          </span>
        )}
        <span class="name muted" id={factsId}>
          {current ? 'Current' : when} · {counted(row.turns, 'turn')}
        </span>
      </button>
      {renaming ? (
        <TitleField title={title} onDone={finishRenaming} leave={() => opener.current?.focus()} />
      ) : (
        <div class="actions">
          <IconButton icon="edit" label="Rename" shortcut="F2" onClick={rename} />
          <IconButton
            icon="export"
            label="Export"
            onClick={() => post({ type: 'exportConversation', conversationId })}
          />
          <IconButton icon="trash" label="Delete" shortcut="Delete" onClick={remove} />
        </div>
      )}
    </li>
  );
}

/** Leaving it saves, as in the explorer. Escape first puts the old title back. */
function TitleField({ title, onDone, leave }: { title: string; onDone: (title: string) => void; leave: () => void }) {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    input.current?.focus();
    input.current?.select();
  }, []);
  const takesKey = ({ key }: KeyboardEvent) => {
    if (key !== 'Enter' && key !== 'Escape') return false;
    if (key === 'Escape' && input.current) input.current.value = title;
    leave();
    return true;
  };
  return (
    <input
      ref={input}
      aria-label="Title"
      defaultValue={title}
      onKeyDown={onKeys(takesKey)}
      onBlur={({ currentTarget }) => onDone(currentTarget.value.trim())}
    />
  );
}
