import { distinctProblems, type Problem } from '../base/problems';
import { loadTokenCounter } from '../base/tokens';
import { attachmentTokensFor, crowdingProblems, fitAttachments } from '../references/budget';
import type { Attachment, ReferenceHost } from '../references/reference';
import { renderMessage } from '../references/render';
import {
  questionOf,
  ReferenceResolver,
  typedReferences,
  typedSecretProblems,
  withoutKnownSecrets,
} from '../references/resolve';
import { gateForModel } from '../workspace/release';

export interface ExpandedText {
  /** The text, then its attachments, then what failed. */
  text: string;
  tokens: number;
  attachments: Attachment[];
  problems: Problem[];
}

/** A message with its references attached. Rejects only when it is cancelled. */
export async function expand(plain: ReferenceHost, message: string): Promise<ExpandedText> {
  const host = { ...plain, gate: gateForModel(plain.gate) };
  const resolver = new ReferenceResolver(await questionOf(message, host));
  const attachments = await resolver.resolve(await typedReferences(message, host), host);
  const expanded = await withAttachments(message, attachments, host);
  const typed = await typedSecretProblems(message, host.gate.credentials?.known);
  return { ...expanded, problems: distinctProblems([...typed, ...expanded.problems]) };
}

/** Cuts the attachments to their share of the window, and adds them to `opening`. */
export async function withAttachments(
  opening: string,
  uncut: Attachment[],
  { gate, window }: ReferenceHost,
): Promise<ExpandedText> {
  const count = await loadTokenCounter();
  const attachments = fitAttachments(await withoutKnownSecrets(gate, uncut), attachmentTokensFor(window), count);
  const text = renderMessage(opening, attachments);
  const problems = [...attachments.flatMap((each) => each.problems), ...crowdingProblems(attachments, window)];
  return { text, tokens: count(text), attachments, problems };
}
