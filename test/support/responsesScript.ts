import type { ServerResponse } from 'node:http';
import { inputOf, playFlow, usageOf, type Step } from './modelScript';

/** Plays a reply as OpenAI's Responses API streams it. `seal` encrypts reasoning. */
export async function playResponse(steps: Step[], response: ServerResponse, seal: string) {
  const write = (text: string) => new Promise((resolve) => response.write(text, resolve));
  let sequence_number = 0;
  const send = (type: string, rest = {}) =>
    write(`event: ${type}\ndata: ${JSON.stringify({ type, sequence_number: sequence_number++, ...rest })}\n\n`);
  let output_index = -1;
  let item;
  const inItem = (type: string, rest = {}) =>
    send(`response.${type}`, { item_id: item.id, output_index, summary_index: 0, ...rest });
  const close = async () => {
    if (item?.type === 'reasoning') await inItem('reasoning_summary_part.done');
    const done = item?.type === 'reasoning' ? { encrypted_content: seal } : { status: 'completed' };
    if (item) await send('response.output_item.done', { output_index, item: { ...item, ...done } });
  };
  const begin = async (type: string, prefix: string, rest = {}) => {
    if (item?.type === type && type !== 'function_call') return;
    await close();
    item = { type, id: `${prefix}_${++output_index}`, ...rest };
    await send('response.output_item.added', { output_index, item });
    if (type === 'reasoning') await inItem('reasoning_summary_part.added');
  };

  response.writeHead(200, { 'content-type': 'text/event-stream' });
  await send('response.created', { response: { id: 'resp_1', created_at: 1, model: 'scripted' } });
  for (const step of steps) {
    if (typeof step === 'string') {
      await begin('message', 'msg', { phase: 'final_answer' });
      await inItem('output_text.delta', { delta: step });
    } else if ('reasoning' in step) {
      await begin('reasoning', 'rs');
      await inItem('reasoning_summary_text.delta', { delta: step.reasoning });
    } else if ('toolCall' in step) {
      await begin('function_call', 'fc', { call_id: step.toolCall.id, name: step.toolCall.name, arguments: '' });
      await inItem('function_call_arguments.delta', { delta: (item.arguments = inputOf(step.toolCall)) });
    } else if (await playFlow(step, response)) return;
  }
  await close();
  const { input, output } = usageOf(steps);
  const usage = { input_tokens: input, output_tokens: output };
  if (!steps.some((step) => step.finish === 'length')) await send('response.completed', { response: { usage } });
  else await send('response.incomplete', { response: { usage, incomplete_details: { reason: 'max_output_tokens' } } });
  response.end();
}
