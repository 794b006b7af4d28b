import type { ContextRequest } from '../core/context/projectContext';
import type { Conversation, Turn } from '../core/conversation/conversation';
import type { Backend } from '../core/model/backend';
import type { ReferenceHost } from '../core/references/reference';
import type { Pin } from '../core/request/pins';
import type { FileWriter } from '../core/tools/fileChange';
import type { FileChange } from '../core/workspace/changes';
import type { Checker, Shell } from '../core/turn/reviewer';
import type { Workspace } from '../core/workspace/workspace';
import type { ConversationRow, Notice, Update } from '../protocol';

/** All that the chat needs from an editor. */
export interface ChatHost {
  /** The disk, with unsaved text laid over it. */
  readonly workspace: Workspace;
  /** The real path of the file in the active editor. */
  readonly activeFile: string | undefined;
  /** The open folder with this path, else the active one. Undefined with no folder open. */
  project(folder?: string): ChatProject | undefined;
  /** Undefined when there is no model. A project's `preferred` model counts only if the user's provider has it. */
  backend(preferred?: string): Promise<Backend | undefined>;
  readonly theoryMode: string;

  readonly conversations: ConversationStorage;
  readonly pins: PinStorage;
  readonly pasted: PastedStorage;
  /** Texts that last through a reload of the window. Empty until set. */
  recall(key: RememberedKey): string;
  remember(key: RememberedKey, value: string): void;

  readonly panel: ChatPanel;
  /** Lets the context views show what the next request will load. */
  setFocus(focus: ConversationFocus): void;
  /** A modal question. True when the user chose `action`. */
  confirm(question: string, detail: string, action: string): Promise<boolean>;
  /** The same with several answers. Undefined when the user cancels. */
  choose(question: string, detail: string, ...actions: string[]): Promise<string | undefined>;
  /** A notification. It settles only when the user answers or dismisses it. */
  inform(message: string, ...actions: string[]): Promise<string | undefined>;
  warn(message: string): void;
  logFailure(doing: string): (error: unknown) => void;
  runCommand(name: 'showProjectContext' | 'reloadProjectContext' | 'createHermesFile'): Promise<void>;

  readonly writer: FileWriter;
  readonly checker: Checker;
  readonly shell: Shell;
  showDiff(change: FileChange, caption?: string): Promise<void>;
  /** Opens the file itself, for editing, beside another version of it. */
  compareWithFile(file: string, other: string, caption: string): Promise<void>;
  /** Tells of each save in the editor, with the text on disk before and after it. Returns what stops that. */
  watchSaves(listener: (file: string, before: string, after: string) => unknown): () => void;
  closeDiff(change: FileChange): Promise<void>;
  /** Lets the user save a Markdown text, and suggests `name` for its file. */
  saveExport(name: string, markdown: string): Promise<void>;
  builtInSkill(name: 'theorist' | 'audit-rules'): Promise<{ file: string; text: string }>;
}

type RememberedKey = 'draft' | 'conversation' | 'edits';

/** One workspace folder. */
export interface ChatProject {
  /** Real paths: the folder's, and that of the project root at or above it. */
  path: string;
  root: string;
  /** For one job, since its gate remembers the ignore files that it read. */
  referenceHost(approvedOrigins?: readonly string[]): ReferenceHost;
  /** What the loader needs, with the user's choices and settings. */
  contextRequest(filesInPlay: string[]): ContextRequest;
  /** Adds to `context:` and `readOnly:` in the folder's Hermes file, which is created if need be. */
  addContextEntries(
    entries: string[],
    readOnly: string[],
  ): Promise<{ name: string; isSaved: boolean; caution?: string }>;
  askWhetherToTrack(name: string): Promise<void>;
}

export interface ChatPanel {
  readonly isVisible: boolean;
  post(update: Update): void;
  showTitle(title: string | undefined): void;
}

export interface ConversationFocus {
  /** The conversation's primary folder, once it has one. */
  folder?: string;
  /** Absolute paths, besides the active editor's. */
  filesInPlay: string[];
  /** The model's window in tokens, when known. */
  window?: number;
  /** The rule files that an agent is expected to read by itself, as paths for people. */
  readByAgent?: string[];
}

export interface ConversationListing {
  rows: Omit<ConversationRow, 'current'>[];
  notices: Notice[];
}

export interface ConversationStorage {
  /** Marks it for the next `flush`. Name the `running` turn if no other changed, and the save takes no longer for them. */
  changed(conversation: Conversation, running?: Turn): void;
  /** Never rejects. A conversation that someone else changed gets a new id, and is among `copies`. */
  flush(): Promise<{ failure?: string; copies: Conversation[] }>;
  /** Undefined when it is gone, or was damaged. */
  open(id: string): Promise<Conversation | undefined>;
  /** Newest first. Never rejects. `onProgress` gets the list so far while files have to be read whole. */
  list(onProgress?: (soFar: ConversationListing, unread: number) => void): Promise<ConversationListing>;
  delete(conversation: Conversation): Promise<void>;
}

/** Copies of the files that were pasted or dropped into the message box. */
interface PastedStorage {
  readonly folder: string;
  /** Returns the copy's path within the folder. */
  save(name: string, base64: string): Promise<string>;
  remove(saved: string): Promise<void>;
}

/** By the folder's real path. */
interface PinStorage {
  /** Those that have pins. */
  folders(): Promise<string[]>;
  /** Never rejects. */
  read(folder: string): Promise<{ pins: Pin[]; notices: Notice[] }>;
  change(folder: string, change: (pins: Pin[]) => Pin[]): Promise<void>;
}
