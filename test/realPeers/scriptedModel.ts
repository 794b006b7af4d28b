import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** For each API's path, the events of a reply that makes `call`, or says "Done", to a request of so many `tokens`. */
const APIS = {
  'chat/completions': (call, id, tokens) => {
    const tool_calls = call && [{ index: 0, id, type: 'function', function: functionOf(call) }];
    const delta = { role: 'assistant', ...(call ? { tool_calls } : { content: 'Done' }) };
    const usage = { prompt_tokens: tokens, completion_tokens: 1, total_tokens: tokens + 1 };
    return [{ id, choices: [{ index: 0, delta, finish_reason: call ? 'tool_calls' : 'stop' }], usage }];
  },
  streamGenerateContent: (call, _, tokens) => {
    const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: 'Done' };
    const usageMetadata = { promptTokenCount: tokens, candidatesTokenCount: 1, totalTokenCount: tokens + 1 };
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }], usageMetadata }];
  },
  'v1/messages': (call, id, tokens) => {
    const usage = { input_tokens: tokens, output_tokens: 1 };
    const block = call ? { type: 'tool_use', id, name: call.name, input: {} } : { type: 'text', text: '' };
    const delta = call
      ? { type: 'input_json_delta', partial_json: JSON.stringify(call.input) }
      : { type: 'text_delta', text: 'Done' };
    return [
      { type: 'message_start', message: { id, type: 'message', role: 'assistant', model: 'm', content: [], usage } },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
  },
  responses: (call, id, tokens) => {
    const usage = { input_tokens: tokens, output_tokens: 1, total_tokens: tokens + 1 };
    const item = call
      ? { type: 'custom_tool_call', call_id: id, ...call }
      : { type: 'message', id, role: 'assistant', content: [{ type: 'output_text', text: 'Done' }] };
    const text = [
      { type: 'response.output_item.added', item: { ...item, content: [] } },
      { type: 'response.output_text.delta', delta: 'Done' },
    ];
    return [
      { type: 'response.created', response: { id } },
      ...(call ? [] : text),
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id, usage } },
    ];
  },
};

const functionOf = ({ name, input }) => ({ name, arguments: JSON.stringify(input) });

/** A model for an agent to ask. It makes the `calls` in turn. `requests` leaves out those for titles and the like. */
export async function scriptedModel() {
  const model = { url: '', calls: [], requests: [] };
  const server = http.createServer(async (request, response) => {
    const body = await text(request);
    const api = Object.keys(APIS).find((path) => request.url.split('?')[0].endsWith(path));
    // Gemini CLI asks for a summary without streaming.
    if (request.url.endsWith(':generateContent'))
      return response.end(JSON.stringify(APIS.streamGenerateContent(undefined, '', 1)[0]));
    if (!api) return response.writeHead(404).end();
    const offersTools = body.includes('"tools":[{') && !body.includes('"json_schema"');
    if (offersTools) model.requests.push(`${request.url} ${body}`);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    // A resumed session must not meet an id again.
    const id = `id_${randomUUID().slice(0, 8)}`;
    for (const event of APIS[api](offersTools ? model.calls.shift() : undefined, id, Math.ceil(body.length / 4)))
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    response.end(api === 'chat/completions' ? 'data: [DONE]\n\n' : '');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return Object.assign(model, { url: `http://127.0.0.1:${server.address().port}` });
}
