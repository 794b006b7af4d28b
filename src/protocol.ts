/** The messages between the extension host and the panel. The host validates each `Intent`. */
import type { Severity } from './core/base/problems';
import type { State } from './core/base/state';

export interface Notice {
  severity: Severity;
  text: string;
  /** Set where approving an outside file is the remedy. */
  approval?: Approval;
  /** Set where letting `@url` fetch from this local origin is the remedy. */
  origin?: string;
  /** Set where history was left out, which `compact` remedies. */
  offersCompact?: boolean;
  /** It says why the reply ended, and so stands after it. */
  endsReply?: boolean;
  /** Set where it tells of hidden secrets, so that those of one file can be told in one line. */
  secrets?: { path: string; lines: number[] };
}

export interface Approval {
  realPath: string;
  /** What asks for the file. */
  asker: string;
}

export interface Chip {
  /** The reference as written. */
  label: string;
  kind: string;
  state: State;
  tokens: number;
  /** Attached by `context:` rather than by the message. */
  fromProject: boolean;
  /** The real path to open, where it stands for one file. */
  file?: string;
  /** Set on the user's own pins. `label` names the pin in `unpin`. */
  pin?: { readOnly: boolean };
  /** Not read until the message is sent, as a web page is, so its tokens are unknown. */
  isDeferred?: boolean;
  /** A package's version, the age of a site's copy, or who searches. */
  detail?: string;
  /** The files that `@codebase` ranked, best first. Each opens with `openFile`. */
  results?: FileResult[];
}

export interface FileResult {
  /** Relative to the project root. */
  path: string;
  line?: number;
}

/** In estimated tokens. */
export interface Budget {
  window: number;
  windowIsKnown: boolean;
  /** With the standing instruction. */
  rules: number;
  attachments: number;
  /** With the text of the new message. */
  history: number;
  /** Their schemas. */
  tools: number;
  /** Set aside for the reply. */
  reserved: number;
}

export interface ModelLabel {
  provider: string;
  model: string;
}

export interface TextBlock {
  type: 'text' | 'reasoning';
  text: string;
}

export type ChangeKind = 'created' | 'edited' | 'renamed' | 'deleted';

export interface DiffView {
  path: string;
  /** Set on the changes of our own tools. */
  kind?: ChangeKind;
  /** The path before a rename. */
  from?: string;
  /** Each starts with `+`, `-`, a space, or `@` for a remark such as the line number. */
  lines: string[];
  /** The same lines for an export, where the file holds secrets. Only the whole file shows what is part of one. */
  redacted?: string[];
  added: number;
  removed: number;
}

/** What a turn did to one file. */
export interface ChangedFile extends Omit<DiffView, 'lines' | 'redacted'> {
  state: 'stands' | 'partlyUndone' | 'undone';
  /** That state is only in the editor so far. */
  isUnsaved: boolean;
  /** Why Undo left it alone. */
  fault?: string;
}

/** A line for the shell. */
export interface Command {
  line: string;
  /** Its real path. */
  folder: string;
  /** The time limit. */
  seconds: number;
}

/** A call of one of our tools, or of an agent's. */
export interface CallBlock {
  type: 'call';
  id: string;
  title: string;
  /** As in the Agent Client Protocol: `read`, `edit`, `search`, `execute` and so on. */
  kind: string;
  /** `ended`: the turn is over, and how the call went is not known. */
  status: 'pending' | 'running' | 'done' | 'failed' | 'ended';
  input?: string;
  output: string;
  diffs: DiffView[];
  locations: FileResult[];
}

export interface PlanBlock {
  type: 'plan';
  id: string;
  entries: { text: string; status: 'pending' | 'running' | 'done' }[];
}

/** A question for the user: an edit or a theory to accept, a command to run, or an agent's request for permission. */
export interface PromptBlock {
  type: 'prompt';
  id: string;
  title: string;
  detail?: string;
  diffs: DiffView[];
  options: { id: string; name: string; isPrimary?: boolean }[];
  /** `showDiff` opens each diff in the editor, and an answer may decline some. */
  opensDiff?: boolean;
  /** The option that a typed correction chooses. */
  correctsWith?: string;
  command?: Command;
  /** What the command has printed so far. */
  output?: string;
  /** In words. Absent while it waits. */
  outcome?: string;
}

export interface Answer {
  optionId: string;
  /** The indexes of the diffs that are not wanted. */
  declined?: number[];
  /** A correction. */
  text?: string;
}

export type Activity = CallBlock | PlanBlock | PromptBlock;

export type ReplyBlock = TextBlock | Activity;

/** Something that an agent lets the user choose for a session. */
export interface AgentChoice {
  kind: 'mode' | 'model';
  options: { id: string; name: string; description?: string }[];
  current: string;
}

export interface AgentView {
  caveat: string;
  /** The rule files that it is expected to read by itself. */
  expected: string[];
  choices: AgentChoice[];
}

export interface TurnView {
  id: string;
  text: string;
  chips: Chip[];
  notices: Notice[];
  reply: ReplyBlock[];
  status: 'running' | 'done' | 'stopped' | 'failed';
  failure?: { message: string; offersModelChoice: boolean };
  /** Absent if it changed no file. */
  changed?: ChangedFile[];
  /** It ended early, and the model can go on from there. */
  canContinue?: boolean;
  /** Absent until a request has gone out. `tokens` are those of all its `requests`. */
  sent?: { model: ModelLabel; tokens: number; requests: number };
  usage?: { inputTokens?: number; outputTokens?: number };
  /** Set on a `/compact` turn, whose reply is the summary: how many earlier turns it stands for. */
  summarizes?: number;
  /** Set on a rewrite of THEORY.MD. Its `text` is empty when the user did not ask for it. */
  theory?: { occasion: string; isByAgent: boolean };
  /** Set once it was retried or edited. Each version keeps the turns that followed it. `current` is 1-based. */
  versions?: { current: number; count: number };
  /** What its editor held when it was last on show. */
  unsentEdit?: string;
}

/** A row of the history list. */
export interface ConversationRow {
  id: string;
  title: string;
  /** In milliseconds since 1970. */
  updatedAt: number;
  turns: number;
  /** The start of its last message, or of its only reply. It tells chats of one title apart. */
  latest: string;
  current: boolean;
}

/** A reference that an empty chat offers. */
export interface Starter {
  /** A codicon's name. */
  icon: string;
  /** To show, and to insert in the composer. */
  reference: string;
  /** Why it is offered: "Manifest", "3 errors". */
  reason: string;
}

/** What a slash command has to say. It is no part of the conversation, and the next one replaces it. */
export interface CommandOutput {
  /** With its slash. */
  command: string;
  markdown: string;
  isError: boolean;
}

/** What would go out if the draft were sent now. */
export interface DraftView {
  /** The project's `context:`, then the pins, then the message's own. */
  chips: Chip[];
  notices: Notice[];
  budget: Budget;
  rules: { files: number; tokens: number; notices: Notice[] };
  agent?: AgentView;
}

export interface RequestPart {
  role: 'tools' | 'system' | 'user' | 'assistant';
  label: string;
  text: string;
  tokens: number;
}

export interface RequestView {
  title: 'Preview' | 'What was sent';
  model?: ModelLabel;
  parts: RequestPart[];
  tokens: number;
  reportedTokens?: number;
  notices: Notice[];
  /** `@codebase`'s files, so that a preview with no model still answers "where is it?". */
  results?: FileResult[];
  /** The request as one text, to paste into another chat. */
  asText: string;
  asJson: string;
}

export interface Suggestion {
  /** A codicon's name. */
  icon: string;
  label: string;
  detail: string;
  /** Offsets of the matched letters in `label` and in `detail`. */
  matches: number[];
  detailMatches: number[];
  /** Replaces the range that its list names. */
  insert: string;
  /** More is to be typed after it, as after `@file:`. Otherwise `insert` ends with a space. */
  keepOpen: boolean;
  /** Set on slash commands: the heading that it is listed under. */
  group?: string;
  /** What was typed may be a mere word, such as `@sam`, so Enter takes this only once it is selected. */
  isGuess?: boolean;
}

export interface Suggestions {
  start: number;
  end: number;
  items: Suggestion[];
}

/** It has left the box, and waits for the end of a reply. */
export interface QueuedMessage {
  id: string;
  text: string;
  /** It waits only for the host to deal with it, and cannot be taken back. */
  isArriving?: boolean;
}

export interface PastedFile {
  name: string;
  /** Absent when it is too large, or could not be read. */
  base64?: string;
}

/** From the host to the panel. An `id` repeats that of the intent it answers. */
export type Update =
  /** Replaces every turn: on opening a conversation, and after a retry, an edit or a change of version. */
  | { type: 'conversation'; id: string; title: string; turns: TurnView[] }
  | { type: 'turn'; turn: TurnView }
  | { type: 'delta'; turnId: string; block: TextBlock }
  /** `failure` is why it cannot answer now. */
  | { type: 'model'; model?: ModelLabel; failure?: string }
  | { type: 'agentStart'; isWaiting: boolean }
  | { type: 'draft'; draft: DraftView }
  /** The turn's editor can close: its text was sent, or was a command that ran. */
  | { type: 'editEnded'; turnId: string }
  | { type: 'suggestions'; id: number; suggestions?: Suggestions }
  | { type: 'request'; request: RequestView }
  /** Newest first. With `open`, show the list; without, only refresh it. `notices` tell of unreadable files. */
  | { type: 'history'; rows: ConversationRow[]; notices: Notice[]; open: boolean }
  | { type: 'starters'; starters: Starter[] }
  /** Without `output`, clears it. */
  | { type: 'output'; output?: CommandOutput }
  /** Shown until the next one: why conversations or pins cannot be saved or read. Empty when all is well. */
  | { type: 'storage'; notices: Notice[] }
  /** Adds words to the composer, at the cursor. */
  | { type: 'addToDraft'; text: string }
  | { type: 'queue'; messages: QueuedMessage[] }
  /** Goes before what the composer holds: the draft from before a reload, or messages that did not go. */
  | { type: 'restoreDraft'; text: string }
  | { type: 'focus' };

/** From the panel to the host. */
export type Intent =
  | { type: 'ready' }
  /** With `isPicking` it is only remembered, since a half-typed path would be reported as missing. */
  | { type: 'draft'; text: string; isPicking?: boolean }
  | { type: 'paste'; files: PastedFile[] }
  /** Files that were dragged from the editor's own views. */
  | { type: 'dropUris'; uris: string[] }
  | { type: 'complete'; id: number; text: string; cursor: number }
  /** A message or a slash command. It has left the composer, and comes back by `restoreDraft` if it is refused. */
  | { type: 'send'; text: string }
  | { type: 'unqueue'; messageId: string }
  | { type: 'preview'; text: string }
  | { type: 'stop' }
  /** `retry` and `edit` work on any turn while none is running. What they replace stays as a version. */
  | { type: 'retry'; turnId: string }
  | { type: 'edit'; turnId: string; text: string }
  /** What a turn's editor holds. Without `text`, it was cancelled. */
  | { type: 'editDraft'; turnId: string; text?: string }
  | { type: 'showVersion'; turnId: string; version: number }
  | { type: 'compact' }
  | ({ type: 'answer'; turnId: string; promptId: string } & Answer)
  | { type: 'showDiff'; turnId: string; promptId: string; index?: number }
  | { type: 'undo'; turnId: string }
  | { type: 'continue' }
  | { type: 'chooseForAgent'; kind: AgentChoice['kind']; optionId: string }
  | { type: 'showHistory' }
  | { type: 'openConversation'; conversationId: string }
  | { type: 'renameConversation'; conversationId: string; title: string }
  /** The host asks before it deletes. */
  | { type: 'deleteConversation'; conversationId: string }
  | { type: 'exportConversation'; conversationId: string }
  | { type: 'unpin'; label: string }
  | { type: 'sharePins' }
  | { type: 'showSent'; turnId: string }
  | { type: 'copy'; text: string }
  | { type: 'insert'; text: string }
  | { type: 'openLink'; url: string }
  | { type: 'openFile'; path: string; line?: number }
  | { type: 'approve'; approval: Approval }
  | { type: 'approveUrl'; origin: string }
  | { type: 'chooseModel' }
  | { type: 'showProjectContext' };
