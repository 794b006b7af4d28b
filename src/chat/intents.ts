import * as z from 'zod';
import type { Intent } from '../protocol';

const text = z.string();
const natural = z.int().nonnegative();
const conversationId = text.regex(/^[\w-]+$/);
const INTENT: z.ZodType<Intent> = z.discriminatedUnion('type', [
  z.object({
    type: z.literal(['stop', 'chooseModel', 'showProjectContext', 'compact', 'showHistory', 'sharePins', 'continue']),
  }),
  z.object({ type: z.literal(['preview', 'copy', 'insert']), text }),
  z.object({ type: z.literal(['retry', 'showSent', 'undo']), turnId: text }),
  z.object({ type: z.literal('edit'), turnId: text, text: text.regex(/\S/) }),
  z.object({ type: z.literal('editDraft'), turnId: text, text: text.optional() }),
  z.object({ type: z.literal('showVersion'), turnId: text, version: z.int().positive() }),
  z.object({ type: z.literal(['openConversation', 'deleteConversation', 'exportConversation']), conversationId }),
  z.object({ type: z.literal('renameConversation'), conversationId, title: text }),
  z.object({
    type: z.literal('answer'),
    turnId: text,
    promptId: text,
    optionId: text,
    declined: z.array(natural).optional(),
    text: text.optional(),
  }),
  z.object({ type: z.literal('showDiff'), turnId: text, promptId: text, index: natural.optional() }),
  z.object({ type: z.literal('chooseForAgent'), kind: z.enum(['mode', 'model']), optionId: text }),
  z.object({ type: z.literal('unpin'), label: text }),
  z.object({ type: z.literal('approveUrl'), origin: z.url({ protocol: /^https?$/ }) }),
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('draft'), text, isPicking: z.boolean().optional() }),
  z.object({ type: z.literal('paste'), files: z.array(z.object({ name: text, base64: text.optional() })) }),
  z.object({ type: z.literal('dropUris'), uris: z.array(text) }),
  z.object({ type: z.literal('unqueue'), messageId: text }),
  z.object({ type: z.literal('send'), text: text.regex(/\S/) }),
  z.object({ type: z.literal('complete'), id: natural, text, cursor: natural }),
  z.object({ type: z.literal('openLink'), url: z.url({ protocol: /^https?$/ }) }),
  z.object({ type: z.literal('openFile'), path: text.min(1), line: z.int().positive().optional() }),
  z.object({ type: z.literal('approve'), approval: z.object({ realPath: text.min(1), asker: text }) }),
]);

/** Undefined for anything but a well-formed intent. The panel shows foreign text, so it is not trusted. */
export const parseIntent = (message: unknown): Intent | undefined => INTENT.safeParse(message).data;
