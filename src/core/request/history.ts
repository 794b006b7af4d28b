import type { Notice } from '../../protocol';
import { isSent } from '../base/state';
import { listOf, plural } from '../base/text';
import { tokensOf, type CountTokens } from '../base/tokens';
import type { Turn } from '../conversation/conversation';
import { blocksOf, isPart } from '../conversation/reply';
import { isAnswered, latestSummary, replyTextOf } from '../conversation/transcript';
import { partFor } from '../model/messages';
import { bridgeFor, replySection, section, type Section } from '../model/sections';
import type { Attachment } from '../references/reference';
import { pathsOfCall } from '../tools/tools';
import { refusedImages } from './earlierImages';
import type { Gathered } from './gather';
import { arePinned } from './pinnedLines';

/** An earlier turn, ready to be sent again. */
export interface EarlierTurn {
  /** Its turn's place in the conversation. */
  index: number;
  message: Section;
  attachments: Section[];
  reply: Section[];
  /** In place of its reply stands the summary of this turn and the next ones. */
  isSummary?: boolean;
}

export interface FittedHistory {
  sections: Section[];
  /** What was left out. */
  notices: Notice[];
  /** How many turns, from the first, are no longer there. */
  turnsLeftOut: number;
}

const MOST_NAMED = 12;
const SHORT_SUMMARY_TOKENS = 100;
const PINNED = 'is pinned above';
const ATTACHMENTS_GONE = '[The attachments of this message were left out to fit the context window.]';
const RESULT_GONE = '[This result was left out to fit the context window. Call again if you need it.]';
const TURNS_GONE = '[Some of the conversation was left out here to fit the context window.]';

/** Tool calls go back as such only in a request that offers tools: some providers refuse them otherwise. */
function replySections(turn: Turn, label: string, hasTools: boolean, gathered: Gathered): Section[] {
  const { withholding, chosen, count } = gathered;
  const has = (type: string) => turn.reply.some((part) => part.type === type);
  if (has('toolCall') ? hasTools : !has('call')) {
    const withReasoning = hasTools && chosen?.model.needsPastReasoning;
    const parts = turn.reply
      .filter(isPart)
      .filter((part) => (part.type === 'text' ? part.text.trim() : part.type !== 'reasoning' || withReasoning))
      .flatMap((part) => partFor(chosen?.model.source, part));
    const endsInResults = parts.findLast(({ type }) => type !== 'reasoning')?.type === 'toolResult';
    return [
      ...parts.map((part) => withholding.withFilesOfCall(turn, replySection(label, part, count))),
      ...(endsInResults ? bridgeFor(chosen?.model, count) : []),
    ];
  }
  return blocksOf(turn).flatMap((block) => {
    if (block.type === 'call')
      return section('assistant', label, `[Tool call, ${block.status}: ${withholding.title(block.title)}]`, count);
    return block.type === 'text' ? section('assistant', label, block.text, count) : [];
  });
}

/** A tool's result gives way to a marker. Any other section stays. */
export function withoutResult(whole: Section, count: CountTokens): Section {
  const { role, label, part } = whole;
  const marker = part.type === 'toolResult' ? section(role, label, { ...part, text: RESULT_GONE }, count) : whole;
  return marker.tokens < whole.tokens ? marker : whole;
}

export function exchangesOf(turns: Turn[], hasTools: boolean, gathered: Gathered): EarlierTurn[] {
  const { withholding, count } = gathered;
  const summary = latestSummary(turns);
  const exchanges: EarlierTurn[] = [];
  for (const [index, turn] of turns.entries()) {
    const [message, ...attachments] = withholding.messageOf(turn);
    if (!message || !isAnswered(turn)) continue;
    if (!summary || index >= (summary.summarizes ?? 0)) {
      exchanges.push({
        index,
        message,
        attachments,
        reply: replySections(turn, `Reply ${index + 1}`, hasTools, gathered),
      });
    } else if (exchanges.length === 0) {
      const lost = attachedIn(turns.slice(0, summary.summarizes));
      const end = lost ? `. What was attached or read in it is left out: ${lost}` : '';
      const text = `[A summary of the conversation from that message on]\n${replyTextOf(summary)}\n[End of the summary${end}]`;
      exchanges.push({
        index,
        message,
        attachments: [],
        reply: [section('user', 'Summary', text, count)],
        isSummary: true,
      });
    }
  }
  return exchanges;
}

/** What a summary of these turns does not carry: their attachments and tool results, by name. */
export function attachedIn(turns: Turn[]): string {
  const names = turns.filter(isAnswered).flatMap(({ attachments, reply }) => [
    ...attachments
      .filter(({ state, pin, fromProject }) => !pin && !fromProject && (isSent(state) || state === 'duplicate'))
      .map(({ label }) => label),
    ...reply.flatMap((part) => {
      if (part.type !== 'toolCall') return [];
      const paths = pathsOfCall(part);
      return paths.length > 0 ? paths : `results of ${part.name}`;
    }),
  ]);
  return listOf([...new Set(names.reverse())], MOST_NAMED);
}

const markerFor = ({ label }: Section, why: string, count: CountTokens) =>
  section('user', label, `[${label} ${why}.]`, count);

/** Old text gives way where its file is no longer allowed or is pinned, and images where the model would refuse them. */
export function refreshed(exchanges: EarlierTurn[], gathered: Gathered) {
  const { withholding, pinned, count } = gathered;
  const pinnedKeys = new Set(pinned.filter(({ state }) => isSent(state)).map(({ key }) => key));
  const refused = refusedImages(
    exchanges.flatMap(({ attachments }) => attachments),
    gathered,
  );
  const allowed = (sections: Section[]) => sections.map((each) => withholding.apply(each, count));
  const notices = withholding.notices(
    exchanges.flatMap(({ attachments, reply }) => [...attachments, ...reply]),
    count,
  );
  const refresh = (old: Section): Section | [] => {
    const isImage = old.part.type === 'image';
    if (old.key !== undefined && pinnedKeys.has(old.key)) return isImage ? [] : markerFor(old, PINNED, count);
    const why = refused.get(old);
    if (!why) return old;
    notices.push({ severity: 'warning', text: `The earlier image ${old.label} is left out: ${why}.` });
    return markerFor(old, `is left out: ${why}`, count);
  };
  const fresh = exchanges.map((exchange) => ({
    ...exchange,
    attachments: allowed(exchange.attachments).flatMap(refresh),
    reply: allowed(exchange.reply),
  }));
  return { exchanges: fresh, notices };
}

/** `pinned` is as cut to size. A selection stays, since only its text tells what was selected. */
export function withoutPinnedLines(exchanges: EarlierTurn[], turns: Turn[], pinned: Attachment[], count: CountTokens) {
  return exchanges.map((exchange) => {
    const chips = turns[exchange.index]?.attachments ?? [];
    const isHeld = ({ key, label }: Section) =>
      arePinned(key, pinned) && chips.some((chip) => chip.label === label && chip.kind === 'file');
    const once = (old: Section) => (isHeld(old) ? markerFor(old, PINNED, count) : old);
    return { ...exchange, attachments: exchange.attachments.map(once) };
  });
}

/** A summary takes the place of what was said, so it helps only where that is longer and there is room for it. */
function wouldSummaryHelp([first, ...later]: EarlierTurn[], room: number): boolean {
  if (!first || room - first.message.tokens < SHORT_SUMMARY_TOKENS) return false;
  const said = [...(first.isSummary ? [] : first.reply), ...later.flatMap(({ message, reply }) => [message, ...reply])];
  return tokensOf(said.filter(({ part }) => part.type === 'text')) > 2 * SHORT_SUMMARY_TOKENS;
}

/**
 * Drops old tool results, then old attachments, then old turns, and last the summary, until the rest fits `room`. The first message stays
 * even if it does not.
 */
export function fitHistory(exchanges: EarlierTurn[], room: number, count: CountTokens): FittedHistory {
  const attachmentsGone = section('user', 'Attachments left out', ATTACHMENTS_GONE, count);
  const turnsGone = section('user', 'Turns left out', TURNS_GONE, count);
  const kept = exchanges.map((exchange) => ({ ...exchange }));
  const sectionsOf = ({ message, attachments, reply }: EarlierTurn) => [message, ...attachments, ...reply];
  let excess = tokensOf(kept.flatMap(sectionsOf)) - room;
  const gone: string[] = [];

  const before = excess;
  for (const exchange of kept) {
    if (excess <= 0) break;
    const reply = exchange.reply.map((each) => withoutResult(each, count));
    excess -= tokensOf(exchange.reply) - tokensOf(reply);
    exchange.reply = reply;
  }
  if (excess < before) gone.push('the results of earlier tool calls');

  let stripped = 0;
  for (const exchange of kept) {
    const saved = tokensOf(exchange.attachments) - attachmentsGone.tokens;
    if (excess <= 0 || saved <= 0) continue;
    exchange.attachments = [attachmentsGone];
    excess -= saved;
    stripped++;
  }
  if (stripped > 0) gone.push(`the attachments of ${plural(stripped, 'earlier message')}`);

  const [first, ...later] = kept;
  let turnsLeftOut = 0;
  if (first && excess > 0 && tokensOf([...first.reply, ...later.flatMap(sectionsOf)]) > turnsGone.tokens) {
    excess += turnsGone.tokens - (first.isSummary ? 0 : tokensOf(first.reply));
    let dropped = 0;
    for (; excess > 0 && kept.length > 1; dropped++) excess -= tokensOf(kept.splice(1, 1).flatMap(sectionsOf));
    turnsLeftOut = (exchanges[dropped]?.index ?? 0) + 1;
    const keepsSummary = first.isSummary && excess <= 0;
    first.reply = keepsSummary ? [...first.reply, turnsGone] : [turnsGone];
    const after = dropped > 0 ? ` with the ${plural(dropped, 'turn')} after it` : '';
    if (keepsSummary) gone.push(`the ${plural(dropped, 'turn')} after the summary`);
    else gone.push(`${first.isSummary ? 'the summary' : 'the first reply'}${after}`);
  }

  const offersCompact = wouldSummaryHelp(exchanges, room);
  const otherwise = offersCompact ? 'A summary would keep the gist.' : 'Attach or pin less, or choose a larger model.';
  const remedy = stripped > 0 ? 'Mention a file again to bring it back.' : otherwise;
  const text = `Left out to fit the model's window: ${gone.join(', and ')}. ${remedy}`;
  const notices: Notice[] = gone.length > 0 ? [{ severity: 'warning', text, offersCompact }] : [];
  return { sections: kept.flatMap(sectionsOf), notices, turnsLeftOut };
}
