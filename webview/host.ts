import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Intent, Update } from '../src/protocol';

const api = acquireVsCodeApi<{ draft: string }>();

export const post = (intent: Intent): void => api.postMessage(intent);

/** The editor keeps the draft while the panel is closed or reloaded. */
export const savedDraft = (): string => api.getState()?.draft ?? '';
export const saveDraft = (draft: string): void => void api.setState({ draft });

export function useUpdates(listener: (update: Update) => void): void {
  const latest = useRef(listener);
  latest.current = listener;
  useLayoutEffect(() => {
    const receive = ({ data }: MessageEvent<Update>) => latest.current(data);
    window.addEventListener('message', receive);
    return () => window.removeEventListener('message', receive);
  }, []);
}

/** Holds a reply's pieces until the next frame, so that a fast stream is drawn once in each. The order is kept. */
export function useUpdatesByFrame(listener: (update: Update) => void): void {
  const held = useRef<Update[]>([]);
  const flush = () => held.current.splice(0).forEach((update) => listener(update));
  useUpdates((update) => {
    const count = held.current.push(update);
    if (update.type !== 'delta') flush();
    else if (count === 1) requestAnimationFrame(flush);
  });
}
