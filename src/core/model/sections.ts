import { SEPARATOR } from '../base/text';
import { IMAGE_TOKENS, type CountTokens } from '../base/tokens';
import type { KnownSecrets } from '../workspace/knownSecrets';
import { hideKnownSecrets, joinGated, type GatedText } from '../workspace/secrets';
import type { ModelInfo, ModelMessage, ModelRequest, Part, ToolSchema } from './messages';

/** A named piece of a request. The request is nothing but its sections joined, so Preview cannot differ from it. */
export interface Section {
  /** The text of a `tools` section is their schemas, as JSON. */
  role: 'tools' | 'system' | 'user' | 'assistant';
  label: string;
  part: Part;
  tokens: number;
  /** Set on an attachment: the same for every spelling of it. */
  key?: string;
  /** The real paths of the files that it draws on, so that it can be judged again. */
  drawnFrom?: string[];
  /** The user's own words, which are sent as typed. */
  isTyped?: boolean;
}

export interface GatedSection extends Section {
  part: Part<GatedText>;
}

// What a chat template or a separator adds around a section.
const FRAMING_TOKENS = 4;

export function textOf(part: Part): string {
  if (part.type === 'image') return `[${part.mediaType}]`;
  return part.type === 'toolCall' ? `${part.name}(${part.input})` : part.text;
}

export function section(role: Section['role'], label: string, content: string | Part, count: CountTokens): Section {
  const part: Part = typeof content === 'string' ? { type: 'text', text: content } : content;
  return { role, label, part, tokens: (part.type === 'image' ? IMAGE_TOKENS : count(textOf(part))) + FRAMING_TOKENS };
}

/** The section without the values that are known to be secret. It is the same object if it held none. */
export function gated(whole: Section, known: KnownSecrets, count: CountTokens): GatedSection {
  const { role, label, part, isTyped } = whole;
  // Reasoning is signed, and goes back only to the model that wrote it.
  if (part.type === 'image' || part.type === 'reasoning' || isTyped) return whole as GatedSection;
  const hidden = hideKnownSecrets(part.type === 'toolCall' ? part.input : part.text, known);
  if (hidden.count === 0) return whole as GatedSection;
  const safe = part.type === 'toolCall' ? { ...part, input: hidden.text } : { ...part, text: hidden.text };
  return { ...whole, tokens: section(role, label, safe, count).tokens, part: safe };
}

export const BRIDGE_LABEL = 'After the results';

/** Stands between tool results and a user's text, for a model that refuses one straight after the other. */
export const bridgeFor = (model: ModelInfo | undefined, count: CountTokens): Section[] =>
  model?.needsReplyAfterResults ? [section('assistant', BRIDGE_LABEL, 'I have the results.', count)] : [];

// A token of reasoning is about this long once it is encrypted and in base64.
const PACKED_CHARACTERS = 6;

/** A part of a reply, to be sent back. What its provider packed into reasoning takes room too. */
export function replySection(label: string, part: Part, count: CountTokens): Section {
  const made = section(part.type === 'toolResult' ? 'user' : 'assistant', label, part, count);
  const packed = part.type === 'reasoning' ? part.opaque?.metadata : undefined;
  return packed
    ? { ...made, tokens: Math.max(made.tokens, Math.ceil(JSON.stringify(packed).length / PACKED_CHARACTERS)) }
    : made;
}

/** Neighbours of one role become one message, since many chat templates insist that roles alternate. */
export function joinSections(sections: GatedSection[], replyTokens: number): ModelRequest {
  const system: GatedText[] = [];
  const messages: ModelMessage[] = [];
  const tools: ToolSchema[] = [];
  for (const { role, part } of sections) {
    const message = messages.at(-1);
    const last = message?.parts.at(-1);
    if (role === 'tools') tools.push(...(JSON.parse(textOf(part)) as ToolSchema[]));
    else if (role === 'system') system.push(...(part.type === 'text' ? [part.text] : []));
    else if (message?.role !== role) messages.push({ role, parts: [{ ...part }] });
    else if (last?.type === 'text' && part.type === 'text') last.text = joinGated([last.text, part.text], SEPARATOR);
    else message.parts.push({ ...part });
  }
  return { system: joinGated(system, SEPARATOR), messages, tools, replyTokens };
}
