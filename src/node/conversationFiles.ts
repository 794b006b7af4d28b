import fs from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { latestWordsOf, titleOf, type Conversation } from '../core/conversation/conversation';
import { parseStored } from '../core/conversation/storedForm';
import type { ConversationRow } from '../protocol';
import { withLock } from './fileLock';
import { DAMAGED, stampOf, unlessMissing } from './storedFile';
import { retryWhileBusy } from './whileBusy';

export type Row = Omit<ConversationRow, 'current'>;

export const rowOf = (conversation: Conversation): Row => ({
  id: conversation.id,
  title: titleOf(conversation),
  updatedAt: conversation.updatedAt,
  turns: conversation.turns.length,
  latest: latestWordsOf(conversation),
});

const [JOURNAL, VERSION_1, ROW] = ['.journal', '.json', '.row'];

const CACHED_ROW = z.object({
  stamp: z.string(),
  row: z.object({ id: z.string(), title: z.string(), updatedAt: z.number(), turns: z.number(), latest: z.string() }),
});

export interface FoundFile {
  file: string;
  stamp: string;
}

/** The files of a folder of conversations: a journal or a file of version 1 for each, and its row in History. */
export class ConversationFiles {
  constructor(private readonly folder: string) {}

  journalOf(id: string): string {
    return this.pathOf(id, JOURNAL);
  }

  withLock<T>(id: string, work: () => Promise<T>): Promise<T> {
    return withLock(this.pathOf(id, VERSION_1), work);
  }

  async find(id: string): Promise<FoundFile | undefined> {
    for (const file of [this.journalOf(id), this.pathOf(id, VERSION_1)]) {
      const stamp = await stampOf(file);
      if (stamp) return { file, stamp };
    }
    return undefined;
  }

  /** The whole migration from version 1 is this one rename, so no kill can leave it half done. */
  async migrate(id: string, { file }: FoundFile): Promise<void> {
    if (file !== this.journalOf(id)) await retryWhileBusy(() => fs.rename(file, this.journalOf(id)));
  }

  async scan(): Promise<{ ids: string[]; damaged: string[] }> {
    const names = (await fs.readdir(this.folder).catch(unlessMissing)) ?? [];
    const ending = (end: string) => names.filter((name) => name.endsWith(end));
    const ids = new Set([JOURNAL, VERSION_1].flatMap((end) => ending(end).map((name) => path.basename(name, end))));
    return { ids: [...ids], damaged: ending(DAMAGED).map((name) => path.join(this.folder, name)) };
  }

  async remove(id: string): Promise<void> {
    const found = await this.find(id);
    for (const file of [this.pathOf(id, ROW), ...(found ? [found.file] : [])])
      await retryWhileBusy(() => fs.unlink(file)).catch(unlessMissing);
  }

  /** Undefined unless it was made from the file as it is now. */
  async cachedRow(id: string, stamp: string): Promise<Row | undefined> {
    const parsed = parseStored(await fs.readFile(this.pathOf(id, ROW), 'utf8').catch(() => ''), CACHED_ROW);
    return parsed.state === 'read' && parsed.value.stamp === stamp ? { ...parsed.value.row, id } : undefined;
  }

  /** A row that is lost or torn is only made again. */
  async cacheRow(row: Row, stamp: string | undefined): Promise<void> {
    await fs.writeFile(this.pathOf(row.id, ROW), JSON.stringify({ stamp, row }), { mode: 0o600 }).catch(() => {});
  }

  private pathOf(id: string, ending: string): string {
    return path.join(this.folder, path.basename(id) + ending);
  }
}
