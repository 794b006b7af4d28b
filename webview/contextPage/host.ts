import type { PageIntent } from '../../src/pageProtocol';

interface Saved {
  assistant: string;
  folder?: string;
  /** By a fold's name, where the user has changed it. */
  open: Record<string, boolean>;
}

const api = acquireVsCodeApi<Saved>();

export const postPageIntent = (intent: PageIntent): void => api.postMessage(intent);

/** The editor keeps this while the page is hidden, and through a reload. */
export const saved = (): Saved => api.getState() ?? { assistant: '', open: {} };
export const save = (change: Partial<Saved>): void => void api.setState({ ...saved(), ...change });
