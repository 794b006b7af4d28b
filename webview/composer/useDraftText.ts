import { useRef, useState } from 'preact/hooks';
import { saveDraft, savedDraft, useUpdates } from '../host';

/** The text being written. It leaves the box only when the host has taken it. */
export function useDraftText() {
  const box = useRef<HTMLTextAreaElement>(null);
  const [text, setText] = useState(savedDraft);
  const set = (value: string) => {
    setText(value);
    saveDraft(value);
  };

  useUpdates((update) => {
    const current = box.current?.value;
    if (update.type === 'accepted' && current?.startsWith(update.text)) set(current.slice(update.text.length));
    if (update.type === 'focus') box.current?.focus();
  });

  /** Edits as typing would, so that Undo works and an input event follows. */
  const replace = (start: number, end: number, replacement: string) => {
    box.current?.focus();
    box.current?.setSelectionRange(start, end);
    document.execCommand('insertText', false, replacement);
  };

  /** At the cursor, as a word of its own. */
  const insert = (words: string) => {
    if (!box.current) return;
    const { value, selectionEnd } = box.current;
    replace(selectionEnd, selectionEnd, /\S/.test(value[selectionEnd - 1] ?? '') ? ` ${words}` : words);
  };

  return { box, text, set, replace, insert };
}
