import type { Ref } from 'preact';
import { useImperativeHandle, useLayoutEffect, useRef } from 'preact/hooks';
import type { DraftView, ModelLabel, QueuedMessage } from '../../src/protocol';
import { Chips } from '../controls/Chips';
import { memo } from '../controls/memo';
import { Notices } from '../controls/Notices';
import { post } from '../host';
import { AgentBar } from './AgentBar';
import { BudgetBar } from './BudgetBar';
import { MessageField } from './MessageField';
import { Pins } from './Pins';
import { Queue } from './Queue';
import { RuleNotices } from './RuleNotices';
import { Toolbar } from './Toolbar';
import { useDraftText } from './useDraftText';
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
}

export const Composer = memo(({ handle, model, draft, queue, running }: ComposerProps) => {
  const { box, text, set, insert, focus } = useDraftText();
  const send = () => {
    const written = box.current?.value ?? '';
    if (written.trim()) post({ type: 'send', text: written });
    focus();
  };
  const picker = usePicker(box, send, { withCommands: true });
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
