import { useRef, useState } from 'preact/hooks';
import { useUpdates } from '../host';
import { typeOver } from './typeOver';

/** The text being written. It leaves the box only when the host has taken it, and the host keeps it through a reload. */
export function useDraftText() {
  const box = useRef<HTMLTextAreaElement>(null);
  const [text, set] = useState('');

  const focus = () => box.current?.focus();

  /** At the cursor, as a word of its own. */
  const insert = (words: string) => {
    if (!box.current) return;
    const { value, selectionEnd } = box.current;
    typeOver(box.current, selectionEnd, selectionEnd, /\S/.test(value[selectionEnd - 1] ?? '') ? ` ${words}` : words);
  };

  useUpdates((update) => {
    const current = box.current?.value;
    if (update.type === 'accepted' && current?.startsWith(update.text)) set(current.slice(update.text.length));
    if (update.type === 'restoreDraft') set(current ? `${update.text}\n\n${current}` : update.text);
    // These two close any dialog, and the box takes no focus until that is drawn.
    if (update.type === 'focus') setTimeout(focus);
    if (update.type === 'addToDraft') setTimeout(() => insert(`${update.text.trimEnd()} `));
  });

  return { box, text, set, insert, focus };
}
