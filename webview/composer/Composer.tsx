import type { Ref } from 'preact';
import { useEffect, useImperativeHandle } from 'preact/hooks';
import type { DraftView, ModelLabel } from '../../src/protocol';
import { Chips } from '../controls/Chips';
import { memo } from '../controls/memo';
import { Notices } from '../controls/Notices';
import { post } from '../host';
import { BudgetBar } from './BudgetBar';
import { optionId, PICKER_ID, PickerList } from './PickerList';
import { RuleNotices } from './RuleNotices';
import { Toolbar } from './Toolbar';
import { useDraftText } from './useDraftText';
import { usePicker } from './usePicker';

export interface ComposerHandle {
  insert(text: string): void;
}

interface ComposerProps {
  handle: Ref<ComposerHandle>;
  model?: ModelLabel | null;
  draft?: DraftView;
  running: boolean;
}

// Some input methods end the composition before the key press that confirms it, which then has only this code.
const IME_KEY_CODE = 229;

export const Composer = memo(({ handle, model, draft, running }: ComposerProps) => {
  const { box, text, set, replace, insert } = useDraftText();
  const send = () => {
    const written = box.current?.value ?? '';
    if (!running && written.trim()) post({ type: 'send', text: written });
    box.current?.focus();
  };
  const picker = usePicker(replace, send);
  const picking = picker.items !== undefined;
  useImperativeHandle(handle, () => ({ insert }), []);
  // A half-typed path would only be reported as missing.
  useEffect(() => {
    if (!picking) post({ type: 'draft', text });
  }, [text, picking]);

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.isComposing || event.keyCode === IME_KEY_CODE) return;
    if (!picker.takesKey(event)) {
      if (event.key === 'Enter' && !event.shiftKey) send();
      else if (event.key === 'Escape' && running) post({ type: 'stop' });
      else return;
    }
    event.preventDefault();
    event.stopPropagation();
  };

  return (
    <section class="composer" aria-label="Composer">
      <div aria-live="polite">{draft && <Notices notices={draft.notices} />}</div>
      {draft && <RuleNotices notices={draft.rules.notices} />}
      <div class="box">
        {picker.items && <PickerList items={picker.items} selected={picker.selected} onPick={picker.pick} />}
        {draft && <Chips label="Attachments to send" chips={draft.chips} />}
        <textarea
          ref={box}
          value={text}
          dir="auto"
          placeholder="Ask, or type @ to attach"
          aria-label="Message"
          aria-autocomplete="list"
          aria-haspopup="listbox"
          aria-controls={picking ? PICKER_ID : undefined}
          aria-activedescendant={picking ? optionId(picker.selected) : undefined}
          onInput={({ currentTarget }) => {
            set(currentTarget.value);
            picker.ask(currentTarget);
          }}
          onKeyDown={onKeyDown}
          onKeyUp={({ currentTarget }) => picker.followCursor(currentTarget)}
          onClick={({ currentTarget }) => picker.followCursor(currentTarget)}
          onBlur={picker.close}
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
