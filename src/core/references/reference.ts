import type { Codebase, RankedFile } from '../codebase/codebase';
import type { Problem } from '../problems';
import type { State } from '../state';
import type { Gate } from '../workspace/gate';

/** 1-based and inclusive. */
export interface LineRange {
  start: number;
  end: number;
}

export interface Reference {
  /** `path` is a bare `@PATH`, which is a reference only if that path exists. */
  kind: string;
  value: string;
  range?: LineRange;
  /** As written. */
  text: string;
  /** Where it starts in the message. */
  offset: number;
}

export interface WorkspaceFolder {
  name: string;
  /** Real. */
  path: string;
}

/** What resolving references needs from its host. */
export interface ReferenceHost {
  gate: Gate;
  /** The primary folder comes first. */
  folders: WorkspaceFolder[];
  codebase: Codebase;
  /** The model's window in tokens, when known. */
  window?: number;
  signal?: AbortSignal;
}

export interface Attachment {
  /** As written: the attachment's heading. */
  reference: string;
  kind: string;
  state: State;
  /** What goes inside the fence. Empty unless it is sent. */
  content: string;
  /** The fence's language. */
  language?: string;
  tokens: number;
  /** The real paths that it brings into play. */
  files: string[];
  /** `@codebase`'s results. */
  ranked?: RankedFile[];
  problems: Problem[];
}

export interface ExpandedMessage {
  /** The message as typed, then its attachments, then what failed. */
  text: string;
  tokens: number;
  attachments: Attachment[];
  problems: Problem[];
}
