import { distinctProblems, type Problem } from '../base/problems';
import { loadTokenCounter } from '../base/tokens';
import { attachmentTokensFor, crowdingProblems, fitAttachments } from '../references/budget';
import type { Attachment, ReferenceHost } from '../references/reference';
import { renderMessage } from '../references/render';
import { questionOf, ReferenceResolver, typedReferences, typedSecretProblems } from '../references/resolve';

export interface ExpandedText {
  /** The text, then its attachments, then what failed. */
  text: string;
  tokens: number;
  attachments: Attachment[];
  problems: Problem[];
}

/** A message with its references attached. Rejects only when it is cancelled. */
export async function expand(host: ReferenceHost, message: string): Promise<ExpandedText> {
  const resolver = new ReferenceResolver(await questionOf(message, host));
  const attachments = await resolver.resolve(await typedReferences(message, host), host);
  const expanded = await withAttachments(message, attachments, host.window);
  return { ...expanded, problems: distinctProblems([...(await typedSecretProblems(message)), ...expanded.problems]) };
}

/** Cuts the attachments to their share of the window, and adds them to `opening`. */
export async function withAttachments(opening: string, uncut: Attachment[], window?: number): Promise<ExpandedText> {
  const count = await loadTokenCounter();
  const attachments = fitAttachments(uncut, attachmentTokensFor(window), count);
  const text = renderMessage(opening, attachments);
  const problems = [...attachments.flatMap((each) => each.problems), ...crowdingProblems(attachments, window)];
  return { text, tokens: count(text), attachments, problems };
}
