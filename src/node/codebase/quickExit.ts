import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads';

const KEY = 'hermes-context.quickExit';

/** For a process that ends after one answer. The threads that it starts from now on inherit this. */
export const wantQuickExit = (): void => setEnvironmentData(KEY, true);

/**
 * A process cannot exit while V8 optimises a grammar, which takes seconds for Swift's and seldom pays in one run.
 * Call this as late as possible: once a flag has changed, Node compiles its own modules anew in every thread.
 */
export async function prepareForGrammars(): Promise<void> {
  if (getEnvironmentData(KEY)) (await import('node:v8')).setFlagsFromString('--liftoff-only');
}
