import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import { titleOf, type Conversation, type Turn } from '../core/conversation/conversation';
import { Journal } from '../core/conversation/journal';
import { parseJournal } from '../core/conversation/storedForm';
import type { Notice } from '../protocol';
import { writeAtomically } from './atomicWrite';
import { ConversationFiles, rowOf, type FoundFile, type Row } from './conversationFiles';
import { damagedNotice, readStored, stampOf, whyStorageFailed, writtenAt } from './storedFile';
import { retryWhileBusy } from './whileBusy';

interface Listing {
  rows: Row[];
  notices: Notice[];
}

const newestFirst = (a: Row, b: Row) => b.updatedAt - a.updatedAt || a.id.localeCompare(b.id);

/** One workspace's conversations, a journal each. Other windows may use the same folder at the same time. */
export class ConversationStore {
  private readonly files: ConversationFiles;
  /** The file as it was when this object was read from it or written to it. Without `journal`, that write failed. */
  private readonly saved = new WeakMap<Conversation, { stamp?: string; journal?: Journal }>();
  /** What the disk does not hold yet, with the turn if only one changed. It can be listed and opened all the same. */
  private readonly unsaved = new Map<Conversation, Turn | undefined>();
  private readonly deleted = new WeakSet<Conversation>();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly folder: string) {
    this.files = new ConversationFiles(folder);
  }

  /** Marks it for the next `flush`. Name the `running` turn if no other changed, and the save takes no longer for them. */
  changed(conversation: Conversation, running?: Turn): void {
    if (conversation.turns.length === 0 || this.deleted.has(conversation)) return;
    const isAlone = !this.unsaved.has(conversation) || this.unsaved.get(conversation) === running;
    this.unsaved.set(conversation, isAlone ? running : undefined);
  }

  /**
   * Writes all that changed, and never rejects. What fails is tried again next time. A conversation whose file someone
   * else changed gets a new id, and is among `copies`.
   */
  flush(): Promise<{ failure?: string; copies: Conversation[] }> {
    return this.inTurn(async () => {
      const copies: Conversation[] = [];
      let failure;
      for (const conversation of [...this.unsaved.keys()]) {
        const { id } = conversation;
        const running = this.unsaved.get(conversation);
        this.unsaved.delete(conversation);
        try {
          await this.files.withLock(id, () => this.write(conversation, running));
        } catch (error) {
          this.changed(conversation);
          failure = `${whyStorageFailed(error, this.folder)}.`;
        }
        if (conversation.id !== id) copies.push(conversation);
      }
      return { failure, copies };
    });
  }

  /** Undefined when it is gone, or was damaged. Rejects when it is newer or cannot be read. */
  open(id: string): Promise<Conversation | undefined> {
    return this.inTurn(async () => {
      const unsaved = [...this.unsaved.keys()].find((each) => each.id === id);
      const found = unsaved ? undefined : await this.files.find(id);
      return found ? this.read(id, found) : unsaved;
    });
  }

  /**
   * Newest first. Never rejects, and no save waits for it. Files with no cached row, as after an upgrade, are read one
   * by one, the latest first. Before each, `onProgress` gets the list so far.
   */
  async list(onProgress?: (soFar: Listing, unread: number) => void): Promise<Listing> {
    const unsaved = await this.inTurn(async () => [...this.unsaved.keys()].map(rowOf));
    const rows = new Map(unsaved.map((row) => [row.id, row]));
    const notices: Notice[] = [];
    const unread: (FoundFile & { id: string })[] = [];
    const listing = () => ({ rows: [...rows.values()].sort(newestFirst), notices });
    const report = (error: unknown) =>
      void notices.push({ severity: 'warning', text: `${whyStorageFailed(error, this.folder)}.` });
    const lookUp = async (id: string) => {
      const found = rows.has(id) ? undefined : await this.files.find(id);
      const row = found && (await this.files.cachedRow(id, found.stamp));
      if (row) rows.set(id, row);
      else if (found) unread.push({ ...found, id });
    };
    try {
      const { ids } = await this.files.scan();
      // A few at a time, since a process may open only so many files.
      while (ids.length > 0) await Promise.all(ids.splice(0, 50).map((id) => lookUp(id).catch(report)));
      unread.sort((a, b) => writtenAt(b.stamp) - writtenAt(a.stamp));
      for (const [done, found] of unread.entries()) {
        onProgress?.(listing(), unread.length - done);
        const row = await this.readRow(found.id, found).catch(report);
        if (row) rows.set(found.id, row);
      }
      notices.push(...(await this.files.scan()).damaged.map(damagedNotice));
    } catch (error) {
      report(error);
    }
    return listing();
  }

  /** A reply that is still ending does not bring it back. */
  delete(conversation: Conversation): Promise<void> {
    return this.inTurn(async () => {
      try {
        await this.files.remove(conversation.id);
      } catch (error) {
        throw new Error(`The conversation was not deleted. ${whyStorageFailed(error, this.folder)}.`, { cause: error });
      }
      this.deleted.add(conversation);
      this.unsaved.delete(conversation);
    });
  }

  private async write(conversation: Conversation, running?: Turn): Promise<void> {
    const found = await this.files.find(conversation.id);
    const saved = this.saved.get(conversation);
    const isOurs = found !== undefined && found.stamp === saved?.stamp;
    if (isOurs) await this.files.migrate(conversation.id, found);
    else if (found) Object.assign(conversation, { id: randomUUID(), title: `${titleOf(conversation)} (copy)` });

    const file = this.files.journalOf(conversation.id);
    const row = rowOf(conversation);
    const old = isOurs ? saved.journal : undefined;
    const appends = old && (running || !old.isWorthRestarting);
    const { journal, text } = appends
      ? { journal: old, text: old.record(conversation, running) }
      : Journal.start(conversation);
    const now: { stamp?: string; journal?: Journal } = {};
    this.saved.set(conversation, now);
    try {
      // Waiting for the disk itself is left to the save that ends the turn.
      if (appends) await retryWhileBusy(() => fs.appendFile(file, text, { flush: !running }));
      else await writeAtomically(file, text);
      now.journal = journal;
    } finally {
      now.stamp = await stampOf(file);
    }
    await this.files.cacheRow(row, now.stamp);
  }

  /** The stamp was taken first: if a write comes between, the next save makes a needless copy, and overwrites nothing. */
  private async read(id: string, { file, stamp }: FoundFile): Promise<Conversation | undefined> {
    const stored = await readStored(file, parseJournal);
    if (!stored) return undefined;
    const { conversation, journal } = stored;
    // What lies behind a gap stays in its file, and the conversation goes on in a copy.
    if (!journal.hasGap) this.saved.set(conversation, { stamp, journal });
    return Object.assign(conversation, { id });
  }

  private async readRow(id: string, found: FoundFile): Promise<Row | undefined> {
    // Another listing may have come to it first.
    const cached = await this.files.cachedRow(id, found.stamp);
    const conversation = cached ? undefined : await this.read(id, found);
    if (!conversation) return cached;
    await this.files.cacheRow(rowOf(conversation), found.stamp);
    return rowOf(conversation);
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }
}
