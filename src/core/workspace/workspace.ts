/** Every path in the core is absolute, with `/` and an upper-case drive letter, unless it says otherwise. */

export interface FileInfo {
  /** With every link resolved. */
  realPath: string;
  kind: 'file' | 'directory' | 'other';
  size: number;
  /** The later of the modification and status-change times, in milliseconds. */
  modified: number;
}

export interface DirectoryEntry {
  name: string;
  kind: 'file' | 'directory' | 'link' | 'other';
}

export type GitResult = { ok: true; output: string } | { ok: false; error: string; output: string; status?: number };

export interface GitOptions {
  input?: string;
  signal?: AbortSignal;
  /** `latin1` keeps each byte as one character, for output that is not all UTF-8. */
  encoding?: 'utf8' | 'latin1';
}

/** Runs git without a shell and with a time limit. Never rejects. */
export type Git = (directory: string, args: string[], options?: GitOptions) => Promise<GitResult>;

/** By real path, what stands in place of the disk's entry. Undefined stands for nothing. */
export type Overlay = Map<string, { text: string } | { link: string } | undefined>;

/** What the core needs from its host. Only the gate may use it to read a file that a model could see. */
export interface Workspace {
  readonly home: string;
  readonly hermesHome: string;
  readonly ignoresCase: boolean;
  /** Absent in Restricted Mode. */
  readonly git?: Git;
  /** Set where the files are planned ones or a commit's. Git lists the disk's. */
  readonly overlay?: Overlay;
  /** The commit whose history counts, if that is not HEAD. */
  readonly commit?: string;
  /** Set by `check --base`: a name that this commit defined was the project's own. */
  readonly mergeBase?: string;
  variable(name: string): string | undefined;
  /** Follows links. Undefined when nothing is there. */
  stat(path: string): Promise<FileInfo | undefined>;
  /** Rejects when the file cannot be read. */
  readBytes(path: string): Promise<Uint8Array>;
  /** Up to `length` bytes from `offset` on. Rejects when the file cannot be read. */
  readPart(path: string, offset: number, length: number): Promise<Uint8Array>;
  /** Empty when the directory cannot be read. */
  readDirectory(path: string): Promise<DirectoryEntry[]>;
  /** The editor's text for a real path, while it differs from the disk's. */
  unsavedText(realPath: string): string | undefined;
}

export interface WorkspaceFolder {
  name: string;
  /** Real. */
  path: string;
}
