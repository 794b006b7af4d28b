import * as vscode from 'vscode';
import type { AgentOptions } from '../../backends/agent/connection';
import { Chat } from '../../chat/chat';
import { AUDIT_RULES } from '../../chat/ruleAudit';
import { storedChats } from '../../chat/storedChats';
import { IN_OUR_CHAT } from '../../core/model/agentSession';
import type { ReferenceHost } from '../../core/references/reference';
import type { Intent } from '../../protocol';
import { logFailure } from '../log';
import { agentStarts } from '../models/agentStarts';
import { Models } from '../models/models';
import { referencesToAdd } from '../references/addToChat';
import { referenceHost } from '../references/host';
import { Picker } from '../references/picker';
import { installSkill } from '../theory/skill';
import type { Project } from '../workspace/project';
import type { Projects } from '../workspace/projects';
import { insertCode, openFile, runOwnCommand } from './editorActions';
import { editorHost, type EditorServices } from './editorHost';
import { Panel } from './panel';

/** Joins the chat to the editor: its panel, its commands, and the events that change the draft. */
export class EditorChat implements vscode.Disposable {
  readonly panel: Panel;
  readonly chat: Chat;
  private readonly models: Models;
  private readonly picker: Picker;
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly services: EditorServices) {
    const { extension, projects, codebases } = services;
    this.panel = new Panel(extension.extensionUri, (intent) => this.handle(intent));
    this.models = new Models(extension, serverForAgent(services.projects, extension.asAbsolutePath('dist/cli.js')));
    const host = editorHost(services, this.panel, this.models);
    this.chat = new Chat(host);
    this.picker = new Picker(projects, codebases, storedChats(host.conversations));

    const { draft } = this.chat;
    const soon = () => draft.refreshSoon();
    const later = () => draft.refreshSoon(1000);
    this.subscriptions = vscode.Disposable.from(
      this.chat,
      this.picker,
      this.models,
      agentStarts.onDidChange(() => this.showAgentStart()),
      this.models.onDidChange(() => this.chat.modelChanged()),
      this.panel.onDidShow(soon),
      projects.onDidChange(soon),
      projects.onDidChangeActiveFile(soon),
      projects.onDidChangeFile(later),
      projects.onDidChangeFile(({ path }) => this.chat.undo.fileChanged(path)),
      vscode.window.onDidChangeWindowState(({ focused }) => focused && later()),
      vscode.window.onDidChangeTextEditorSelection(() => draft.has('selection') && soon()),
      vscode.window.onDidEndTerminalShellExecution(later),
      vscode.languages.onDidChangeDiagnostics(later),
    );
  }

  readonly commands = {
    openChat: () => this.panel.reveal(),
    newChat: async () => {
      await this.chat.restore();
      await this.chat.open.leaveFor();
      await this.panel.reveal();
    },
    showHistory: async () => {
      await this.panel.reveal();
      await this.chat.handle({ type: 'showHistory' });
    },
    exportChat: () => this.chat.restore().then(() => this.chat.list.export()),
    addToChat: (clicked?: unknown, chosen?: unknown) => this.addToChat(clicked, chosen),
    chooseModel: () => this.models.choose(),
    updateTheory: async () => {
      await this.panel.reveal();
      await this.chat.restore();
      await this.chat.sending.updateTheory();
    },
    auditRules: async () => {
      await this.chat.restore();
      if (!this.project) throw new Error('Rules belong to a project. Open a folder first.');
      await this.panel.reveal();
      // The command is over before the reply is.
      this.chat.send(`/${AUDIT_RULES}`).catch(logFailure('Auditing the rules'));
    },
    installTheoristSkill: () =>
      installSkill(this.services.extension.extensionUri, this.services.projects.workspace.hermesHome),
  };

  dispose(): void {
    this.subscriptions.dispose();
  }

  private get project(): Project | undefined {
    return this.services.projects.at(this.chat.open.conversation.folder);
  }

  private get referenceHost(): ReferenceHost | undefined {
    const { projects, codebases } = this.services;
    const { filesInPlay } = this.chat.open.conversation;
    return this.project && { ...referenceHost(projects, codebases, this.project), filesInPlay };
  }

  private async handle(intent: Intent): Promise<unknown> {
    await this.chat.restore();
    switch (intent.type) {
      case 'ready':
        await this.chat.handle(intent);
        this.showAgentStart();
        return this.panel.releaseWaiting();
      case 'send':
      case 'preview':
        this.picker.cancel();
        return this.chat.handle(intent);
      case 'complete':
        return this.complete(intent);
      case 'dropUris':
        return this.addToChat(
          undefined,
          intent.uris.map((uri) => vscode.Uri.parse(uri)),
        );
      case 'copy':
        return vscode.env.clipboard.writeText(intent.text);
      case 'insert':
        return insertCode(intent.text);
      case 'openLink':
        return vscode.env.openExternal(vscode.Uri.parse(intent.url, true));
      case 'openFile':
        return openFile(this.services.projects, this.referenceHost, intent.path, intent.line);
      case 'approve':
        return runOwnCommand('approve', intent.approval.realPath, intent.approval.asker);
      case 'chooseModel':
      case 'showProjectContext':
        return runOwnCommand(intent.type);
      default:
        return this.chat.handle(intent);
    }
  }

  private async complete({ id, text, cursor }: Extract<Intent, { type: 'complete' }>): Promise<void> {
    let suggestions;
    try {
      suggestions =
        (await this.chat.commands.complete(text, cursor)) ?? (await this.picker.complete(text, cursor, this.project));
    } finally {
      this.panel.post({ type: 'suggestions', id, suggestions });
    }
  }

  private async addToChat(clicked: unknown, chosen: unknown): Promise<void> {
    const host = this.referenceHost;
    if (!host) throw new Error('References need an open folder. Open one first.');
    const references = await referencesToAdd(host, clicked, chosen);
    if (references.length === 0) throw new Error('There is nothing to add. Open a file, or select some text.');
    await this.panel.reveal();
    this.panel.post({ type: 'addToDraft', text: `${references.join(' ')} ` });
  }

  private showAgentStart(): void {
    this.panel.post({ type: 'agentStart', isWaiting: agentStarts.isWaiting });
  }
}

/**
 * Our server, for an agent in our own panel. It takes the switches as they are when the session starts. It gets no
 * approvals, since those could not be revoked.
 */
const serverForAgent =
  (projects: Projects, cli: string): AgentOptions['servers'] =>
  (folder) => {
    if (projects.all.length === 0) return [];
    const args = [cli, 'mcp', '--cwd', folder, ...projects.choices.switchedOff.flatMap((file) => ['--without', file])];
    const env = ['ELECTRON_RUN_AS_NODE', IN_OUR_CHAT].map((name) => ({ name, value: '1' }));
    return [{ name: 'hermes-context', command: process.execPath, args, env }];
  };
