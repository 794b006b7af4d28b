import type { ServerResponse } from 'node:http';
import { inputOf, playFlow, usageOf, type Step } from './modelScript';

/** Plays a reply as the Messages API streams it. Reasoning is signed, and two thirds of the input count as cached. */
export async function playMessage(steps: Step[], response: ServerResponse, signature: string) {
  const write = (text: string) => new Promise((resolve) => response.write(text, resolve));
  const send = (type: string, rest = {}) => write(`event: ${type}\ndata: ${JSON.stringify({ type, ...rest })}\n\n`);
  let index = -1;
  let open: string | undefined;
  const delta = (delta: object) => send('content_block_delta', { index, delta });
  const close = async () => {
    if (open === 'thinking') await delta({ type: 'signature_delta', signature });
    if (open) await send('content_block_stop', { index });
  };
  const begin = async (block: { type: string } & Record<string, unknown>) => {
    if (open === block.type && open !== 'tool_use') return;
    await close();
    open = block.type;
    await send('content_block_start', { index: ++index, content_block: block });
  };
  const { input, output } = usageOf(steps);
  const third = Math.floor(input / 3);
  const usage = { input_tokens: input - 2 * third, cache_read_input_tokens: third, cache_creation_input_tokens: third };
  let finish;

  response.writeHead(200, { 'content-type': 'text/event-stream' });
  await send('message_start', { message: { role: 'assistant', content: [], usage } });
  await send('ping');
  for (const step of steps) {
    if (typeof step === 'string') {
      await begin({ type: 'text', text: '' });
      await delta({ type: 'text_delta', text: step });
    } else if ('reasoning' in step) {
      await begin({ type: 'thinking', thinking: '', signature: '' });
      await delta({ type: 'thinking_delta', thinking: step.reasoning });
    } else if ('toolCall' in step) {
      const { id, name } = step.toolCall;
      const json = inputOf(step.toolCall);
      await begin({ type: 'tool_use', id, name, input: {} });
      for (const partial_json of [json.slice(0, 3), json.slice(3)])
        await delta({ type: 'input_json_delta', partial_json });
    } else if ('delta' in step) await begin({ type: 'unknown', ...step.delta });
    else if ('finish' in step) finish = step.finish === 'length' ? 'max_tokens' : step.finish;
    else if (await playFlow(step, response)) return;
  }
  await close();
  const stop_reason = finish ?? (open === 'tool_use' ? 'tool_use' : 'end_turn');
  await send('message_delta', { delta: { stop_reason }, usage: { input_tokens: null, output_tokens: output } });
  await send('message_stop');
  response.end();
}
