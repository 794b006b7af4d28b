import * as z from 'zod';
import type { Conversation } from './conversation';
import { Journal } from './journal';
import { closeReply } from './reply';

/** `newer` was written by a later version of the extension. */
export type Parsed<T> = { state: 'read'; value: T } | { state: 'newer' | 'damaged' };

/** Fields that the schema does not know are kept, so that saving again loses none. */
function checked<T>(value: unknown, schema: z.ZodType<T>, newest: number): Parsed<T> {
  const version = (value as { version?: unknown } | null)?.version;
  if (typeof version === 'number' && version > newest) return { state: 'newer' };
  return schema.safeParse(value).success ? { state: 'read', value: value as T } : { state: 'damaged' };
}

/** For a file that is one JSON value, and whose format is at version 1. */
export function parseStored<T>(text: string, schema: z.ZodType<T>): Parsed<T> {
  try {
    return checked(JSON.parse(text), schema, 1);
  } catch {
    return { state: 'damaged' };
  }
}

const VERSION = 2;
const INTERRUPTED = 'The window closed or reloaded before this reply ended. Retry to get all of it.';
const GAP = "This conversation's file is damaged after this point. It is left as it is, and you go on in a copy.";
let schema: z.ZodType<Omit<Conversation, 'version'>> | undefined;

/** A turn that was running when it was stored comes back as stopped. */
export async function parseJournal(text: string): Promise<Parsed<{ conversation: Conversation; journal: Journal }>> {
  let journal;
  try {
    journal = Journal.read(text);
  } catch {
    return { state: 'damaged' };
  }
  const parsed = checked(journal.state, (schema ??= createSchema()), VERSION);
  if (parsed.state !== 'read') return parsed;
  const conversation: Conversation = { ...parsed.value, version: VERSION };
  for (const turn of conversation.turns) {
    if (turn.status !== 'running') continue;
    turn.status = 'stopped';
    closeReply(turn);
    turn.notices.push({ severity: 'warning', text: INTERRUPTED, endsReply: true });
  }
  if (journal.hasGap) conversation.turns.at(-1)?.notices.push({ severity: 'error', text: GAP });
  return { state: 'read', value: { conversation, journal } };
}

function createSchema(): z.ZodType<Omit<Conversation, 'version'>> {
  const [text, number] = [z.string(), z.number()];
  // A later version may add a state or a kind of failure, and this one can still show it.
  const word = <T extends string>() => z.custom<T>((value) => typeof value === 'string');
  const indexes = z.array(z.int().nonnegative());
  const notices = z.array(z.object({ severity: z.enum(['error', 'warning', 'hint']), text }));
  const part = z.discriminatedUnion('type', [
    z.object({ type: z.literal('text'), text }),
    z.object({ type: z.literal('reasoning'), text }),
    z.object({ type: z.literal('image'), mediaType: text, base64: text }),
    z.object({ type: z.literal('toolCall'), id: text, name: text, input: text }),
    z.object({ type: z.literal('toolResult'), id: text, text }),
  ]);
  const diff = z.object({
    path: text,
    lines: z.array(text),
    redacted: z.array(text).optional(),
    added: number,
    removed: number,
  });
  const diffs = z.array(diff);
  const activity = z.discriminatedUnion('type', [
    z.object({
      type: z.literal('call'),
      id: text,
      title: text,
      kind: text,
      status: word<never>(),
      output: text,
      diffs,
      locations: z.array(z.object({ path: text })),
    }),
    z.object({ type: z.literal('plan'), id: text, entries: z.array(z.object({ text, status: word<never>() })) }),
    z.object({
      type: z.literal('prompt'),
      id: text,
      title: text,
      diffs,
      options: z.array(z.object({ id: text, name: text })),
    }),
  ]);
  const proposal = z.object({ file: text, before: text.optional(), after: text });
  const change = z.object({
    id: z.int(),
    file: text,
    from: text.optional(),
    before: text.optional(),
    after: text.optional(),
    form: z.object({ bytes: text.optional(), mode: number.optional(), newFolders: z.array(text).optional() }),
    diff,
    isUnsaved: z.boolean(),
  });
  const agent = z.object({
    session: text,
    epoch: text,
    turns: z.array(text),
    since: z.int().nonnegative().optional(),
    isBriefed: z.boolean(),
    standing: z.record(text, text),
    attached: z.array(z.tuple([text, text])),
    ownReading: z.record(text, text),
  });
  const chip = z.object({
    label: text,
    kind: text,
    state: word<never>(),
    tokens: number,
    fromProject: z.boolean(),
    results: z.array(z.object({ path: text })).optional(),
  });
  const sent = z.object({
    model: z.object({ provider: text, model: text }),
    sections: indexes,
    earlier: z.array(indexes).optional(),
    message: indexes,
    ruleNotices: notices,
    replyTokens: number,
    tokens: number,
    counted: z.object({ estimated: number.positive(), reported: number }).optional(),
  });
  const turn = z.object({
    id: text,
    version: z.int().positive(),
    text,
    status: z.enum(['running', 'done', 'stopped', 'failed']),
    attachments: z.array(chip),
    notices,
    reply: z.array(z.union([part, activity])),
    theory: z.object({ occasion: text, proposal: proposal.optional() }).optional(),
    drawnFrom: z.record(text, z.array(text)).optional(),
    changes: z.array(change).optional(),
    toldUndone: z.record(text, z.boolean()).optional(),
    theoryReason: text.optional(),
    wroteTheory: z.boolean().optional(),
    time: z.object({ startedAt: number, endedAt: number }).optional(),
    summarizes: z.int().nonnegative().optional(),
    sent: sent.optional(),
    usage: z.object({ inputTokens: number.optional(), outputTokens: number.optional() }).optional(),
    failure: z.object({ kind: word<never>(), message: text }).optional(),
  });
  return z
    .object({
      version: z.literal([1, VERSION]),
      id: text,
      title: text.optional(),
      updatedAt: number,
      folder: text.optional(),
      filesInPlay: z.array(text),
      agent: agent.optional(),
      refused: sent.pick({ model: true, counted: true }).optional(),
      turns: z.array(turn),
      shelved: z.array(z.array(turn)),
      sections: z.array(
        z.object({
          role: z.enum(['tools', 'system', 'user', 'assistant']),
          label: text,
          part,
          tokens: number,
          drawnFrom: z.array(text).optional(),
        }),
      ),
    })
    .refine(({ turns, shelved, sections }) =>
      [...turns, ...shelved.flat()]
        .flatMap(({ sent }) => (sent ? [sent.sections, sent.message, ...(sent.earlier ?? [])].flat() : []))
        .every((index) => index < sections.length),
    );
}
