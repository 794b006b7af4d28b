import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Intent, Update } from '../src/protocol';

const api = acquireVsCodeApi();

export const post = (intent: Intent): void => api.postMessage(intent);

export function useUpdates(listener: (update: Update) => void): void {
  const latest = useRef(listener);
  latest.current = listener;
  useLayoutEffect(() => {
    const receive = ({ data }: MessageEvent<Update>) => latest.current(data);
    window.addEventListener('message', receive);
    return () => window.removeEventListener('message', receive);
  }, []);
}

const LETTERS_A_FRAME = 96;
const FRAMES_TO_CATCH_UP = 12;

const lettersIn = (update: Update) => (update.type === 'delta' ? update.block.text.length : 0);

/**
 * Draws a reply's pieces once in each frame, in order. A burst is spread over several frames: drawn at once it would
 * make one frame slow, during which a larger burst would gather.
 */
export function useUpdatesByFrame(listener: (update: Update) => void): void {
  const held = useRef<Update[]>([]);
  const isScheduled = useRef(false);
  const draw = (count: number) => held.current.splice(0, count).forEach((update) => listener(update));
  const schedule = () => {
    if (isScheduled.current || held.current.length === 0) return;
    isScheduled.current = true;
    requestAnimationFrame(() => {
      isScheduled.current = false;
      const waiting = held.current.reduce((sum, update) => sum + lettersIn(update), 0);
      let room = Math.max(LETTERS_A_FRAME, waiting / FRAMES_TO_CATCH_UP);
      draw(held.current.findIndex((update) => (room -= lettersIn(update)) <= 0) + 1 || Infinity);
      schedule();
    });
  };
  useUpdates((update) => {
    held.current.push(update);
    if (update.type === 'delta') schedule();
    else draw(Infinity);
  });
}
