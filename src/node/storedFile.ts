import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import { messageOf } from '../core/base/problems';
import type { Parsed } from '../core/conversation/storedForm';
import { codeOf, retryWhileBusy } from './whileBusy';

export const DAMAGED = '.damaged';

export function unlessMissing(error: unknown): undefined {
  if (codeOf(error) !== 'ENOENT' && codeOf(error) !== 'ENOTDIR') throw error;
  return undefined;
}

/** Differs after any write. Undefined when there is no file. */
export async function stampOf(file: string): Promise<string | undefined> {
  const stats = await fs.stat(file, { bigint: true }).catch(unlessMissing);
  return stats && `${stats.ino} ${stats.size} ${stats.mtimeNs}`;
}

export const writtenAt = (stamp: string): number => Number(stamp.split(' ').at(-1));

/** Undefined when there is no file, or a damaged one, which is set aside. Throws for one that must be left alone. */
export async function readStored<T>(file: string, parse: (text: string) => Promise<Parsed<T>>): Promise<T | undefined> {
  const text = await fs.readFile(file, 'utf8').catch(unlessMissing);
  if (text === undefined) return undefined;
  const parsed = await parse(text);
  if (parsed.state === 'read') return parsed.value;
  if (parsed.state === 'newer')
    throw new Error(`${file} is from a newer Hermes Context, and is left as it is. Update the extension to use it`);
  await retryWhileBusy(() => fs.rename(file, `${file}.${randomUUID().slice(0, 8)}${DAMAGED}`)).catch((error) => {
    if (codeOf(error) !== 'ENOENT') throw new Error(`${file} is damaged, and is left as it is. Mend or delete it`);
  });
  return undefined;
}

export const damagedNotice = (file: string) => ({
  severity: 'warning' as const,
  text: `A damaged file was set aside as ${file}. Take what you need from it, then delete it.`,
});

/** The cause and the remedy, without a final full stop. */
export function whyStorageFailed(error: unknown, folder: string): string {
  const code = codeOf(error) ?? '';
  if (['ENOSPC', 'EDQUOT'].includes(code)) return `The disk that holds ${folder} is full. Free some space`;
  if (['EACCES', 'EPERM', 'EROFS'].includes(code)) return `Access to ${folder} is denied. Make it writable`;
  return code ? `${messageOf(error)}. Check ${folder}` : messageOf(error);
}
