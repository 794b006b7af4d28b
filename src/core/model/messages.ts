import type { GatedText } from '../workspace/secrets';

/** What a provider attached to a part of its reply, such as a signature. It goes back to that model, and to no other. */
export interface Opaque {
  /** As in `ModelInfo`. */
  source: string;
  metadata?: object;
}

export type Part<Text extends string = string> =
  | { type: 'text'; text: Text; opaque?: Opaque }
  | { type: 'image'; mediaType: string; base64: string }
  /** Reasoning without `opaque` is never sent back. */
  | { type: 'reasoning'; text: string; opaque?: Opaque }
  /** `input` is JSON as the model wrote it, which may be malformed. */
  | { type: 'toolCall'; id: string; name: string; input: Text; opaque?: Opaque }
  | { type: 'toolResult'; id: string; text: Text; isError?: boolean };

export interface ModelMessage {
  role: 'user' | 'assistant';
  parts: Part<GatedText>[];
}

export interface ToolSchema {
  name: string;
  description: string;
  /** JSON Schema. */
  parameters: Record<string, unknown>;
}

/** All that a model receives, which only text that passed the gate can be part of. Preview and "What was sent" show this object. */
export interface ModelRequest {
  /** Empty for a backend without a system role: the context then opens the first user message. */
  system: GatedText;
  messages: ModelMessage[];
  tools: ToolSchema[];
  /** The room left for the reply. */
  replyTokens: number;
}

export type ModelEvent =
  | Extract<Part, { type: 'text' | 'reasoning' | 'toolCall' }>
  | { type: 'usage'; inputTokens?: number; outputTokens?: number }
  /**
   * Something that the user should know. With `isCutShort` it tells why the reply did not end by itself, and with
   * `dropsTools` that the request goes again without its tools. With `isWait` it holds only until the next event,
   * and with `isEmpty` it says that the reply held no answer. `unrunCalls` are those that a length limit
   * spoiled, without their arguments, so that the model can be told.
   */
  | {
      type: 'notice';
      text: string;
      isCutShort?: boolean;
      unrunCalls?: ModelEvent[];
      isEmpty?: boolean;
      dropsTools?: boolean;
      isWait?: boolean;
    };

export interface ModelInfo {
  /** The provider's name for people: "Ollama", "VS Code". */
  provider: string;
  model: string;
  /** In tokens, where the backend or the settings tell. */
  window?: number;
  /** The reply takes nothing of the window. */
  limitsInputOnly?: boolean;
  hasSystemRole: boolean;
  takesImages: boolean;
  takesTools: boolean;
  /** Tells this model on this server from every other. */
  source?: string;
  /** An agent stands behind it, so its count of tokens is not of our request alone. */
  addsContext?: boolean;
  /** It refuses tools unless it gets back its reasoning from earlier turns too. */
  needsPastReasoning?: boolean;
  /** It refuses a user's text straight after a tool's result. */
  needsReplyAfterResults?: boolean;
}

/** The part as the model at `source` may have it: another's reasoning is nothing, and another's metadata is left off. */
export function partFor(source: string | undefined, part: Part): Part[] {
  if (part.type === 'image' || part.type === 'toolResult') return [part];
  const { opaque, ...plain } = part;
  if (opaque && opaque.source === source) return [part];
  return part.type === 'reasoning' ? [] : [plain];
}
