import type { Place, Problem } from '../base/problems';
import type { State } from '../base/state';
import type { Codebase, RankedFile } from '../codebase/codebase';
import type { Gate } from '../workspace/gate';
import type { WorkspaceFolder } from '../workspace/workspace';
import type { Chats, Docs, Editor, SearchProvider, Web } from './hostSources';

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
  /** Set when a `context:` entry asks for it, and not the user. */
  origin?: Place;
  /** The value is a pinned conversation's id, since another conversation may take its title. */
  isId?: boolean;
}

/** What resolving references needs from its host. */
export interface ReferenceHost {
  gate: Gate;
  /** The primary folder comes first. */
  folders: WorkspaceFolder[];
  codebase: Codebase;
  /** The model's window in tokens, when known. */
  window?: number;
  /** Absolute paths that `@codebase` favours, besides the files that the message mentions. */
  filesInPlay?: string[];
  /** The real paths of the folders that the message mentions, to which `@codebase` keeps. */
  foldersInPlay?: string[];
  signal?: AbortSignal;
  /** The user is still typing, so nothing is fetched. */
  isDraft?: boolean;
  takesImages?: boolean;
  web?: Web;
  docs?: Docs;
  searchProvider?: SearchProvider;
  editor?: Editor;
  chats?: Chats;
  /** Holds copies of the files that the user pasted or dropped. */
  pastedFolder?: string;
}

interface AttachedImage {
  mediaType: string;
  base64: string;
}

export interface Attachment {
  /** As written: the attachment's heading. */
  reference: string;
  kind: string;
  /** The same for every spelling of one thing. */
  key: string;
  state: State;
  /** What goes inside the fence. Empty unless it is sent. */
  content: string;
  /** The fence's language. */
  language?: string;
  /** The file's line that `content` starts with. */
  firstLine?: number;
  /** A cut takes its middle, since its end matters most. */
  keepsEnd?: boolean;
  /** Goes beside the text, in which `content` names it. */
  image?: AttachedImage;
  /** For its chip: why it is not attached yet, when nothing is wrong. */
  note?: string;
  /** For its chip: a package's version, or a copy's age. */
  detail?: string;
  /** With its heading, fence and image. */
  tokens: number;
  /** The real paths that it brings into play. */
  files: string[];
  /** The real path of the folder that it lists. */
  folder?: string;
  /** The real paths whose text or names it holds, where those are not its `files`. */
  drawnFrom?: string[];
  /** `@codebase`'s results. */
  ranked?: RankedFile[];
  problems: Problem[];
}

/** A resolver's part of an attachment. It sets `reference`, `kind` or `key` only where it knows better than the text. */
export type Resolved = Pick<Attachment, 'state'> & Partial<Omit<Attachment, 'tokens'>>;

/** Undefined when the reference turns out to be plain text. `question` is the message without its references. */
export type Resolver = (reference: Reference, host: ReferenceHost, question: string) => Promise<Resolved | undefined>;

export const filesBehind = ({ files, drawnFrom = files }: Attachment): string[] => drawnFrom;

export const isPath = ({ kind }: Pick<Reference, 'kind'>): boolean => ['file', 'folder', 'path'].includes(kind);
