import { useRef, useState } from 'preact/hooks';
import type { Suggestion, Suggestions } from '../../src/protocol';
import { post, useUpdates } from '../host';

type Replace = (start: number, end: number, text: string) => void;

/** The list under `@`. The host decides what is offered; only its answer to the latest question counts. */
export function usePicker(replace: Replace) {
  const [list, setList] = useState<Suggestions>();
  const [selected, select] = useState(0);
  const question = useRef({ id: 0, text: '', cursor: -1, answered: true, picksFirst: false });

  const close = () => {
    question.current = { ...question.current, id: question.current.id + 1, answered: true, picksFirst: false };
    setList(undefined);
  };

  const ask = ({ value: text, selectionStart, selectionEnd: cursor }: HTMLTextAreaElement) => {
    if (text === question.current.text && cursor === question.current.cursor) return;
    const id = question.current.id + 1;
    question.current = { id, text, cursor, answered: false, picksFirst: false };
    const line = text.slice(0, cursor).split('\n').at(-1);
    if (selectionStart === cursor && line?.includes('@')) post({ type: 'complete', id, text, cursor });
    else close();
  };

  const apply = ({ start, end }: Suggestions, { insert, keepOpen }: Suggestion) => {
    close();
    replace(start, !keepOpen && question.current.text[end] === ' ' ? end + 1 : end, insert);
  };

  const pick = (index: number) => {
    const item = list?.items[index];
    // The list on show is for older text, so the pick waits for the one on its way.
    if (!question.current.answered) question.current.picksFirst = true;
    else if (item) apply(list, item);
  };

  useUpdates((update) => {
    if (update.type === 'accepted') close();
    if (update.type !== 'suggestions' || update.id !== question.current.id) return;
    question.current.answered = true;
    const { suggestions } = update;
    const first = suggestions?.items[0];
    if (first && question.current.picksFirst) return apply(suggestions, first);
    setList(first && suggestions);
    select(0);
  });

  /** True when the key was the picker's. */
  const takesKey = ({ key, shiftKey }: KeyboardEvent): boolean => {
    if (!list || shiftKey) return false;
    const count = list.items.length;
    if (key === 'ArrowDown') select((selected + 1) % count);
    else if (key === 'ArrowUp') select((selected + count - 1) % count);
    else if (key === 'Enter' || key === 'Tab') pick(selected);
    else if (key === 'Escape') close();
    else return false;
    return true;
  };

  return { items: list?.items, selected, ask, close, pick, takesKey };
}
