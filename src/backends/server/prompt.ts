import { createHash } from 'node:crypto';
import type { LanguageModelV3Message as Message, LanguageModelV3Prompt } from '@ai-sdk/provider';
import { partFor, type ModelRequest, type Part } from '../../core/model/messages';
import { at } from '../json';
import { pastCall } from '../pastCall';
import type { Metadata } from './dialects';

export interface PromptRules {
  /** Names the server and the model, so that metadata goes back only to where it came from. */
  source: string;
  /** Another id is replaced. */
  callIds?: RegExp;
  /** The server cuts longer text parts. */
  partLimit?: number;
  marksCache?: boolean;
}

type ContentOf<Role> = Extract<Message, { role: Role }>['content'];

const CACHED = { anthropic: { cacheControl: { type: 'ephemeral' } } };

const only = <T extends Part['type']>(parts: Part[], type: T) =>
  parts.filter((part): part is Extract<Part, { type: T }> => part.type === type);

export function toPrompt({ system, messages }: ModelRequest, rules: PromptRules): LanguageModelV3Prompt {
  const everyPart = messages.flatMap(({ parts }) => parts);
  const toolNames = new Map(only(everyPart, 'toolCall').map((call) => [call.id, pastCall(call).name]));
  const opening: Message[] =
    system.length > (rules.partLimit ?? Infinity)
      ? fromUser([{ type: 'text', text: system }], rules)
      : [{ role: 'system', content: system }];
  const prompt = [
    ...(system.trim() ? opening : []),
    ...messages.flatMap(({ role, parts }) =>
      role === 'user'
        ? [...fromResults(parts, toolNames, rules), ...fromUser(parts, rules)]
        : fromAssistant(parts, rules),
    ),
  ];
  // The tools and rules are the same turn after turn, and the next request begins with the whole of this one.
  const isCached = (message: Message) => rules.marksCache && (message.role === 'system' || message === prompt.at(-1));
  return prompt.map((message) => (isCached(message) ? withCacheMark(message) : message));
}

/** A request may have four marks, and OpenRouter's package would copy a message's mark to each result in it. */
function withCacheMark(message: Message): Message {
  if (message.role !== 'tool') return { ...message, providerOptions: CACHED };
  const last = message.content.at(-1);
  return {
    ...message,
    content: message.content.map((part) => (part === last ? { ...part, providerOptions: CACHED } : part)),
  };
}

function fromResults(parts: Part[], toolNames: Map<string, string>, rules: PromptRules): Message[] {
  const content: ContentOf<'tool'> = only(parts, 'toolResult').map(({ id, text, isError }) => ({
    type: 'tool-result',
    toolCallId: wireId(id, rules),
    toolName: toolNames.get(id) ?? '',
    output: { type: isError ? 'error-text' : 'text', value: text },
  }));
  return content.length > 0 ? [{ role: 'tool', content }] : [];
}

function fromUser(parts: Part[], { partLimit = Infinity }: PromptRules): Message[] {
  const content = parts.flatMap((part): ContentOf<'user'> => {
    if (part.type === 'image') return [{ type: 'file', mediaType: part.mediaType, data: part.base64 }];
    // Some servers refuse a blank part.
    if (part.type !== 'text' || !part.text.trim()) return [];
    return splitText(part.text, partLimit).map((text) => ({ type: 'text', text }));
  });
  return content.length > 0 ? [{ role: 'user', content }] : [];
}

function fromAssistant(given: Part[], rules: PromptRules): Message[] {
  const parts = given.flatMap((part) => partFor(rules.source, part));
  const content = parts.flatMap((part): ContentOf<'assistant'> => {
    if (part.type === 'image' || part.type === 'toolResult' || (part.type === 'text' && !part.text.trim())) return [];
    const providerOptions = part.opaque?.metadata as Metadata | undefined;
    if (part.type !== 'toolCall') return [{ type: part.type, text: part.text, providerOptions }];
    const { name, input } = pastCall(part);
    return [{ type: 'tool-call', toolCallId: wireId(part.id, rules), toolName: name, input, providerOptions }];
  });
  if (content.every(({ type }) => type === 'reasoning')) return [];
  return [{ role: 'assistant', content, providerOptions: { openaiCompatible: compatibleFields(parts, rules) } }];
}

/** Laid over what the package for compatible servers makes of a reply. The other packages ignore them. */
function compatibleFields(parts: Part[], { partLimit = Infinity }: PromptRules): Metadata[string] {
  const joined = (some: { text: string }[]) => some.map(({ text }) => text).join('');
  const [text, reasoning] = [joined(only(parts, 'text')), only(parts, 'reasoning')];
  // Ollama and others send reasoning under this name, and read or accept no other.
  const isRenamed = reasoning.some(({ opaque }) => at(opaque?.metadata, 'own', 'field') === 'reasoning');
  return {
    ...(isRenamed && { reasoning: joined(reasoning), reasoning_content: undefined }),
    ...(text.length > partLimit && { content: splitText(text, partLimit).map((text) => ({ type: 'text', text })) }),
  };
}

/** A call that another provider made may have an id that this one refuses. Nine letters and digits suit all. */
function wireId(id: string, { callIds }: PromptRules): string {
  return !callIds || callIds.test(id) ? id : createHash('sha256').update(id).digest('hex').slice(0, 9);
}

/** Splits at line ends where it can, and drops them there, because the server joins parts with one. */
export function splitText(text: string, limit: number): string[] {
  const pieces = [];
  let start = 0;
  while (text.length - start > limit) {
    const lineEnd = text.lastIndexOf('\n', start + limit);
    const insidePair = (text.codePointAt(start + limit - 1) ?? 0) > 0xffff;
    const end = lineEnd > start ? lineEnd : start + limit - Number(insidePair);
    pieces.push(text.slice(start, end));
    start = end + Number(end === lineEnd);
  }
  return [...pieces, text.slice(start)].filter(Boolean);
}
