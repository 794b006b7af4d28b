import type { RefObject } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Suggestions } from '../../src/protocol';
import { post, useUpdates } from '../host';
import { typeOver } from './typeOver';

export type PickerState = ReturnType<typeof usePicker>;

// Shared, since every picker hears every answer.
let lastId = 0;

interface Question {
  id: number;
  text: string;
  cursor: number;
  answered: boolean;
  /** A pick made while the list on show was for older text. It waits for the list that is on its way. */
  waiting?: (answer?: Suggestions) => void;
}

/** The list under `@` and `/`. The host decides what is offered; only its answer to the latest question counts. */
export function usePicker(box: RefObject<HTMLTextAreaElement | null>, send: () => void, { withCommands = false } = {}) {
  const [list, setList] = useState<Suggestions>();
  const [selected, select] = useState(0);
  const question = useRef<Question>({ id: 0, text: '', cursor: 0, answered: true });

  const close = () => {
    question.current = { ...question.current, id: ++lastId, answered: true };
    setList(undefined);
  };

  const ask = ({ value: text, selectionStart, selectionEnd: cursor }: HTMLTextAreaElement) => {
    const id = ++lastId;
    question.current = { id, text, cursor, answered: false };
    const line = text.slice(0, cursor).split('\n').at(-1);
    const mayComplete = text.startsWith('/') ? withCommands : line?.includes('@');
    if (selectionStart === cursor && mayComplete) post({ type: 'complete', id, text, cursor });
    else close();
  };

  const followCursor = (field: HTMLTextAreaElement) => {
    if (list && field.selectionEnd !== question.current.cursor) ask(field);
  };

  /** With no `wanted`, it takes the best. `otherwise` runs when there turns out to be nothing to pick. */
  const choose = (wanted?: string, otherwise?: () => void) => {
    const takeFrom = (answer?: Suggestions) => {
      const item = answer?.items.find(({ insert }) => wanted === undefined || insert === wanted);
      if (!answer || !item) return otherwise?.();
      const hasSpace = !item.keepOpen && question.current.text[answer.end] === ' ';
      close();
      // A command that is already written out needs no second Enter.
      if (otherwise && item.group && item.insert.trimEnd() === question.current.text && !item.keepOpen) otherwise();
      else if (box.current) typeOver(box.current, answer.start, hasSpace ? answer.end + 1 : answer.end, item.insert);
    };
    if (question.current.answered) takeFrom(list);
    else question.current.waiting = takeFrom;
  };

  const pick = (index: number) => choose(list?.items[index]?.insert);

  useUpdates((update) => {
    if (update.type === 'accepted') close();
    if (update.type !== 'suggestions' || update.id !== question.current.id) return;
    const { suggestions } = update;
    question.current.answered = true;
    setList(suggestions?.items.length ? suggestions : undefined);
    select(0);
    question.current.waiting?.(suggestions);
  });

  /** True when the key was the picker's. */
  const takesKey = ({ key, shiftKey }: KeyboardEvent): boolean => {
    if (!list || shiftKey) return false;
    const count = list.items.length;
    if (key === 'ArrowDown') select((selected + 1) % count);
    else if (key === 'ArrowUp') select((selected + count - 1) % count);
    else if (key === 'Escape') close();
    else if (key !== 'Enter' && key !== 'Tab') return false;
    else if (selected > 0) pick(selected);
    else choose(undefined, key === 'Enter' ? send : undefined);
    return true;
  };

  return { items: list?.items, selected, ask, followCursor, close, pick, takesKey };
}
