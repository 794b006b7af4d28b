import type { Chip, Notice } from '../../protocol';
import { fitAttachments } from '../references/budget';
import type { Attachment } from '../references/reference';
import { renderAttachment, renderMessage } from '../references/render';
import { isSent } from '../state';
import type { CountTokens } from '../tokens';
import type { Gathered } from './gather';
import { cutIntoSections, SEPARATOR, tokensOf, type Cut, type Section } from './sections';
import { noticeOf } from './warnings';

/** The new message and the project's attachments, cut to size. */
export interface Attached {
  pinned: Section[];
  /** What was typed, then each attachment. */
  message: Section[];
  attachments: Attachment[];
  chips: Chip[];
  notices: Notice[];
}

const PINNED_INTRODUCTION = 'The project attaches this to every conversation.';

interface Room {
  /** For the attachments alone. */
  attachments: number;
  /** For them and the message, with every heading and warning. */
  total: number;
}

/** Takes more than the room only when the text would, even with nothing attached. */
export function attach(text: string, label: string, gathered: Gathered, room: Room, count: CountTokens): Attached {
  let allowance = room.attachments;
  for (;;) {
    const attachments = fitAttachments([...gathered.pinned, ...gathered.mentioned], allowance, count);
    const ofProject = attachments.slice(0, gathered.pinned.length);
    const pinned =
      ofProject.length > 0 ? sectionsOf(PINNED_INTRODUCTION, 'Attached by the project', ofProject, count) : [];
    const message = sectionsOf(text, label, attachments.slice(ofProject.length), count);
    const excess = tokensOf(pinned) + tokensOf(message) - room.total;
    const taken = tokensOf(attachments);
    if (excess > 0 && taken > 0) {
      allowance = Math.max(0, taken - excess);
      continue;
    }
    const chips = attachments.map((attachment, index) => chipOf(attachment, index < ofProject.length));
    const notices = attachments.flatMap(({ problems, reference }) => problems.map((each) => noticeOf(each, reference)));
    return { pinned, message, attachments, chips, notices };
  }
}

function sectionsOf(typed: string, label: string, attachments: Attachment[], count: CountTokens): Section[] {
  // A duplicate is in the request already, so the model is not told that it failed.
  const text = renderMessage(
    typed,
    attachments.filter(({ state }) => state !== 'duplicate'),
  );
  const cuts: Cut[] = [];
  let offset = typed.length + SEPARATOR.length;
  for (const attachment of attachments.filter(({ state }) => isSent(state))) {
    cuts.push({ label: attachment.reference, offset });
    const rendered = renderAttachment(attachment).trimEnd();
    offset = text.indexOf(rendered, offset) + rendered.length + SEPARATOR.length;
  }
  if (offset < text.length) cuts.push({ label: 'Context warnings', offset });
  return cutIntoSections('user', label, text, cuts, count);
}

function chipOf({ reference, kind, state, tokens, files }: Attachment, fromProject: boolean): Chip {
  const file = kind === 'file' && files.length === 1 ? files[0] : undefined;
  return { label: reference, kind, state, tokens, fromProject, ...(file && { file }) };
}
