import type { Notice } from '../../protocol';
import { plural } from '../text';
import type { CountTokens } from '../tokens';
import { sectionsAt, type Conversation, type Turn } from './conversation';
import { section, tokensOf, type Section } from './sections';

/** An earlier turn, ready to be sent again. */
export interface Exchange {
  message: Section;
  attachments: Section[];
  reply: Section[];
}

export interface History {
  sections: Section[];
  /** What was left out. */
  notices: Notice[];
}

const ATTACHMENTS_GONE = '[The attachments of this message were left out to fit the context window.]';
const TURNS_GONE = '[Some of the conversation was left out here to fit the context window.]';

/** A turn that got no reply is not history: the user sends it again or words it anew, and it would arrive twice. */
export const isAnswered = (turn: Turn): boolean => turn.reply.some((part) => part.type === 'text' && part.text.trim());

export function exchangesOf(conversation: Conversation, turns: Turn[], count: CountTokens): Exchange[] {
  return turns.flatMap((turn, index) => {
    const [message, ...attachments] = sectionsAt(conversation, turn.sent?.message ?? []);
    if (!message || !isAnswered(turn)) return [];
    const reply = turn.reply
      .filter((part) => part.type !== 'reasoning')
      .map((part) => section(part.type === 'toolResult' ? 'user' : 'assistant', `Reply ${index + 1}`, part, count));
    return [{ message, attachments, reply }];
  });
}

/** Drops old attachments, then old turns, until the rest fits `room`. The first message stays even if it does not. */
export function fitHistory(exchanges: Exchange[], room: number, count: CountTokens): History {
  const attachmentsGone = section('user', 'Attachments left out', ATTACHMENTS_GONE, count);
  const turnsGone = section('user', 'Turns left out', TURNS_GONE, count);
  const kept = exchanges.map((exchange) => ({ ...exchange }));
  const sectionsOf = ({ message, attachments, reply }: Exchange) => [message, ...attachments, ...reply];
  let excess = tokensOf(kept.flatMap(sectionsOf)) - room;

  let stripped = 0;
  for (const exchange of kept) {
    const saved = tokensOf(exchange.attachments) - attachmentsGone.tokens;
    if (excess <= 0 || saved <= 0) continue;
    exchange.attachments = [attachmentsGone];
    excess -= saved;
    stripped++;
  }

  const [first] = kept;
  const isFirstReplyGone =
    first && excess > 0 && tokensOf(kept.flatMap(sectionsOf).slice(1 + first.attachments.length)) > turnsGone.tokens;
  let dropped = 0;
  if (isFirstReplyGone) {
    excess -= tokensOf(first.reply) - turnsGone.tokens;
    first.reply = [turnsGone];
    for (; excess > 0 && kept.length > 1; dropped++) excess -= tokensOf(kept.splice(1, 1).flatMap(sectionsOf));
  }

  const gone = [
    stripped > 0 && `the attachments of ${plural(stripped, 'earlier message')}`,
    isFirstReplyGone && `the first reply${dropped > 0 ? ` with the ${plural(dropped, 'turn')} after it` : ''}`,
  ].filter(Boolean);
  const text = `Left out to fit the model's window: ${gone.join(', and ')}. Mention a file again to bring it back, or start a new chat.`;
  return { sections: kept.flatMap(sectionsOf), notices: gone.length > 0 ? [{ severity: 'warning', text }] : [] };
}
