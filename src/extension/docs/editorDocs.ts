import * as vscode from 'vscode';
import { remember } from '../../core/base/memoize';
import type { ContextRequest } from '../../core/context/projectContext';
import type { Docs, WithProgress } from '../../core/references/hostSources';
import { createDocs } from '../../node/docs/docs';
import { asPlainNotification } from '../log';
import { selectedPython } from './selectedPython';

/** A refusal lasts until the window reloads, or an entry of `context:` would ask at every message. */
const answers = new Map<string, Promise<boolean>>();

export const editorDocs = (request: ContextRequest | undefined): Docs => ({
  selectedPython,
  ...createDocs(request, {
    withProgress,
    async agrees(address, asker) {
      const agrees = await remember(answers, address, () => askToFetch(address, asker));
      // From here on the stored copy stands for the agreement, and removing it takes that back.
      if (agrees) answers.delete(address);
      return agrees;
    },
  }),
});

export async function askToFetch(address: string, asker: string): Promise<boolean> {
  const detail = `${address}\n\n${asker} names this address. The pages below it are then read and kept on this computer, and passages of them go to your model.`;
  return (
    (await vscode.window.showWarningMessage('Fetch this documentation?', { modal: true, detail }, 'Fetch')) === 'Fetch'
  );
}

const withProgress: WithProgress = async (title, work) =>
  vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: asPlainNotification(title), cancellable: true },
    (view, token) => {
      const cancelling = new AbortController();
      token.onCancellationRequested(() => cancelling.abort());
      return work((message) => view.report({ message }), cancelling.signal);
    },
  );
