/** What the chunks of a reply tell of its end, and how servers that are only nearly compatible differ. */
import { asCount, asList, asText, at } from '../json';
import type { Dialect } from './dialects';

const LAST_EVENTS = ['message_stop', 'response.completed', 'response.incomplete'];

export const isLast = (chunk: unknown): boolean =>
  LAST_EVENTS.includes(asText(at(chunk, 'type'))) ||
  Boolean(
    at(chunk, 'choices', 0, 'finish_reason') ??
    at(chunk, 'candidates', 0, 'finishReason') ??
    at(chunk, 'promptFeedback', 'blockReason'),
  );

/** The body of the failure that a chunk reports. */
export function errorIn(chunk: unknown): unknown {
  const choice = at(chunk, 'choices', 0);
  const error = [chunk, choice, at(chunk, 'hermes'), at(chunk, 'response')]
    .map((each) => at(each, 'error'))
    .find(Boolean);
  const reason = at(choice, 'finish_reason');
  // Hermes also attaches an error to a reply that merely ran out of room.
  if (error && reason !== 'length') return { error };
  return reason === 'error' ? '' : undefined;
}

/**
 * For one reply. It gives each chunk in the form that the provider packages insist on, or nothing for one to skip.
 * `unknownBlocks` gets the kind of each block that is skipped, by its index.
 */
export function tidierFor(
  protocol: Dialect['protocol'],
  unknownBlocks: Map<unknown, string>,
): (chunk: object) => object[] {
  const begun: BegunCall[] = [];
  if (protocol === 'chat') return (chunk) => [chatChunk(chunk, begun)];
  return protocol === 'messages' ? (event) => messageEvent(event, unknownBlocks) : (chunk) => [chunk];
}

interface BegunCall {
  /** As the server gave it. */
  index: unknown;
  id: string;
}

const fieldsOf = (value: unknown): object => (typeof value === 'object' && value) || {};
const textAt = (value: unknown, ...path: string[]) => asText(at(value, ...path)) || undefined;

/** Only what is read is passed on, so that an odd value elsewhere cannot fail the package's schema. */
function chatChunk(chunk: object, begun: BegunCall[]): object {
  const choice = at(chunk, 'choices', 0);
  const given = at(choice, 'delta') ?? at(choice, 'message');
  const delta = {
    content: at(given, 'content'),
    refusal: textAt(given, 'refusal'),
    reasoning: textAt(given, 'reasoning'),
    reasoning_content: textAt(given, 'reasoning_content'),
    reasoning_details: at(given, 'reasoning_details'),
    tool_calls: asList(at(given, 'tool_calls')).flatMap((piece) => callPiece(piece, begun)),
  };
  const count = (name: string) => asCount(at(chunk, 'usage', name)) ?? 0;
  const [prompt_tokens, completion_tokens] = [count('prompt_tokens'), count('completion_tokens')];
  const total_tokens = prompt_tokens + completion_tokens;
  return {
    choices: [{ index: 0, delta, finish_reason: textAt(choice, 'finish_reason') }],
    usage: total_tokens > 0 ? { prompt_tokens, completion_tokens, total_tokens } : undefined,
  };
}

/**
 * Some servers give every call the same index, or none, and the packages then lose or merge arguments. So the calls
 * are numbered here: a name with a new id begins one, and any other piece goes on with the latest at its index.
 */
function callPiece(piece: unknown, begun: BegunCall[]): object[] {
  const [given, id, name] = [at(piece, 'index'), textAt(piece, 'id'), textAt(piece, 'function', 'name')];
  const input = at(piece, 'function', 'arguments') ?? '';
  if (!id && !name && !input) return [];
  let index = begun.findLastIndex((call) => call.index === given);
  const latest = begun[index];
  if (!latest || (name && id && latest.id && latest.id !== id)) index = begun.push({ index: given, id: id ?? '' }) - 1;
  const written = typeof input === 'string' ? input : JSON.stringify(input);
  return [{ ...fieldsOf(piece), index, id, function: { name, arguments: written } }];
}

const KNOWN_BLOCKS = ['text', 'thinking', 'redacted_thinking', 'tool_use'];
const KNOWN_DELTAS = ['text_delta', 'thinking_delta', 'signature_delta', 'input_json_delta'];

/** The API may add kinds of event, block and delta at any time, and the package fails on one that it does not know. */
function messageEvent(event: object, unknownBlocks: Map<unknown, string>): object[] {
  const [type, index] = [asText(at(event, 'type')), at(event, 'index')];
  const blockKind = asText(at(event, 'content_block', 'type'));
  if (type === 'content_block_start' && !KNOWN_BLOCKS.includes(blockKind)) unknownBlocks.set(index, blockKind);
  if (type.startsWith('content_block_') && unknownBlocks.has(index)) return [];
  if (type === 'content_block_delta' && !KNOWN_DELTAS.includes(asText(at(event, 'delta', 'type')))) return [];
  const counted = (holder: unknown, count: string) => ({
    ...fieldsOf(holder),
    usage: { [count]: 0, ...fieldsOf(at(holder, 'usage')) },
  });
  if (type === 'message_start') return [{ type, message: counted(at(event, 'message'), 'input_tokens') }];
  if (type === 'message_delta') return [counted(event, 'output_tokens')];
  const block = at(event, 'content_block');
  const kind = ['text', 'thinking'].find((kind) => textAt(block, kind));
  // The package reads a block's words only from its deltas.
  if (kind) {
    const delta = { type: `${kind}_delta`, [kind]: at(block, kind) };
    const start = { ...event, content_block: { ...fieldsOf(block), [kind]: '' } };
    return [start, { type: 'content_block_delta', index, delta }];
  }
  return /^(message|content_block)_(start|delta|stop)$/.test(type) ? [event] : [];
}
