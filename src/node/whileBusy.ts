import { setTimeout as pause } from 'node:timers/promises';

const PAUSES_MS = [10, 20, 40, 80, 160, 320, 640];

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

export const isBusy = (error: unknown): boolean => ['EPERM', 'EBUSY'].includes(codeOf(error) ?? '');

/** Windows refuses to rename, remove or make a file for a moment while a virus scanner or another window has it open. */
export async function retryWhileBusy<T>(work: () => Promise<T>): Promise<T> {
  for (const wait of PAUSES_MS) {
    try {
      return await work();
    } catch (error) {
      if (!isBusy(error)) throw error;
      await pause(wait);
    }
  }
  return work();
}
