import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import { asText } from '../../backends/json';
import type { ChatHost, ChatPanel, ChatProject } from '../../chat/host';
import type { Shell } from '../../core/turn/reviewer';
import { decodeText, normalizeLineEnds } from '../../core/workspace/decode';
import type { Workspace } from '../../core/workspace/workspace';
import { ConversationStore } from '../../node/conversationStore';
import { PastedFiles } from '../../node/pastedFiles';
import { PinStore } from '../../node/pinStore';
import { RememberedTexts } from '../../node/rememberedTexts';
import { runInShell } from '../../node/runInShell';
import type { Codebases } from '../codebase/codebases';
import type { Diffs } from '../edits/diffs';
import { editorChecker } from '../edits/editorChecker';
import { editorWriter } from '../edits/editorWriter';
import { logFailure } from '../log';
import type { Models } from '../models/models';
import { referenceHost } from '../references/host';
import type { Terminals } from '../references/terminals';
import { settings } from '../settings';
import { skillPath } from '../skillPath';
import { pathOfDocument } from '../workspace/buffers';
import type { Choices } from '../workspace/choices';
import type { Focus } from '../workspace/focus';
import type { Project } from '../workspace/project';
import type { Projects } from '../workspace/projects';
import { runOwnCommand } from './editorActions';
import { addToHermesFile } from './hermesFile';
import { storageFolderOf } from './storageFolder';

/** These exist from activation on. */
export interface EditorServices {
  extension: vscode.ExtensionContext;
  projects: Projects;
  codebases: Codebases;
  terminals: Terminals;
  diffs: Diffs;
  focus: Focus;
}

/** VS Code as the chat's host. */
export function editorHost(services: EditorServices, panel: ChatPanel, models: Models): ChatHost {
  const { extension, projects, diffs, focus } = services;
  const storage = storageFolderOf(extension);
  const remembered = new RememberedTexts(storage);
  return {
    get workspace() {
      return projects.workspace;
    },
    get activeFile() {
      return projects.activeFile;
    },
    project(folder) {
      const project = projects.at(folder);
      return project && chatProject(services, project);
    },
    backend: (preferred) => models.backend(preferred),
    get theoryMode() {
      return asText(settings().get('theory'));
    },

    conversations: new ConversationStore(path.join(storage, 'conversations')),
    pins: new PinStore(storage),
    pasted: new PastedFiles(path.join(storage, 'pasted')),
    // The first release kept these in the editor's state.
    recall: (key) => remembered.get(key) ?? asText(extension.workspaceState.get(key)),
    remember: (key, value) => remembered.set(key, value),

    panel,
    setFocus: (next) => focus.set(next),
    confirm: async (question, detail, action) => (await choose(question, detail, action)) === action,
    choose,
    inform: async (message, ...actions) => vscode.window.showInformationMessage(message, ...actions),
    warn: (message) => void vscode.window.showWarningMessage(`Hermes: ${message}`),
    logFailure,
    runCommand: async (name) => void (await runOwnCommand(name)),

    writer: editorWriter(projects),
    checker: editorChecker(projects),
    shell: editorShell(projects.choices, extension.asAbsolutePath('dist/agentKeeper.js')),
    showDiff: (edit, caption) => diffs.show(edit, caption),
    compareWithFile: (file, other, caption) => diffs.compare(projects.uriOf(file), other, caption),
    watchSaves,
    closeDiff: (edit) => diffs.close(edit),
    saveExport,
    async builtInSkill(name) {
      const file = skillPath(extension.extensionUri, name);
      return { file, text: await fs.readFile(file, 'utf8') };
    },
  };
}

const choose: ChatHost['choose'] = async (question, detail, ...actions) =>
  vscode.window.showWarningMessage(question, { modal: true, detail }, ...actions);

function chatProject({ extension, projects, codebases, terminals }: EditorServices, project: Project): ChatProject {
  return {
    path: project.path,
    root: project.root,
    referenceHost: (approvedOrigins) =>
      referenceHost(projects, codebases, project, { terminals, approvedOrigins, secrets: extension.secrets }),
    contextRequest: (filesInPlay) => projects.contextRequest(project, filesInPlay),
    addContextEntries: (entries, readOnly) => addToHermesFile(projects, project, entries, readOnly),
    askWhetherToTrack: (name) => askWhetherToTrack(projects.workspace, project.root, name),
  };
}

async function saveExport(name: string, markdown: string): Promise<void> {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(os.homedir());
  const target = await vscode.window.showSaveDialog({
    title: 'Export Chat',
    defaultUri: vscode.Uri.joinPath(folder, name),
    filters: { Markdown: ['md'] },
  });
  if (!target) return;
  await vscode.workspace.fs.writeFile(target, Buffer.from(markdown));
  await vscode.window.showTextDocument(target);
}

/** Allowed commands are among the user's choices, where no repository can write. */
function editorShell(choices: Choices, keeper: string): Shell {
  return {
    isAllowed: ({ line, folder }) =>
      choices.current.commands.some((each) => each.line === line && each.folder === folder),
    allow: ({ line, folder }) => choices.update({ commands: [...choices.current.commands, { line, folder }] }),
    run: (command, onOutput, signal) => runInShell(keeper, command, onOutput, signal),
  };
}

/** Tells of each save in the editor, with the text on disk before and after it. Returns what stops that. */
function watchSaves(listener: (file: string, before: string, after: string) => unknown): () => void {
  const onDisk = new WeakMap<vscode.TextDocument, string | undefined>();
  const read = async (document: vscode.TextDocument) => {
    const decoded = await fs.readFile(document.uri.fsPath).then(decodeText, () => undefined);
    onDisk.set(document, decoded?.text);
  };
  const subscriptions = vscode.Disposable.from(
    vscode.workspace.onWillSaveTextDocument((event) => event.waitUntil(read(event.document))),
    vscode.workspace.onDidSaveTextDocument((document) =>
      listener(pathOfDocument(document), onDisk.get(document) ?? '', normalizeLineEnds(document.getText())),
    ),
  );
  return () => void subscriptions.dispose();
}

/** Asked once, when the file is first created. Keeping it private changes no file that the team sees. */
async function askWhetherToTrack({ git }: Workspace, root: string, name: string): Promise<void> {
  const excludes = await git?.(root, ['rev-parse', '--git-path', 'info/exclude']);
  if (!git || !excludes?.ok) return;
  const [track, keep] = ['Track it', 'Keep it to myself'];
  const answer = await vscode.window.showInformationMessage(
    `Should git track ${name}, so that your team shares it?`,
    track,
    keep,
  );
  if (answer === track) {
    const added = await git(root, ['add', '--intent-to-add', '--', name]);
    if (!added.ok)
      void vscode.window.showWarningMessage(
        `Hermes: git did not take ${name}. Check that .gitignore does not match it.`,
      );
  } else if (answer === keep) {
    const file = path.resolve(root, excludes.output.trim());
    await fs.mkdir(path.dirname(file), { recursive: true });
    await fs.appendFile(file, `\n/${name}\n`);
  }
}
