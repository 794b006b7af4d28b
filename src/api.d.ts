export interface ExpandOptions {
  /** The path that the text came from. Includes are relative to it. It need not exist. */
  file: string;
  /** The project. By default, the git root above `file`, else its folder. */
  root?: string;
  /** Files and folders outside the project that may be read. */
  trust?: string[];
  /** Replaces the injection scanner. Any finding blocks that file. `finding` completes "The file contained …". */
  scan?: (text: string, path: string) => { finding: string; line: number }[];
  /** Replaces the size cap. It gets each included file's own text, before that file's includes are expanded. */
  truncate?: (text: string, path: string) => string;
}

export interface Problem {
  code: string;
  severity: 'error' | 'warning' | 'hint';
  message: string;
  /** Relative to the project root, with `/`. */
  path?: string;
  /** 1-based. */
  line?: number;
  /** The false text, for `rule.stale` and `theory.stale`. */
  subject?: string;
}

/** Replaces each `@path` line of `text` with that file. `text` itself is not scanned, redacted or cut. */
export function expandIncludes(text: string, options: ExpandOptions): Promise<{ text: string; problems: Problem[] }>;
