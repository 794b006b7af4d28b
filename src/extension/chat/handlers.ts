import * as vscode from 'vscode';
import type { Intent } from '../../protocol';
import { agentStarts } from '../models/agentStarts';
import { insertCode, openFile, runCommand } from './editorActions';
import type { Parts } from './parts';

type Handlers = { [Type in Intent['type']]: (intent: Extract<Intent, { type: Type }>) => unknown };

/** What each of the panel's intents does. */
export function handlersFor(parts: Parts): Handlers {
  const { projects, models, panel, requests, session, pinning, draft, library, commander, picker, project } = parts;
  const { sender, prompts, rewrites, diffs } = parts;
  return {
    ready: ({ draft: text }) => {
      session.show();
      library.sync({ toNewPage: true });
      panel.post({ type: 'agentStart', isWaiting: agentStarts.isWaiting });
      draft.restore(text);
      panel.releaseWaiting();
    },
    draft: ({ text }) => draft.set(text),
    complete: async ({ id, text, cursor }) => {
      let suggestions;
      try {
        suggestions = (await commander.complete(text, cursor)) ?? (await picker.complete(text, cursor, project()));
      } finally {
        panel.post({ type: 'suggestions', id, suggestions });
      }
    },
    send: async ({ text }) => {
      picker.cancel();
      if (await commander.take(text)) return;
      await ((await models.backend()) ? sender.send(text) : draft.preview(text));
    },
    preview: ({ text }) => {
      picker.cancel();
      return draft.preview(text);
    },
    stop: () => session.stop(),
    retry: ({ turnId }) => sender.resend(turnId),
    edit: ({ turnId, text }) => sender.resend(turnId, text),
    showVersion: ({ turnId, version }) => session.showVersion(turnId, version),
    compact: () => commander.report('/compact', () => sender.compact()),
    answer: async ({ turnId, promptId, optionId }) => {
      const { conversation } = session;
      const turn = session.turn(turnId);
      if (!turn?.theory?.proposal) return prompts.answer(promptId, optionId);
      await rewrites.decide(conversation, turn, optionId);
      session.update(conversation, turn);
    },
    showDiff: ({ turnId, promptId }) => {
      const proposal = session.turn(turnId)?.theory?.proposal;
      return proposal ? diffs.show(proposal) : prompts.showDiff(promptId);
    },
    setMode: ({ modeId }) =>
      commander.report('Mode', async () => (await requests.agentFor(session.conversation))?.setMode(modeId)),
    showSent: ({ turnId }) => session.showSent(turnId),
    showHistory: () => library.showList(),
    openConversation: ({ conversationId }) => library.open(conversationId),
    renameConversation: ({ conversationId, title }) => library.rename(conversationId, title),
    deleteConversation: ({ conversationId }) => library.delete(conversationId),
    exportConversation: ({ conversationId }) => library.export(conversationId),
    unpin: ({ label }) => commander.report('/drop', async () => label && void (await pinning.drop(label))),
    sharePins: () => commander.report('Share with the team', () => pinning.share()),
    copy: ({ text }) => vscode.env.clipboard.writeText(text),
    insert: ({ text }) => insertCode(text),
    openLink: ({ url }) => vscode.env.openExternal(vscode.Uri.parse(url, true)),
    openFile: ({ path, line }) => openFile(projects, project(), path, line),
    approve: ({ approval }) => runCommand('approve', approval.realPath, approval.asker),
    approveUrl: ({ origin }) => requests.origins.ask(origin),
    chooseModel: () => runCommand('chooseModel'),
    showProjectContext: () => runCommand('showProjectContext'),
  };
}
