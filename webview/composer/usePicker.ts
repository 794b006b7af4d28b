import type { RefObject } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Suggestions } from '../../src/protocol';
import { post, useUpdates } from '../host';
import { typeOver } from './typeOver';

export type PickerState = ReturnType<typeof usePicker>;

// Shared, since every picker hears every answer.
let lastId = 0;
const NO_ROW = -1;

interface Question {
  id: number;
  text: string;
  cursor: number;
  answered: boolean;
  /** A pick made while the list on show was for older text. It waits for the list that is on its way. */
  waiting?: (answer?: Suggestions) => void;
}

/** A line end stands for Enter. Undefined for a key that types nothing. */
function withKey(text: string, key: string, isShifted: boolean): string | undefined {
  if (key === 'Enter' && !isShifted) return `${text}\n`;
  if (key === 'Backspace' && text) return text.slice(0, -1);
  return key.length === 1 ? text + key : undefined;
}

/** The list under `@` and `/`. The host decides what is offered; only its answer to the latest question counts. */
export function usePicker(box: RefObject<HTMLTextAreaElement | null>, send: () => void) {
  const [list, setList] = useState<Suggestions>();
  const [selected, select] = useState(0);
  const [isLooking, setIsLooking] = useState(false);
  const question = useRef<Question>({ id: 0, text: '', cursor: 0, answered: true });
  /** What was typed while a pick waited for the answer with this id. It belongs after that pick, or in the next message. */
  const typedAhead = useRef<{ id: number; text: string }>(undefined);

  const close = () => {
    question.current = { ...question.current, id: ++lastId, answered: true };
    setList(undefined);
    setIsLooking(false);
  };

  const ask = ({ value: text, selectionStart, selectionEnd: cursor }: HTMLTextAreaElement) => {
    const id = ++lastId;
    question.current = { id, text, cursor, answered: false };
    const line = text.slice(0, cursor).split('\n').at(-1);
    const mayComplete = text.startsWith('/') || line?.includes('@');
    if (selectionStart !== cursor || !mayComplete) return close();
    post({ type: 'complete', id, text, cursor });
    setIsLooking(line?.split(' ').at(-1)?.startsWith('@') ?? false);
  };

  const followCursor = (field: HTMLTextAreaElement) => {
    if (list && field.selectionEnd !== question.current.cursor) ask(field);
  };

  /** With no `wanted`, it takes the best. Given `otherwise`, it takes no guess, and runs that if nothing is picked. */
  const choose = (wanted?: string, otherwise?: () => void) => {
    const takeFrom = (answer?: Suggestions) => {
      const item = answer?.items.find(({ insert }) => wanted === undefined || insert === wanted);
      if (!answer || !item || (otherwise && item.isGuess)) return otherwise?.();
      const hasSpace = !item.keepOpen && question.current.text[answer.end] === ' ';
      close();
      // A command that is already written out needs no second Enter.
      if (otherwise && item.group && item.insert.trimEnd() === question.current.text && !item.keepOpen) otherwise();
      else if (box.current) typeOver(box.current, answer.start, hasSpace ? answer.end + 1 : answer.end, item.insert);
    };
    if (question.current.answered) return takeFrom(list);
    question.current.waiting = takeFrom;
    typedAhead.current ??= { id: question.current.id, text: '' };
  };

  const pick = (index: number) => choose(list?.items[index]?.insert);

  const catchUp = (text: string) => {
    const field = box.current;
    for (const [index, line] of text.split('\n').entries()) {
      if (index > 0) send();
      if (field && line) typeOver(field, field.selectionEnd, field.selectionEnd, line);
    }
  };

  useUpdates((update) => {
    if (update.type !== 'suggestions') return;
    const { id, suggestions } = update;
    if (id === question.current.id) {
      question.current.answered = true;
      setIsLooking(false);
      setList(suggestions?.items.length ? suggestions : undefined);
      select(suggestions?.items[0]?.isGuess ? NO_ROW : 0);
      question.current.waiting?.(suggestions);
    }
    const ahead = typedAhead.current;
    if (ahead?.id !== id) return;
    typedAhead.current = undefined;
    catchUp(ahead.text);
  });

  /** True when the key was the picker's. */
  const takesKey = ({ key, shiftKey, ctrlKey, metaKey }: KeyboardEvent): boolean => {
    const ahead = typedAhead.current;
    const later = ahead && !ctrlKey && !metaKey ? withKey(ahead.text, key, shiftKey) : undefined;
    if (ahead && later !== undefined) {
      ahead.text = later;
      return true;
    }
    if (!list || shiftKey) return false;
    const count = list.items.length;
    if (key === 'ArrowDown') select((selected + 1) % count);
    else if (key === 'ArrowUp') select(selected > 0 ? selected - 1 : count - 1);
    else if (key === 'Escape') close();
    else if (key !== 'Enter' && key !== 'Tab') return false;
    // Only the user selects a later row, or a guess.
    else if (selected > 0 || list.items[selected]?.isGuess) pick(selected);
    else choose(undefined, key === 'Enter' ? send : undefined);
    return true;
  };

  return { items: list?.items, selected, isLooking, ask, followCursor, close, pick, takesKey };
}
