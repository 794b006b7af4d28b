import { onTestFinished } from 'vitest';
import { Chat } from '../../../src/chat/chat';
import { memoryWorkspace } from '../support/memoryWorkspace';
import { memoryHost } from './memoryHost';

/**
 * The real chat, about files held in memory, with a scripted model. A reply is a list of steps: text, an event, an
 * Error to throw, or a function to await, which is given `{ abort }` and an agent's `files`. A list of such lists is
 * a reply for each request.
 */
export function scriptedChat(files = {}, info = {}, { workspace = memoryWorkspace(files), ...options } = {}) {
  let script = ['OK'];
  let replies;
  const requests = [];
  async function* stream(request, _signal, files) {
    requests.push(request);
    for (const step of replies ? (replies.shift() ?? ['OK']) : script) {
      if (step instanceof Error) throw step;
      if (typeof step === 'function') await step({ abort: () => user.chat.open.stop(), files });
      else yield typeof step === 'string' ? { type: 'text', text: step } : step;
    }
  }

  const updates = [];
  const waiters = new Set();
  const answered = new Set();
  function post(update) {
    updates.push(update);
    for (const waiter of waiters) waiter(update);
    const { id: turnId, status, reply } = update.turn ?? {};
    const prompt = status === 'running' && reply.find(({ type, outcome }) => type === 'prompt' && !outcome);
    if (!prompt || answered.has(prompt)) return;
    answered.add(prompt);
    void Promise.resolve(user.review(prompt)).then((answer) =>
      user.handle({
        type: 'answer',
        turnId,
        promptId: prompt.id,
        ...(answer?.optionId ? answer : { optionId: answer }),
      }),
    );
  }

  const model = { provider: 'Test', model: 'scripted', hasSystemRole: true, ...info };
  const editor = Object.assign(memoryHost(workspace, options), {
    panel: { isVisible: false, post, showTitle() {} },
    backend: async (preferred) => ({ stream, describe: async () => ({ ...(user.models[preferred] ?? model) }) }),
  });

  /** The next update of this type that passes `test`. */
  const next = (type, test = (_) => _) =>
    new Promise((resolve) => {
      const waiter = (update) => update.type === type && test(update) && waiters.delete(waiter) && resolve(update);
      waiters.add(waiter);
    });

  /** Gives the model its lines, and waits for every turn that the intent starts. Returns the user's turn. */
  async function act(intent, steps = ['OK']) {
    [script, replies] = [steps, Array.isArray(steps[0]) ? [...steps] : undefined];
    await user.handle(intent);
    while (user.chat.open.isRunning) await next('turn');
    return user.conversation.turns.findLast(({ text }) => text);
  }

  const user = {
    chat: new Chat(editor),
    editor,
    workspace,
    model,
    /** Those that `model:` can name. */
    models: {},
    requests,
    updates,
    stream,
    next,
    /** Answers a prompt, with an option's id or a whole answer. */
    review: () => 'accept',
    get conversation() {
      return user.chat.open.conversation;
    },
    get host() {
      return editor.project().referenceHost();
    },
    get deltas() {
      return updates.flatMap((update) => (update.type === 'delta' ? update.block : []));
    },
    /** Of the last slash command. */
    get output() {
      return updates.findLast(({ type }) => type === 'output').output;
    },
    handle: (intent) => user.chat.handle(intent),
    send: (text, steps) => act({ type: 'send', text }, steps),
    retry: ({ id }, steps) => act({ type: 'retry', turnId: id }, steps),
    edit: ({ id }, text, steps) => act({ type: 'edit', turnId: id, text }, steps),
    compact: (steps = ['The summary.']) => act({ type: 'compact' }, steps),
    pin: (argument, readOnly = false) =>
      user.handle({ type: 'send', text: `/${readOnly ? 'read' : 'add'} ${argument}` }),
    async preview(text) {
      await user.handle({ type: 'preview', text });
      return updates.findLast(({ type }) => type === 'request').request;
    },
    /** As after a reload of the window. */
    async reload() {
      await user.chat.flush();
      const old = user.chat;
      await (user.chat = new Chat(editor)).restore();
      old.dispose();
    },
  };
  onTestFinished(() => user.chat.dispose());
  return user;
}

/** Puts an agent in the model's place. It acts out the same scripts, and `agent.epoch` can be changed. */
export function withAgent(user, { assistant = undefined, started = Promise.resolve() } = {}) {
  const model = { provider: 'Agent', model: 'agent', hasSystemRole: false };
  const agent = { epoch: 'first', sessions: 0, startedAt: Infinity };
  const commands = ['help', 'compact', 'reset'].map((name) => ({ name, description: '' }));
  async function open({ resume }) {
    await started;
    const id = resume ?? `session ${agent.sessions++}`;
    return {
      id,
      epoch: agent.epoch,
      assistant,
      startedAt: agent.startedAt,
      model,
      commands,
      choices: [],
      onChange: () => () => {},
      prompt: user.stream,
    };
  }
  user.editor.backend = async () => ({ open, describe: async () => model });
  return agent;
}

export const call = (name, input) => ({ type: 'toolCall', id: 'c', name, input: JSON.stringify(input) });

export const textOfRequest = ({ system, messages }) =>
  [system, ...messages.flatMap(({ parts }) => parts.map(({ text }) => text))].join('\n');

export const lines = (count, word) => Array.from({ length: count }, (_, n) => `${word} is on line ${n + 1}\n`).join('');

/** The start of a PNG file, which is enough to tell its size. */
export function png(width, height) {
  const bytes = Buffer.from('89504e470d0a1a0a0000000d494844520000000000000000080600000000000000', 'hex');
  bytes.writeUInt32BE(width, 16);
  bytes.writeUInt32BE(height, 20);
  return bytes;
}

/** A notebook as Jupyter saves it, with one cell that has run. */
export function notebookWith(source, output) {
  const outputs = [{ output_type: 'stream', name: 'stdout', text: [output] }];
  const cells = [{ cell_type: 'code', metadata: {}, outputs, source: source.split(/(?<=\n)/) }];
  return `${JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 5 }, null, 1)}\n`;
}

export const errorIn = (path, message) => ({
  path,
  start: { line: 0, character: 0 },
  severity: 'error',
  message,
  source: 'ts',
});
