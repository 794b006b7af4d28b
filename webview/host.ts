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
