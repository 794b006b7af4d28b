/** The messages between the extension host and the panel. The host validates each `Intent`. */
import type { Severity } from './core/problems';
import type { State } from './core/state';

export interface Notice {
  severity: Severity;
  text: string;
  /** Set where approving an outside file is the remedy. */
  approval?: Approval;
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
  /** Set aside for the reply and the tool schemas. */
  reserved: number;
}

export interface ModelLabel {
  provider: string;
  model: string;
}

export interface ReplyBlock {
  type: 'text' | 'reasoning';
  text: string;
}

export interface TurnView {
  id: string;
  text: string;
  chips: Chip[];
  notices: Notice[];
  reply: ReplyBlock[];
  status: 'running' | 'done' | 'stopped' | 'failed';
  failure?: { message: string; offersModelChoice: boolean };
  /** Absent until the request has gone out. */
  sent?: { model: ModelLabel; tokens: number };
  usage?: { inputTokens?: number; outputTokens?: number };
}

/** What would go out if the draft were sent now. */
export interface DraftView {
  chips: Chip[];
  notices: Notice[];
  budget: Budget;
  rules: { files: number; tokens: number; notices: Notice[] };
}

export interface RequestPart {
  role: 'system' | 'user' | 'assistant';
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
}

export interface Suggestions {
  start: number;
  end: number;
  items: Suggestion[];
}

/** From the host to the panel. An `id` repeats that of the intent it answers. */
export type Update =
  | { type: 'conversation'; turns: TurnView[] }
  | { type: 'turn'; turn: TurnView }
  | { type: 'delta'; turnId: string; block: ReplyBlock }
  | { type: 'model'; model?: ModelLabel }
  | { type: 'draft'; draft: DraftView }
  | { type: 'accepted'; text: string }
  | { type: 'suggestions'; id: number; suggestions?: Suggestions }
  | { type: 'request'; request: RequestView }
  | { type: 'focus' };

/** From the panel to the host. */
export type Intent =
  | { type: 'ready'; draft: string }
  | { type: 'draft'; text: string }
  | { type: 'complete'; id: number; text: string; cursor: number }
  | { type: 'send'; text: string }
  | { type: 'preview'; text: string }
  | { type: 'stop' }
  | { type: 'retry'; turnId: string }
  | { type: 'showSent'; turnId: string }
  | { type: 'copy'; text: string }
  | { type: 'insert'; text: string }
  | { type: 'openLink'; url: string }
  | { type: 'openFile'; path: string; line?: number }
  | { type: 'approve'; approval: Approval }
  | { type: 'chooseModel' }
  | { type: 'showProjectContext' };
