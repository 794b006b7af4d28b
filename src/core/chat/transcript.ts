import type { Turn } from './conversation';

export const replyTextOf = ({ reply }: Turn): string =>
  reply.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n\n');

/** What was said, for a model to read: no reasoning, and attachments only as they were mentioned. */
export function transcriptOf(turns: Turn[]): string {
  return turns
    .filter((turn) => turn.summarizes === undefined && !turn.theory && replyTextOf(turn).trim())
    .map((turn) => `## User\n\n${turn.text}\n\n## Assistant\n\n${replyTextOf(turn)}\n`)
    .join('\n');
}
