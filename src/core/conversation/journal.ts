/**
 * A conversation's file: its whole state as JSON, then a numbered record of what each later save changed. A file of
 * version 1 is such a file with no records yet.
 */
import type { Conversation, Turn } from './conversation';
import { applyJsonChanges, changesBetween, copyOf, type JsonChange } from './jsonChanges';

// As in RFC 7464. JSON never holds this character, so a torn record ends where the next one starts.
const SEPARATOR = '\x1e';

interface JournalRecord {
  number: number;
  changes: JsonChange[];
}

function parseRecord(text: string): JournalRecord | undefined {
  try {
    return JSON.parse(text) as JournalRecord;
  } catch {
    return undefined;
  }
}

/** What a file holds, kept to tell what the next save must add. */
export class Journal {
  private records = 0;
  private recordsLength = 0;
  /** Damage hides some records. A torn one is no such damage, since no later record builds on it. */
  hasGap = false;

  private constructor(
    private readonly saved: Conversation,
    private readonly startLength: number,
  ) {}

  static start(conversation: Conversation): { journal: Journal; text: string } {
    const text = `${JSON.stringify(conversation)}\n`;
    return { journal: new Journal(copyOf(conversation), text.length), text };
  }

  /** Throws when the text is no journal. The state's shape is not checked. */
  static read(text: string): Journal {
    const [start = '', ...records] = text.split(SEPARATOR);
    const journal = new Journal(JSON.parse(start) as Conversation, start.length);
    for (const each of records) {
      const record = parseRecord(each);
      if (!record) continue;
      journal.hasGap ||= record.number !== journal.records + 1;
      if (!journal.hasGap) journal.add(record.changes, each.length);
    }
    return journal;
  }

  get state(): unknown {
    return copyOf(this.saved);
  }

  /** Starting afresh only when the file has doubled keeps the cost of that in proportion. */
  get isWorthRestarting(): boolean {
    return this.recordsLength > Math.max(this.startLength, 1_000_000);
  }

  /** The text to append, empty if nothing changed. With `only`, other turns that are saved already are not compared. */
  record(conversation: Conversation, only?: Turn): string {
    const changes = changesBetween(this.saved, only ? this.withSavedParts(conversation, only) : conversation);
    if (changes.length === 0) return '';
    const text = `${SEPARATOR}${JSON.stringify({ number: this.records + 1, changes })}\n`;
    this.add(changes, text.length);
    return text;
  }

  private add(changes: JsonChange[], length: number): void {
    applyJsonChanges(this.saved, changes);
    this.records++;
    this.recordsLength += length;
  }

  private withSavedParts(conversation: Conversation, only: Turn): Conversation {
    const { turns, shelved, sections } = this.saved;
    const isInPlace = ({ id, version }: Turn, at: number) =>
      conversation.turns[at]?.id === id && conversation.turns[at].version === version;
    if (!turns.every(isInPlace)) return conversation;
    return {
      ...conversation,
      turns: conversation.turns.map((turn, at) => (turn === only ? turn : (turns[at] ?? turn))),
      shelved,
      sections: sections.concat(conversation.sections.slice(sections.length)),
    };
  }
}
