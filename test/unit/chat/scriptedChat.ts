import { newConversation, newTurn } from '../../../src/core/chat/conversation';
import { prepareRequest } from '../../../src/core/chat/prepare';
import { runTurn } from '../../../src/core/chat/runTurn';
import { memoryGate, ROOT } from '../support/memoryWorkspace';

/**
 * A conversation about files held in memory. A reply is a list of steps: text, an event, an Error to throw, or a
 * function that is given the turn's AbortController.
 */
export function scriptedChat(files = {}, info = {}, { noFolder = false } = {}) {
  const gate = memoryGate(files);
  const model = { provider: 'Test', model: 'scripted', hasSystemRole: true, ...info };
  const conversation = newConversation('c');
  const requests = [];
  const deltas = [];
  const prepare = (text, earlier = conversation.turns) => {
    const host = { gate, folders: [{ name: 'project', path: ROOT }], window: model.window };
    const request = { folder: ROOT, filesInPlay: conversation.filesInPlay, window: model.window };
    return prepareRequest({ conversation, earlier, text, model, sources: noFolder ? undefined : { host, request } });
  };

  async function send(text, steps = ['OK']) {
    const controller = new AbortController();
    const backend = {
      async *stream(request) {
        requests.push(request);
        for (const step of steps) {
          if (step instanceof Error) throw step;
          if (typeof step === 'function') step(controller);
          else yield typeof step === 'string' ? { type: 'text', text: step } : step;
        }
      },
    };
    const earlier = [...conversation.turns];
    const turn = newTurn(`t${earlier.length}`, text);
    conversation.turns.push(turn);
    await runTurn({
      conversation,
      turn,
      signal: controller.signal,
      prepare: async () => ({ backend, model, prepared: await prepare(text, earlier) }),
      onDelta: (block) => deltas.push(block),
      onChange() {},
    });
    return turn;
  }

  return { conversation, workspace: gate.workspace, requests, deltas, prepare, send };
}

export const textOfRequest = ({ system, messages }) =>
  [system, ...messages.flatMap(({ parts }) => parts.map(({ text }) => text))].join('\n');

export const lines = (count, word) => Array.from({ length: count }, (_, n) => `${word} is on line ${n + 1}\n`).join('');
