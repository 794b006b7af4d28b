/** What passes between the Project Context page and the extension. */

export interface SourceRow {
  path: string;
  /** Absent where there is nothing to open. */
  file?: string;
  /** How many includes lead to it. */
  depth: number;
  state: string;
  reason: string;
  tokens: number;
  /** Of the file at depth 0 that it belongs to. */
  group: 'sent' | 'unsent' | 'skill' | 'command';
  /** Not a personal file, a skill or a command. */
  isProjectRule?: boolean;
}

/** Whose context the page shows. */
export interface Viewpoint {
  /** Empty for our own chat. */
  assistant: string;
  /** A workspace folder's path. Empty for the one that the chat is in. */
  folder: string;
}

export interface ContextView extends Viewpoint {
  folders: { name: string; path: string }[];
  /** What the view rests on, and for which place. */
  basis: string;
  tokens: number;
  sources: SourceRow[];
  text: string;
}

interface AssistantChoice {
  id: string;
  name: string;
  /** What shows that the project uses it, if anything does. */
  sign?: string;
}

export type GridVerdict = 'always' | 'sometimes' | 'cut' | 'hidden' | 'copy' | 'unread';

export interface GridView {
  /** Every one that can be chosen. Those with a sign are the columns. */
  assistants: AssistantChoice[];
  rows: { path: string; file: string; cells: { verdict: GridVerdict; reason: string }[] }[];
  /** What the columns' assistants get when they start in the root. `details` explain a figure. */
  totals: { label: string; cells: { figure: number; details: string[]; isFault?: boolean }[] }[];
}

export interface ProblemRow {
  /** The same in every list that has this problem at this place. */
  id: string;
  severity: 'error' | 'warning' | 'hint';
  code: string;
  message: string;
  path?: string;
  file?: string;
  line?: number;
  /** Their titles. */
  fixes: string[];
  /** How many corrections `check --fix` would make for it. */
  certainEditCount: number;
}

export interface SessionRow {
  name: string;
  /** What a click opens: a file of the project, or a session by its id. */
  file?: string;
  session?: string;
  cells: string[];
  /** A sentence under the row. */
  detail?: string;
}

export interface SessionTable {
  /** Heads the names. */
  title: string;
  columns: { label: string; isFigure?: boolean }[];
  rows: SessionRow[];
  isWarning?: boolean;
}

/** What the assistants' own records tell, of one session or of all. The command line prints the same. */
export interface SessionsView {
  summary: string;
  /** Those that warn come first. */
  tables: SessionTable[];
  /** The parts of one session's fullest request. `tokens` is absent where the record does not tell. */
  window?: { title: string; parts: { label: string; figure: string; tokens?: number }[] };
  notes: string[];
}

/** A `status` stands in for the view while the records are read, or when they cannot be. */
export interface SessionsUpdate {
  type: 'sessions';
  view?: SessionsView;
  /** Set if the view is of one session. */
  id?: string;
  status?: string;
}

/** Each comes when it is ready, since the checks may take seconds. No `view` means that no folder is open. */
export type PageUpdate =
  | { type: 'view'; view?: ContextView }
  | { type: 'grid'; grid: GridView }
  | { type: 'problems'; problems: ProblemRow[] }
  | SessionsUpdate
  | { type: 'failure'; message: string };

export type PageIntent =
  | ({ type: 'show' } & Viewpoint)
  | { type: 'open'; file: string; line?: number }
  | { type: 'fix'; id: string; title: string }
  | { type: 'readSessions'; folder: string; days: number }
  /** Without an id, all of them. */
  | { type: 'showSession'; id?: string }
  | { type: 'copy' | 'openAsText' | 'create' | 'closeSessions' | 'fixCertain' | 'sync' };
