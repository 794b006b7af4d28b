import * as vscode from 'vscode';
import type { ContextRequest } from '../../core/context/projectContext';
import { Gate } from '../../core/workspace/gate';
import { childOf, isInside, relativeInside, toCorePath } from '../../core/workspace/paths';
import type { Workspace } from '../../core/workspace/workspace';
import { resolveWrittenPath } from '../../core/workspace/writtenPath';
import { createDiskWorkspace, realPathOf } from '../../node/diskWorkspace';
import { logFailure } from '../log';
import { settings } from '../settings';
import { moveOf, pathOfDocument, unsavedText } from './buffers';
import type { Choices } from './choices';
import { openProject, uriIn, type Project } from './project';

export interface FileEvent {
  /** A file, or a folder with all that is below it. */
  path: string;
  /** `edited` is unsaved text. */
  kind: 'created' | 'changed' | 'deleted' | 'edited';
}

const MAX_VISITED = 20;

/** The open folders, the gate to each, and news of what changes in them. */
export class Projects implements vscode.Disposable {
  all: Project[] = [];
  /** The disk, with unsaved text laid over it. */
  workspace = editorWorkspace();
  /** The real path of the file in the active editor, or of the last one while it stays open. */
  activeFile: string | undefined;
  /** The files that were active, the latest first. */
  visited: string[] = [];

  private readonly changed = new vscode.EventEmitter<void>();
  private readonly fileChanged = new vscode.EventEmitter<FileEvent>();
  private readonly activeFileChanged = new vscode.EventEmitter<void>();
  /** Folders, trust, settings or the user's choices changed. */
  readonly onDidChange = this.changed.event;
  readonly onDidChangeFile = this.fileChanged.event;
  readonly onDidChangeActiveFile = this.activeFileChanged.event;
  private readonly subscriptions: vscode.Disposable[];

  constructor(
    readonly choices: Choices,
    private readonly theoristSkill: string,
  ) {
    const reopen = () => this.open().catch(logFailure('Opening the folders'));
    const edited = (document: vscode.TextDocument) =>
      document.uri.scheme === 'file' && this.fileChanged.fire({ path: pathOfDocument(document), kind: 'edited' });
    this.subscriptions = [
      this.watch('**'),
      vscode.workspace.onDidChangeTextDocument(({ document }) => edited(document)),
      vscode.workspace.onDidCloseTextDocument(edited),
      // The watcher's news of a save comes later than the next read.
      vscode.workspace.onDidSaveTextDocument((document) => this.report(pathOfDocument(document), 'changed')),
      vscode.workspace.onDidRenameFiles(({ files }) =>
        choices.follow(files.map(moveOf)).catch(logFailure('Moving switches and approvals')),
      ),
      vscode.workspace.onDidChangeWorkspaceFolders(reopen),
      vscode.workspace.onDidGrantWorkspaceTrust(reopen),
      vscode.workspace.onDidChangeConfiguration(
        (event) => event.affectsConfiguration('hermesContext') && this.changed.fire(),
      ),
      vscode.window.onDidChangeActiveTextEditor(() => this.followActiveEditor()),
      vscode.window.tabGroups.onDidChangeTabs(() => this.followActiveEditor()),
      choices.onDidChange(() => this.changed.fire()),
    ];
    this.followActiveEditor();
  }

  async open(): Promise<void> {
    this.workspace = editorWorkspace();
    const folders = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
    this.all = await Promise.all(folders.map(openProject));
    this.changed.fire();
  }

  /** The project that holds `path`: the nearest folder, else a folder whose root holds it. */
  holding(path: string): Project | undefined {
    const holds = (directory: string) => isInside(directory, path, this.workspace.ignoresCase);
    const nearest = this.all.filter((project) => holds(project.path)).sort((a, b) => b.path.length - a.path.length);
    return nearest[0] ?? this.all.find((project) => holds(project.root));
  }

  /** The active file's project, else the first. Undefined with no folder open. */
  get active(): Project | undefined {
    return (this.activeFile ? this.holding(this.activeFile) : undefined) ?? this.all[0];
  }

  /** The open folder with this path, else the active one. */
  at(folder?: string): Project | undefined {
    return this.all.find(({ path }) => path === folder) ?? this.active;
  }

  /** The real paths of the folders that the user's settings approve in every workspace. */
  get trustedRoots(): string[] {
    const { workspace } = this;
    return settings()
      .get<string[]>('trustedRoots', [])
      .filter((written) => typeof written === 'string' && /^([~$%/\\]|[a-z]:)/i.test(written))
      .flatMap((written) => resolveWrittenPath(workspace, workspace.home, written) ?? [])
      .map(realPathOf);
  }

  /** A new gate, which by default reads the disk afresh. */
  gate(project: Project, workspace: Workspace = this.workspace): Gate {
    return new Gate(workspace, {
      root: project.root,
      otherRoots: [...new Set(this.all.map(({ root }) => root))].filter((root) => root !== project.root),
      approved: [...this.choices.current.approved, ...this.trustedRoots],
      restricted: !vscode.workspace.isTrusted,
    });
  }

  /** The same, for whatever goes to a model: it also refuses the files that are switched off. */
  modelGate(project: Project): Gate {
    return this.gate(project).with({ switchedOff: this.choices.switchedOff });
  }

  /** What the loader needs, with the user's choices and settings. */
  contextRequest(project: Project, filesInPlay: string[], window?: number): ContextRequest {
    const { switches, loadAnyway } = this.choices.current;
    const configured = settings(project.uri);
    const theory = configured.get<string>('theory') !== 'off';
    return {
      folder: project.path,
      filesInPlay,
      window,
      switches,
      loadAnyway,
      expandIncludes: configured.get('expandIncludes', true),
      maxFileCharacters: Number(configured.get('maxFileCharacters')) || 0,
      theory,
      ownSkills: theory ? [this.theoristSkill] : [],
    };
  }

  uriOf(path: string): vscode.Uri {
    return uriIn(this.all, path);
  }

  /** Tells listeners of a change before the watcher does. */
  report(path: string, kind: FileEvent['kind']): void {
    this.fileChanged.fire({ path, kind });
  }

  /** Reports what matches `pattern` through `onDidChangeFile`. */
  watch(pattern: vscode.GlobPattern): vscode.Disposable {
    const watcher = vscode.workspace.createFileSystemWatcher(pattern);
    const reporter = (kind: FileEvent['kind']) => (uri: vscode.Uri) => this.report(this.watchedPath(uri), kind);
    watcher.onDidCreate(reporter('created'));
    watcher.onDidChange(reporter('changed'));
    watcher.onDidDelete(reporter('deleted'));
    return watcher;
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  // A branch switch brings thousands of events, so this asks the disk nothing.
  private watchedPath(uri: vscode.Uri): string {
    const path = toCorePath(uri.fsPath);
    for (const project of this.all) {
      const inside = relativeInside(toCorePath(project.uri.fsPath), path, this.workspace.ignoresCase);
      if (inside) return childOf(project.path, inside);
    }
    return path;
  }

  private followActiveEditor(): void {
    const document = vscode.window.activeTextEditor?.document;
    const before = this.activeFile;
    if (document?.uri.scheme === 'file') this.activeFile = pathOfDocument(document);
    else if (before && !isOpenInTab(this.uriOf(before))) this.activeFile = undefined;
    if (this.activeFile === before) return;
    if (this.activeFile) this.visited = [...new Set([this.activeFile, ...this.visited])].slice(0, MAX_VISITED);
    this.activeFileChanged.fire();
  }
}

const editorWorkspace = () => createDiskWorkspace({ restricted: !vscode.workspace.isTrusted, unsavedText });

export function isOpenInTab(uri: vscode.Uri): boolean {
  return vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .some(({ input }) => input instanceof vscode.TabInputText && input.uri.fsPath === uri.fsPath);
}
