import type { Ref } from 'preact';
import { useImperativeHandle, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { DraftView, ModelLabel, QueuedMessage, Notice } from '../../src/protocol';
import { Chips } from '../controls/Chips';
import { Icon } from '../controls/Icon';
import { IconButton } from '../controls/IconButton';
import { memo } from '../controls/memo';
import { Notices } from '../controls/Notices';
import { counted } from '../format';
import { post, useUpdates } from '../host';
import { AgentBar } from './AgentBar';
import { BudgetBar } from './BudgetBar';
import { MessageField } from './MessageField';
import { Pins } from './Pins';
import { Toolbar } from './Toolbar';
import { typeOver } from './typeOver';
import { postPastedFiles, useFileDrops } from './useFileDrops';
import { usePicker } from './usePicker';

export interface ComposerHandle {
  insert(text: string): void;
  focus(): void;
}

interface ComposerProps {
  handle: Ref<ComposerHandle>;
  model?: ModelLabel | null;
  draft?: DraftView;
  queue: QueuedMessage[];
  running: boolean;
  onSent: (text: string) => void;
}

export const Composer = memo(({ handle, model, draft, queue, running, onSent }: ComposerProps) => {
  const { box, text, set, insert, focus } = useDraftText();
  const send = () => {
    const written = box.current?.value ?? '';
    focus();
    if (!written.trim()) return;
    set('');
    picker.close();
    onSent(written);
    post({ type: 'send', text: written });
  };
  const picker = usePicker(box, send);
  const picking = picker.items !== undefined;
  useImperativeHandle(handle, () => ({ insert, focus }), []);
  const isDragging = useFileDrops();
  // A new page is empty, which must not replace the draft that the host is about to send.
  const isNew = useRef(true);
  useLayoutEffect(() => {
    if (!isNew.current) post({ type: 'draft', text, isPicking: picking });
    isNew.current = false;
  }, [text, picking]);

  return (
    <section class="composer" aria-label="Composer">
      <div aria-live="polite">{draft && <Notices notices={draft.notices} />}</div>
      {draft && <RuleNotices notices={draft.rules.notices} />}
      {draft?.agent && <AgentBar agent={draft.agent} />}
      <Queue messages={queue} onTakeBack={focus} />
      <div class={isDragging ? 'box drop-target' : 'box'}>
        {draft && <Pins pins={draft.chips.filter(({ pin }) => pin)} onUnpin={focus} />}
        {draft && <Chips label="Attachments to send" chips={draft.chips.filter(({ pin }) => !pin)} />}
        <MessageField
          box={box}
          picker={picker}
          label="Message"
          placeholder={isDragging ? 'Drop to attach' : 'Ask, or type @ or /'}
          text={text}
          onInput={set}
          onEnter={send}
          onPaste={postPastedFiles}
          onEscape={running ? () => post({ type: 'stop' }) : undefined}
        />
        <Toolbar
          model={model}
          running={running}
          canSend={text.trim() !== ''}
          onAttach={() => insert('@')}
          onPreview={() => post({ type: 'preview', text })}
          onSend={send}
        />
      </div>
      {draft && <BudgetBar draft={draft} />}
    </section>
  );
});

/** Folded, since they stay for as long as the rules do. */
function RuleNotices({ notices }: { notices: Notice[] }) {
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

/** `onTakeBack` is for moving the focus, since the button that had it goes away. */
function Queue({ messages, onTakeBack }: { messages: QueuedMessage[]; onTakeBack: () => void }) {
  if (messages.length === 0) return null;
  const takeBack = (id: string) => {
    post({ type: 'unqueue', messageId: id });
    onTakeBack();
  };
  return (
    <ul class="queue" aria-label="Queued messages">
      {messages.map(({ id, text, isArriving }) => (
        <li key={id} class={isArriving ? 'arriving' : undefined}>
          <Icon name={isArriving ? 'loading' : 'history'} spins={isArriving} />
          <span class="muted">{isArriving ? 'Sending' : 'Queued'}</span>
          <span class="name" title={text} dir="auto">
            {text}
          </span>
          {!isArriving && <IconButton icon="discard" label="Take back" onClick={() => takeBack(id)} />}
        </li>
      ))}
    </ul>
  );
}

/** The text being written. The host keeps it through a reload, and puts back what it could not send. */
function useDraftText() {
  const box = useRef<HTMLTextAreaElement>(null);
  const [text, setText] = useState('');

  const set = (value: string) => {
    // The next key or update may come before the page is drawn again.
    if (box.current && box.current.value !== value) box.current.value = value;
    setText(value);
  };

  const focus = () => box.current?.focus();

  /** At the cursor, as a word of its own. */
  const insert = (words: string) => {
    if (!box.current) return;
    const { value, selectionEnd } = box.current;
    typeOver(box.current, selectionEnd, selectionEnd, /\S/.test(value[selectionEnd - 1] ?? '') ? ` ${words}` : words);
  };

  useUpdates((update) => {
    const current = box.current?.value;
    if (update.type === 'restoreDraft') set(current ? `${update.text}\n\n${current}` : update.text);
    // These two close any dialog, and the box takes no focus until that is drawn.
    if (update.type === 'focus') setTimeout(focus);
    if (update.type === 'addToDraft') setTimeout(() => insert(`${update.text.trimEnd()} `));
  });

  return { box, text, set, insert, focus };
}
