import type { RefObject } from 'preact';
import { useId } from 'preact/hooks';
import { Icon } from '../controls/Icon';
import { onKeys } from '../controls/keys';
import { optionId, PickerList } from './PickerList';
import type { PickerState } from './usePicker';

interface MessageFieldProps {
  box: RefObject<HTMLTextAreaElement | null>;
  picker: PickerState;
  label: string;
  placeholder?: string;
  text: string;
  onInput: (text: string) => void;
  onEnter: () => void;
  onEscape?: () => void;
  onPaste?: (event: ClipboardEvent) => void;
}

/** A text box with completion. The list has the first claim on a key. */
export function MessageField(props: MessageFieldProps) {
  const { box, picker, label, placeholder, text, onInput, onEnter, onEscape, onPaste } = props;
  const listId = useId();
  const { items, selected } = picker;
  const takesKey = (event: KeyboardEvent) => {
    if (picker.takesKey(event)) return true;
    const act = event.key === 'Enter' && !event.shiftKey ? onEnter : event.key === 'Escape' ? onEscape : undefined;
    act?.();
    return act !== undefined;
  };
  return (
    <>
      <textarea
        ref={box}
        value={text}
        dir="auto"
        placeholder={placeholder}
        aria-label={label}
        aria-autocomplete="list"
        aria-haspopup="listbox"
        aria-controls={items && listId}
        aria-activedescendant={items?.[selected] && optionId(listId, selected)}
        onInput={({ currentTarget }) => {
          onInput(currentTarget.value);
          picker.ask(currentTarget);
        }}
        onKeyDown={onKeys(takesKey)}
        onKeyUp={({ currentTarget }) => picker.followCursor(currentTarget)}
        onClick={({ currentTarget }) => picker.followCursor(currentTarget)}
        onPaste={onPaste}
        onBlur={picker.close}
      />
      {items && <PickerList id={listId} items={items} selected={selected} onPick={picker.pick} />}
      {picker.isLooking && (
        <div class="picker looking">
          <Icon name="loading" spins /> Looking for matches…
        </div>
      )}
    </>
  );
}
