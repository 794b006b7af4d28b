import { ExplainedError } from '../base/problems';
import type { DocsAnswer, DocsQuery, TextPage } from '../docs/search';
import type { Gate } from '../workspace/gate';

/** What a host may offer beyond files. A kind whose source is absent says so. */

/** Counted from 0, as editors do. */
export interface EditorPosition {
  line: number;
  character: number;
}

export interface EditorRange {
  start: EditorPosition;
  end: EditorPosition;
}

export interface Selection {
  /** The file, or the one that it is a cell or an old version of. Absent for an untitled document. */
  path?: string;
  /** The document's whole text, when it is not that of the file. */
  text?: string;
  /** In order, and none is empty. */
  spans: EditorRange[];
}

export interface Diagnostic {
  path: string;
  start: EditorPosition;
  severity: 'error' | 'warning';
  message: string;
  /** The tool and its code. */
  source: string;
}

export interface TerminalCommand {
  commandLine: string;
  directory?: string;
  /** Without escape sequences. */
  output: string;
  /** Whether the start of the output is gone. */
  isCut: boolean;
  isRunning: boolean;
  exitCode?: number;
}

export interface Editor {
  selection(): Selection | undefined;
  diagnostics(): Diagnostic[];
  lastCommand(): TerminalCommand | undefined;
}

export interface Chats {
  /** The most recent first. */
  titles(): Promise<string[]>;
  /** Undefined for a conversation that is gone. */
  titleOf(id: string): Promise<string | undefined>;
  /** Of the most recent conversation with exactly this title. */
  transcript(title: string): Promise<string | undefined>;
}

export interface Page {
  /** After redirects. */
  url: string;
  text: string;
  /** A fence's language. */
  language: string;
  /** Set for HTML. */
  links?: string[];
}

/** The server answered, but not with a page. */
export class PageError extends ExplainedError {
  constructor(
    reason: string,
    remedy: string,
    readonly status: number,
  ) {
    super(reason, remedy);
  }
}

export interface ReadOptions {
  /** For a page that will be searched. Its main content is not guessed at, and one with links alone has empty text. */
  keepsAll?: boolean;
  /** A site's Markdown form of a page has no menus, and so lacks the links to the other pages. */
  prefersHtml?: boolean;
  /** Runs before each request, and stops it by rejecting. */
  checkHop?: (url: URL) => Promise<void>;
  /** Told of each part that is downloaded, even if the page then fails. */
  onBytes?: (count: number) => void;
}

export const NO_TEXT = ['the page has no text until its scripts run', 'Paste the text instead'] as const;

export interface Web {
  /** Gives the origin to approve when a hop is local. Rejects with the cause and the remedy. */
  read(url: URL, signal?: AbortSignal, options?: ReadOptions): Promise<Page | { unapprovedOrigin: string }>;
}

export interface SearchHit {
  url: string;
  title: string;
  summary: string;
}

/** The provider that the user chose for `@web`. */
export interface SearchProvider {
  name: string;
  /** Best first. Rejects with the cause and the remedy. */
  find(words: string, signal?: AbortSignal): Promise<SearchHit[]>;
}

/** What is known of a site's stored copy. */
export interface SiteCopy {
  address: string;
  /** In milliseconds. */
  fetchedAt: number;
  pageCount: number;
  characters: number;
  /** Set when the address redirects to a place that is not below it. */
  movedTo?: string;
  /** Why pages are missing. Each is a sentence. */
  gaps: string[];
}

/** A name for an address, or for a folder's absolute path. */
export interface DocsName {
  name: string;
  target: string;
  /** The project's file that gives the name, as people see its path. Absent for the user's own. */
  givenBy?: string;
}

/** The user's names and copies, which all projects share. */
export interface DocsStore {
  names(): Promise<DocsName[]>;
  /** Without a target, the name is removed. */
  setName(name: string, target: string | undefined): Promise<void>;
  copies(): Promise<SiteCopy[]>;
  copyOf(address: string): Promise<SiteCopy | undefined>;
  /** Rejects when the copy is missing or damaged. */
  pagesOf(address: string): Promise<TextPage[]>;
  save(copy: SiteCopy, pages: TextPage[]): Promise<void>;
  remove(address: string): Promise<void>;
}

/** Runs `work` where the user can follow it. `cancelled` aborts if they cancel it. */
export type WithProgress = <T>(
  title: string,
  work: (report: (message: string) => void, cancelled?: AbortSignal) => Promise<T>,
) => Promise<T>;

export interface Docs {
  store: DocsStore;
  /** Those under `docs:` in the project's files, the nearest file's first. */
  projectNames(gate: Gate): Promise<DocsName[]>;
  search(query: DocsQuery, signal?: AbortSignal): Promise<DocsAnswer>;
  withProgress: WithProgress;
  /** The Python environment or interpreter that the editor uses for a file or a folder. */
  selectedPython?(path: string): string | undefined;
  /** Whether the user lets an address that a repository names be fetched. Absent where nobody can be asked. */
  agrees?(address: string, asker: string): Promise<boolean>;
}
