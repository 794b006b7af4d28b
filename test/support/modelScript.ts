import type { ServerResponse } from 'node:http';

export type Step =
  /** A piece of text. */
  | string
  | { reasoning: string }
  /** An `input` that is a string is sent as it is, so it can be malformed. */
  | { toolCall: { id: string; name: string; input: unknown } }
  | { usage: { input: number; output: number } }
  /** The finish reason, when it is not the natural one. */
  | { finish: string }
  | { wait: Promise<unknown> }
  /** `reset` drops the connection; `end` closes it politely, with the reply unfinished. */
  | { break: 'reset' | 'end' }
  | { delta: object }
  | { raw: string };

export type Reply = Step[] | { status: number; message?: string; body?: unknown; headers?: Record<string, string> };

/** A step at which the stream pauses until `release()`. */
export function hold() {
  let release!: () => void;
  const wait = new Promise<void>((resolve) => (release = resolve));
  return { wait, release };
}

/** How a server of chat completions differs from the usual. */
export interface ChatStyle {
  /** The delta for a piece of reasoning. */
  reasoning?: (text: string) => object;
  afterReasoning?: object;
  countsWithFinish?: boolean;
}

export const inputOf = ({ input }) => (typeof input === 'string' ? input : JSON.stringify(input));
export const usageOf = (steps: Step[]) => steps.find((step) => step.usage)?.usage ?? { input: 0, output: 0 };

/** Plays a step that is the same in every protocol. True if it ends the response. */
export async function playFlow(step: Exclude<Step, string>, response: ServerResponse) {
  if ('wait' in step) await step.wait;
  if ('raw' in step) await new Promise((resolve) => response.write(step.raw, resolve));
  if ('break' in step) (step.break === 'end' ? response : response.socket)?.end();
  return 'break' in step;
}

export async function play(reply: Reply, response: ServerResponse, style: ChatStyle = {}) {
  if (!Array.isArray(reply)) {
    const { status, message, headers, body = { error: { message } } } = reply;
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    return void response.end(typeof body === 'string' ? body : JSON.stringify(body));
  }
  const write = (text: string) => new Promise((resolve) => response.write(text, resolve));
  const send = (chunk: object) => write(`data: ${JSON.stringify(chunk)}\n\n`);
  const sendDelta = (delta: object, finish_reason?: string) => send({ choices: [{ index: 0, delta, finish_reason }] });
  let calls = 0;
  let finish, usage;

  response.writeHead(200, { 'content-type': 'text/event-stream' });
  await sendDelta({ role: 'assistant' });
  for (const [at, step] of reply.entries()) {
    if (style.afterReasoning && reply[at - 1]?.reasoning && !step.reasoning) await sendDelta(style.afterReasoning);
    if (typeof step === 'string') await sendDelta({ content: step });
    else if ('reasoning' in step)
      await sendDelta(style.reasoning?.(step.reasoning) ?? { reasoning_content: step.reasoning });
    else if ('toolCall' in step) for (const piece of inPieces(step.toolCall, calls++)) await sendDelta(piece);
    else if ('usage' in step) usage = counts(step.usage);
    else if ('finish' in step) finish = step.finish;
    else if ('delta' in step) await sendDelta(step.delta);
    else if (await playFlow(step, response)) return;
  }
  const choices = [{ index: 0, delta: {}, finish_reason: finish ?? (calls ? 'tool_calls' : 'stop') }];
  await send({ choices, usage: style.countsWithFinish ? usage : undefined });
  if (usage && !style.countsWithFinish) await send({ choices: [], usage });
  response.end('data: [DONE]\n\n');
}

const counts = ({ input, output }) => ({
  prompt_tokens: input,
  completion_tokens: output,
  total_tokens: input + output,
});

function inPieces({ id, name, input }, index: number) {
  const json = inputOf({ input });
  const half = json.length >> 1;
  return [
    { id, type: 'function', function: { name, arguments: '' } },
    { function: { arguments: json.slice(0, half) } },
    { function: { arguments: json.slice(half) } },
  ].map((call) => ({ tool_calls: [{ index, ...call }] }));
}
