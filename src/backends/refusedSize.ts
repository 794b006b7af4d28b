import { asCount, at } from './json';

/** Each finds the tokens of the input alone. The first that matches counts. */
const INPUT_COUNTS = [
  // Anthropic
  /prompt is too long: (\d+) tokens/i,
  /exceed context limit: (\d+) \+/i,
  // OpenAI, DeepSeek and vLLM
  /(\d+) in (?:the messages|your prompt)/i,
  /(?:messages resulted in|request has|prompt contains(?: at least)?) (\d+) (?:input )?tokens/i,
  // Gemini
  /input token count \((\d+)\)/i,
];

/** How many tokens the provider counted in a request that it refused as too long, if it says. */
export function refusedInputTokens(body: unknown, words: string): number | undefined {
  // OpenRouter gives a total, with the reply's share.
  const total = Number(/you requested about (\d+) tokens/i.exec(words)?.[1]);
  const withoutReply = total - Number(/(\d+) in the output/i.exec(words)?.[1] ?? 0);
  const written = INPUT_COUNTS.map((pattern) => pattern.exec(words)?.[1]).find(Boolean);
  // llama.cpp has a field for it.
  return asCount(at(body, 'error', 'n_prompt_tokens')) ?? asCount(written ? Number(written) : withoutReply);
}
