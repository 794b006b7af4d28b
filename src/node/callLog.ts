import fs from 'node:fs/promises';
import path from 'node:path';
import { dataFolder } from './dataFolder';
import { withLock } from './fileLock';
import { retryWhileBusy } from './whileBusy';

/** Never a question or a file's text. */
export interface LoggedCall {
  client: string;
  project?: string;
  tool: string;
  files: string[];
  tokens: number;
  isError: boolean;
}

const MAX_BYTES = 5_000_000;

export const callLogFile = (folder = dataFolder()): string => path.join(folder, 'calls.jsonl');

/** One line for each call, which several processes can add at once. A full log becomes the one older log. */
export async function logCall(call: LoggedCall): Promise<void> {
  const file = callLogFile();
  await fs.mkdir(path.dirname(file), { recursive: true });
  const line = `${JSON.stringify({ time: new Date().toISOString(), ...call })}\n`;
  await retryWhileBusy(() => fs.appendFile(file, line, { mode: 0o600 }));
  const isFull = async () => ((await fs.stat(file).catch(() => undefined))?.size ?? 0) > MAX_BYTES;
  // Of two that find it full, the slower would put the new log in the older one's place.
  if (await isFull())
    await withLock(file, async () => (await isFull()) && retryWhileBusy(() => fs.rename(file, `${file}.1`)));
}
