import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ConversationRow, Notice } from '../../src/protocol';
import { onKeys } from '../controls/keys';
import { Notices } from '../controls/Notices';
import { Sheet } from '../controls/Sheet';
import { counted } from '../format';
import { post } from '../host';
import { HistoryRow } from './HistoryRow';
import { repeatedTitles, rowsMatching } from './rows';

interface HistoryDialogProps {
  rows: ConversationRow[];
  notices: Notice[];
  onClose: () => void;
}

export function HistoryDialog({ rows, notices, onClose }: HistoryDialogProps) {
  const [filter, setFilter] = useState('');
  const body = useRef<HTMLDivElement>(null);
  const search = useRef<HTMLInputElement>(null);
  const shown = rowsMatching(rows, filter);
  const repeated = repeatedTitles(rows);
  // On opening, and when the row that had the focus is deleted.
  useLayoutEffect(() => {
    if (!body.current?.contains(document.activeElement)) search.current?.focus();
  }, [rows.length]);

  const open = ({ id, current }: ConversationRow) => {
    if (!current) post({ type: 'openConversation', conversationId: id });
    onClose();
  };
  const takesKey = ({ key, target }: KeyboardEvent) => {
    const stops = [...(body.current?.querySelectorAll<HTMLElement>('[type=search], .open') ?? [])];
    const at = stops.findIndex((stop) => stop === target || stop.closest('li')?.contains(target as Node));
    if (key === 'Enter' && target === search.current && shown[0]) open(shown[0]);
    else if (at >= 0 && key === 'ArrowDown') stops[at + 1]?.focus();
    else if (at >= 0 && key === 'ArrowUp') stops[at - 1]?.focus();
    else return false;
    return true;
  };

  const none = rows.length > 0 ? 'No title holds those words.' : 'Conversations in this workspace will be listed here.';
  return (
    <Sheet title="History" onClose={onClose}>
      <div class="history-list" ref={body} onKeyDown={onKeys(takesKey)}>
        <input
          ref={search}
          type="search"
          aria-label="Filter conversations"
          placeholder="Filter by title"
          onInput={({ currentTarget }) => setFilter(currentTarget.value)}
        />
        <Notices notices={notices} />
        <p class={shown.length > 0 ? 'unseen' : 'muted'} role="status">
          {shown.length > 0 ? counted(shown.length, 'conversation') : none}
        </p>
        <ul class="rows" aria-label="Conversations">
          {shown.map((row) => (
            <HistoryRow key={row.id} row={row} sharesTitle={repeated.has(row.title)} onOpen={() => open(row)} />
          ))}
        </ul>
      </div>
    </Sheet>
  );
}
