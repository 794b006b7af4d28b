import type { Chip, Notice } from '../../protocol';
import { tokensOf, type CountTokens } from '../base/tokens';
import { FILES_WITH_LINE } from '../codebase/codebase';
import { section, type Section } from '../model/sections';
import { fitAttachments } from '../references/budget';
import { filesBehind, type Attachment } from '../references/reference';
import { attachedParts, CALLED } from '../references/render';
import { isInside } from '../workspace/paths';
import { DUPLICATE, type Gathered, type Pinned } from './gather';
import { noticeOf } from './notices';
import { arePinned } from './pinnedLines';

/** The new message and the project's attachments, cut to size. */
export interface Attached {
  pinned: Section[];
  /** What was typed, then each attachment. */
  message: Section[];
  /** What the message attaches, but leaves to a pin that holds those lines. */
  leftToPins: Section[];
  attachments: Attachment[];
  chips: Chip[];
  notices: Notice[];
}

function introductionOf({ pinned, project }: Gathered): string {
  const isShared = (path?: string) => path && project?.context.config.readOnly?.some((each) => isInside(each, path));
  const readOnly = pinned
    .filter(({ pin, kind, files, folder }) => pin?.readOnly || isShared(kind === 'file' ? files[0] : folder))
    .map(({ reference }) => reference);
  const caution = readOnly.length > 0 ? ` For reference only, and not to be changed: ${readOnly.join(', ')}` : '';
  return `This is pinned to the whole conversation, and shown as it is now.${caution}`;
}

interface Room {
  /** For the attachments alone. */
  attachments: number;
  /** For them and the message, with every heading and warning. */
  total: number;
}

/** Takes more than the room only when the text would, even with nothing attached. */
export function fitMessage(label: string, gathered: Gathered, room: Room): Attached {
  const { text, count } = gathered;
  let allowance = room.attachments;
  for (;;) {
    const attachments = fitOnce(gathered, allowance);
    const ofProject = attachments.slice(0, gathered.pinned.length);
    const pinned = ofProject.length > 0 ? sectionsOf(introductionOf(gathered), 'Pinned', ofProject, count) : [];
    const message = sectionsOf(text, label, attachments.slice(ofProject.length), count);
    const excess = tokensOf(pinned) + tokensOf(message) - room.total;
    const taken = tokensOf(attachments);
    if (excess > 0 && taken > 0) {
      allowance = Math.max(0, taken - excess);
      continue;
    }
    const chips = attachments.map((attachment, index) => chipOf(attachment, gathered.pinned[index]));
    const notices = attachments.flatMap(({ problems, reference }) => problems.map((each) => noticeOf(each, reference)));
    const mentioned = attachments.slice(ofProject.length);
    const held = gathered.mentioned.filter(
      ({ state }, at) => state === 'loaded' && mentioned[at]?.state === 'duplicate',
    );
    return { pinned, message, leftToPins: sectionsOf('', label, held, count).slice(1), attachments, chips, notices };
  }
}

/** Lines are left to a pin only if that pin then fits uncut. */
function fitOnce({ pinned, mentioned, count }: Gathered, allowance: number): Attachment[] {
  const isHeld = ({ kind, key }: Attachment, holders: Attachment[]) => kind === 'file' && arePinned(key, holders);
  for (let holders: Attachment[] = pinned.filter(({ state }) => state === 'loaded'); ;) {
    const once = [...pinned, ...mentioned].map((each) => (isHeld(each, holders) ? { ...each, ...DUPLICATE } : each));
    const fitted = fitAttachments(once, allowance, count);
    const uncut = holders.filter((holder) => fitted[pinned.indexOf(holder)] === once[pinned.indexOf(holder)]);
    if (uncut.length === holders.length) return fitted;
    holders = uncut;
  }
}

function sectionsOf(typed: string, label: string, attachments: Attachment[], count: CountTokens): Section[] {
  // A duplicate is in the request already, so the model is not told that it failed.
  const attached = attachedParts(attachments.filter(({ state }) => state !== 'duplicate')).map(
    ({ text, attachment }) => ({
      ...section('user', attachment?.reference ?? 'Context warnings', text, count),
      ...(attachment && { key: attachment.key, drawnFrom: filesBehind(attachment) }),
    }),
  );
  const images = attachments.flatMap(({ reference, key, image, files }) =>
    image ? { ...section('user', reference, { type: 'image', ...image }, count), key, drawnFrom: files } : [],
  );
  return [{ ...section('user', label, typed, count), isTyped: true }, ...attached, ...images];
}

function chipOf(attachment: Attachment, pinned?: Pinned): Chip {
  const { reference, kind, state, tokens, files, drawnFrom, ranked, note, detail } = attachment;
  const file = kind === CALLED ? drawnFrom?.[0] : kind === 'file' && files.length === 1 ? files[0] : undefined;
  const pin = pinned?.pin;
  return {
    label: reference,
    kind,
    state,
    tokens,
    fromProject: pinned !== undefined && !pin,
    ...(file && { file }),
    ...(pin && { pin: { readOnly: pin.readOnly } }),
    ...(detail && { detail }),
    ...(note && { isDeferred: true }),
    ...(ranked && { results: ranked.slice(0, FILES_WITH_LINE).map(({ path, line }) => ({ path, line })) }),
  };
}
