/** What the chunks of a reply tell of its end, and how servers that are only nearly compatible differ. */
import { asList, asText, at } from '../json';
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

/** In the form that the provider packages insist on. Nothing, for a chunk that is no part of the reply. */
export function tidied(chunk: object, protocol: Dialect['protocol']): object[] {
  if (protocol === 'chat') return [chatChunk(chunk)];
  return protocol === 'messages' ? messageEvent(chunk) : [chunk];
}

const fieldsOf = (value: unknown): object => (typeof value === 'object' && value) || {};

/** Only what is read is passed on, so that an odd value elsewhere cannot fail the package's schema. */
function chatChunk(chunk: object): object {
  const choice = at(chunk, 'choices', 0);
  const given = at(choice, 'delta') ?? at(choice, 'message');
  const calls = asList(at(given, 'tool_calls')).map((call) => {
    const input = at(call, 'function', 'arguments') ?? '';
    const written = typeof input === 'string' ? input : JSON.stringify(input);
    return { ...fieldsOf(call), function: { ...fieldsOf(at(call, 'function')), arguments: written } };
  });
  const delta = { ...fieldsOf(given), role: undefined, tool_calls: calls };
  const finish_reason = at(choice, 'finish_reason') || undefined;
  return { choices: [{ index: 0, delta, finish_reason }], usage: at(chunk, 'usage') ?? undefined };
}

function messageEvent(event: object): object[] {
  const type = asText(at(event, 'type'));
  const counted = (holder: unknown, count: string) => ({
    ...fieldsOf(holder),
    usage: { [count]: 0, ...fieldsOf(at(holder, 'usage')) },
  });
  if (type === 'message_start') return [{ type, message: counted(at(event, 'message'), 'input_tokens') }];
  if (type === 'message_delta') return [counted(event, 'output_tokens')];
  // The API may add kinds of event at any time.
  return /^(message|content_block)_(start|delta|stop)$/.test(type) ? [event] : [];
}
