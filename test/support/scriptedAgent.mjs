// An agent for tests, written without the SDK. It sends each prompt to the scripted model server that its argument
// names, and acts out the reply: text, reasoning, and the steps of `agents.ts`.

import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';

const [baseUrl] = process.argv.slice(2);
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const post = (path, body, signal) => fetch(baseUrl + path, { method: 'POST', body: JSON.stringify(body), signal });
const update = (sessionId, update) => send({ method: 'session/update', params: { sessionId, update } });
const say = (sessionId, text, sessionUpdate = 'agent_message_chunk') =>
  update(sessionId, { sessionUpdate, content: { type: 'text', text } });
const die = (words) => process.stderr.write(`${words}\n`, () => process.stdout.write('', () => process.exit(3)));
const answers = new Map();
const turns = new Map();

// The server's route for this path says how to behave, and its log of requests tells a test what happened.
const report = (event) => post('/agent', { pid: process.pid, ...event }).then((response) => response.json());
const { TERMINAL_CWD, ELECTRON_RUN_AS_NODE } = process.env;
const traits = await report({ cwd: process.cwd(), TERMINAL_CWD, ELECTRON_RUN_AS_NODE }).catch(() => {
  die('No model server');
  return new Promise(() => {});
});
await new Promise((resolve) => setTimeout(resolve, traits.startMs ?? 0));
if (traits.banner) process.stdout.write(traits.banner);

function opened(sessionId) {
  setTimeout(() => {
    const availableCommands = ['help', 'reset'].map((name) => ({ name, description: `The agent's ${name}` }));
    update(sessionId, { sessionUpdate: 'available_commands_update', availableCommands });
    update(sessionId, { sessionUpdate: 'usage_update', size: 64_000, used: 1000 });
  });
  const availableModes = ['ask', 'code'].map((id) => ({ id, name: id.toUpperCase() }));
  return {
    modes: { currentModeId: 'ask', availableModes },
    configOptions: traits.configOptions,
    models: traits.models,
  };
}

const methods = {
  initialize: () =>
    traits.isMute
      ? new Promise(() => {})
      : {
          protocolVersion: traits.protocolVersion ?? 1,
          agentInfo: { name: traits.name ?? 'scripted-agent', version: '1' },
          agentCapabilities: {
            loadSession: true,
            promptCapabilities: { image: true },
            sessionCapabilities: traits.closes && { close: {} },
          },
          authMethods: traits.authMethods,
        },
  authenticate: () => ({}),
  'session/new'({ mcpServers }) {
    if (traits.isSignedOut) return { error: { code: -32000, message: 'Authentication required' } };
    if (mcpServers.length > 0) void report({ mcpServers });
    const sessionId = randomUUID();
    return { sessionId, ...opened(sessionId) };
  },
  'session/load'({ sessionId }) {
    if (traits.forgets) return {};
    say(sessionId, 'REPLAYED');
    return opened(sessionId);
  },
  'session/close': () => ({}),
  'session/set_mode': () => ({}),
  'session/set_model': () => ({}),
  'session/set_config_option': () => ({ configOptions: [] }),
  'session/cancel': ({ sessionId }) => traits.ignoresCancel || turns.get(sessionId)?.abort(),
  async 'session/prompt'({ sessionId, prompt }) {
    const { signal } = turns.set(sessionId, new AbortController()).get(sessionId);
    try {
      const response = await post('/chat/completions', { sessionId, messages: [{ content: prompt }] }, signal);
      if (!response.ok) return { error: { code: response.status, ...(await response.json()).error } };
      for await (const { delta, finish_reason } of choicesOf(response)) {
        await act(sessionId, delta);
        if (finish_reason) return { stopReason: finish_reason === 'stop' ? 'end_turn' : finish_reason };
      }
    } catch {
      if (signal.aborted) return { stopReason: 'cancelled' };
    }
    die('Lost the model');
    return new Promise(() => {});
  },
};

async function* choicesOf(response) {
  let pending = '';
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    const events = (pending + text).split('\n\n');
    pending = events.pop();
    for (const event of events) yield* JSON.parse(event.slice('data: '.length)).choices;
  }
}

function ask(method, params) {
  const id = randomUUID();
  send({ id, method, params });
  return new Promise((resolve) => answers.set(id, resolve));
}

async function act(sessionId, delta) {
  if (delta.content) say(sessionId, delta.content);
  if (delta.reasoning_content) say(sessionId, delta.reasoning_content, 'agent_thought_chunk');
  if (delta.update) update(sessionId, delta.update);
  if (delta.stdout) process.stdout.write(delta.stdout);
  if (delta.permission)
    await report((await ask('session/request_permission', { sessionId, ...delta.permission })).result);
  if (delta.file) await report({ served: await ask(delta.file.method, { sessionId, ...delta.file.params }) });
  if (delta.child) {
    const stubborn = "process.on('SIGTERM', () => {}); console.log('up'); setTimeout(() => {}, 120_000)";
    const child = spawn(process.execPath, ['-e', stubborn], delta.child);
    await new Promise((resolve) => child.stdout.once('data', resolve));
    await report({ child: child.pid });
  }
}

createInterface({ input: process.stdin })
  .on('close', () => process.exit())
  .on('line', async (line) => {
    const { id, method, params, result, error } = JSON.parse(line);
    if (!method) return answers.get(id)?.({ result, error });
    if (method !== 'session/prompt' && method !== 'session/cancel') await report({ method, params });
    const answer = await methods[method](params);
    if (id !== undefined) send(answer.error ? { id, ...answer } : { id, result: answer });
  });
