import { isSent } from '../base/state';
import { loadTokenCounter } from '../base/tokens';
import { fitAttachments } from '../references/budget';
import { parseReferences, withoutReferences } from '../references/grammar';
import { kindNamed } from '../references/kinds';
import { resolveLookup } from '../references/kinds/lookup';
import { filesBehind, type ReferenceHost } from '../references/reference';
import { renderMessage } from '../references/render';
import { ReferenceResolver, withoutKnownSecrets } from '../references/resolve';
import type { ToolResult } from './tool';

/** For the tools' descriptions. */
export const LOOKUPS =
  '@outline:PATH (the definitions of a file or folder, with lines), @uses:NAME (callers and other uses), @uses:PATH (importers), @tests:NAME or @tests:PATH';

/** Answers a question that is nothing but such references. Undefined for any other. */
export async function lookupsIn(
  question: string,
  host: ReferenceHost,
  tokens: number,
): Promise<ToolResult | undefined> {
  const references = parseReferences(question).filter(({ kind }) => kindNamed(kind)?.resolve === resolveLookup);
  if (references.length === 0 || /[^\s,;]/.test(withoutReferences(question, references))) return undefined;
  const whole = await withoutKnownSecrets(host.gate, await new ReferenceResolver().resolve(references, host));
  const attachments = fitAttachments(whole, tokens, await loadTokenCounter());
  const sent = attachments.filter(({ state }) => isSent(state));
  const problems = sent.flatMap((each) => each.problems);
  return {
    text: renderMessage('', attachments),
    isError: sent.length === 0,
    drawnFrom: sent.flatMap(filesBehind),
    problems,
  };
}
