// Bundled and run inside a real extension host by test/editor/editorBackend.test.ts.
import * as vscode from 'vscode';
import { EditorBackend } from '../../src/extension/models/editorBackend';
import { converse } from './converse';

let lastToken: vscode.CancellationToken | undefined;

async function backend(options = {}) {
  const [model] = await vscode.lm.selectChatModels({ vendor: 'fixture' });
  const sendRequest: typeof model.sendRequest = (messages, options, token) =>
    model.sendRequest(messages, options, (lastToken = token));
  return new EditorBackend({ ...model, sendRequest }, options);
}

export const probe = {
  cancelled: () => lastToken?.isCancellationRequested,
  describe: async () => (await backend()).describe(),
  converse: async (request, options) => converse(await backend(options), request, options),
};
