import type { LanguageModelV3StreamPart as StreamPart } from '@ai-sdk/provider';
import { listOf } from '../../core/base/text';
import { quoting } from '../../core/model/backend';
import type { ModelEvent, Opaque } from '../../core/model/messages';
import { AT_LENGTH_LIMIT, cutShort, FILTERED } from '../failures';
import { asCount, asList, asText, at } from '../json';
import type { Metadata } from './dialects';
import type { HttpExchange } from './exchange';
import { ThinkTags } from './thinkTags';

type ToolCall = Extract<ModelEvent, { type: 'toolCall' }>;
type Finish = Extract<StreamPart, { type: 'finish' }>;

const ENDINGS = new Map([
  ['length', AT_LENGTH_LIMIT],
  ['content-filter', FILTERED],
]);

/** Servers have many words for a reply that ends by itself. */
const NATURAL_END = /^($|stop|end|eo[st]|complete|tool|function)/i;
const ODD_END = 'The provider ended the reply for an unusual reason, so it may be incomplete.';

/** Tool calls come last and whole, and not at all from a reply that was stopped, where one may lack its end. */
export async function* readReply(
  parts: AsyncIterable<StreamPart>,
  exchange: HttpExchange,
  source: string,
): AsyncGenerator<ModelEvent, void> {
  const isChat = exchange.protocol === 'chat';
  const tags = new ThinkTags();
  const blocks = new Map<string, Metadata | undefined>();
  const calls: ToolCall[] = [];
  const begun = new Map<string, ToolCall>();
  let reasoningField: Metadata | undefined;
  let finish: Finish | undefined;

  try {
    for await (const part of parts) {
      const [, kind, step] = /^(text|reasoning)-(\w+)$/.exec(part.type) ?? [];
      if ((kind === 'text' || kind === 'reasoning') && 'id' in part) {
        const block = `${kind} ${part.id}`;
        const metadata = ('providerMetadata' in part && part.providerMetadata) || blocks.get(block);
        blocks.set(block, step === 'end' ? undefined : metadata);
        if ('delta' in part && part.delta)
          yield* kind === 'text' && isChat ? tags.push(part.delta) : [{ type: kind, text: part.delta } as const];
        // Chat completions take reasoning back as it is. The other protocols take only what they signed.
        const opaque =
          kind === 'reasoning' && isChat ? { source, metadata: reasoningField } : kept(kind, metadata, source);
        if (step === 'end' && opaque) yield { type: kind, text: '', opaque };
      } else if (part.type === 'tool-call') {
        const opaque = kept('call', part.providerMetadata, source);
        const call = { id: part.toolCallId, name: part.toolName, input: part.input || '{}' };
        calls.push({ type: 'toolCall', ...call, ...(opaque && { opaque }) });
      } else if (part.type === 'raw') {
        const delta = at(part.rawValue, 'choices', 0, 'delta');
        if (at(delta, 'reasoning') && !at(delta, 'reasoning_content')) reasoningField = { own: { field: 'reasoning' } };
      } else if (part.type === 'error') throw exchange.failure ?? exchange.notAReply();
      else if (part.type === 'finish') finish = part;
      else if (part.type === 'tool-input-start')
        begun.set(part.id, { type: 'toolCall', id: part.id, name: part.toolName, input: '{}' });
    }
  } catch (error) {
    throw exchange.failure ?? error;
  } finally {
    yield* tags.flush();
  }
  if (exchange.failure || !finish) throw exchange.failure ?? exchange.notAReply();

  const { finishReason, usage, providerMetadata } = finish;
  if (finishReason.unified === 'error') throw exchange.client.explain({ body: finishReason.raw ?? '' });
  const details = asList(providerMetadata?.openrouter?.reasoning_details);
  if (details.length > 0)
    yield { type: 'reasoning', text: '', opaque: { source, metadata: { openrouter: { reasoning_details: details } } } };
  const ending = ENDINGS.get(finishReason.unified);
  const why = quoting(asText(at(providerMetadata, 'anthropic', 'stopDetails', 'explanation')));
  for (const call of calls) begun.set(call.id, { ...call, input: '{}' });
  const text = ending && ending + (begun.size > 0 ? ' Its tool calls were not run.' : '') + why;
  yield* text ? [cutShort(text, ending === AT_LENGTH_LIMIT ? [...begun.values()] : [])] : calls;
  const { raw = '' } = finishReason;
  if (!ending && !NATURAL_END.test(raw)) yield { type: 'notice', text: ODD_END + quoting(raw) };
  const skipped = [...new Set(exchange.unknownBlocks.values())];
  if (skipped.length > 0)
    yield {
      type: 'notice',
      text: `Parts of the reply are of a kind that cannot be shown, and were left out: ${listOf(skipped)}.`,
    };
  const [inputTokens, outputTokens] = [asCount(usage.inputTokens.total), asCount(usage.outputTokens.total)];
  if (inputTokens ?? outputTokens) yield { type: 'usage', inputTokens, outputTokens };
}

/** The metadata that a part may take back with it in any later request. */
function kept(kind: 'text' | 'reasoning' | 'call', given: Metadata | undefined, source: string): Opaque | undefined {
  // OpenRouter's is the whole reasoning, which is kept as a part of its own, so that it is shown and counted.
  if (!given || given.openrouter) return undefined;
  if (!given.openai || kind === 'reasoning') return { source, metadata: given };
  // OpenAI refuses an item's id once the reasoning before that item is left out.
  const rest = Object.entries(given.openai).filter(([key]) => key !== 'itemId');
  return rest.length > 0 ? { source, metadata: { openai: Object.fromEntries(rest) } } : undefined;
}
