import * as z from 'zod';
import type { Turn } from '../core/conversation/conversation';
import { parseStored } from '../core/conversation/storedForm';
import type { ChatHost } from './host';

const STORED = z.object({ version: z.literal(1), texts: z.record(z.string(), z.string()) });

const keyOf = ({ id, version }: Turn): string => `${id} ${version}`;

/** What the user has written in the editors of turns. It lasts through a reload, until it is sent or cancelled. */
export class UnsentEdits {
  private readonly texts: Map<string, string>;

  constructor(private readonly host: ChatHost) {
    const stored = parseStored(host.recall('edits'), STORED);
    this.texts = new Map(stored.state === 'read' ? Object.entries(stored.value.texts) : []);
  }

  of(turn: Turn): string | undefined {
    return this.texts.get(keyOf(turn));
  }

  set(turn: Turn, text: string): void {
    this.texts.set(keyOf(turn), text);
    this.store();
  }

  forget(turns: Turn[]): void {
    if (turns.filter((turn) => this.texts.delete(keyOf(turn))).length > 0) this.store();
  }

  private store(): void {
    this.host.remember('edits', JSON.stringify({ version: 1, texts: Object.fromEntries(this.texts) }));
  }
}
