import type { Problem } from '../base/problems';
import type { FoundLines, LineSearch } from './lineSearch';
import type { LookupResult, LookupRequest } from './lookup/found';

export interface MapRequest {
  /** Empty ranks files by how central they are. */
  question: string;
  /** The map never takes more. */
  tokens: number;
  /**
   * The budget that the asker chose, where `tokens` is a part of it or was not chosen. A short question gets weak matches
   * only as far as this exceeds the default.
   */
  askedTokens?: number;
  /** The asker has tools to read more, so a short question gets fewer excerpts and more names. */
  canReadOn?: boolean;
  /** Absolute paths. */
  filesInPlay?: string[];
  /** Absolute paths. When there are any, only the files in them are searched. */
  folders?: string[];
}

/** So many of the ranked files are offered to be opened. */
export const FILES_WITH_LINE = 15;

export interface RankedFile {
  /** Relative to the project root. */
  path: string;
  score: number;
  /** Where its best excerpt starts, or else, in the first `FILES_WITH_LINE`, the best-matching definition. */
  line?: number;
}

/** A run of lines that the text shows, 1-based and inclusive. */
export interface MapExcerpt {
  /** Relative to the project root. */
  path: string;
  start: number;
  end: number;
}

export interface RepositoryMap {
  /** Secrets are redacted. */
  text: string;
  tokens: number;
  /** The best 50, best first. */
  files: RankedFile[];
  /** The paths of those that the text has room for. */
  shown: string[];
  /** In the order of the text. A fold splits an excerpt in two. */
  excerpts: MapExcerpt[];
  problems: Problem[];
}

/** The kind of a line that holds a name in a language without a grammar. */
export const UNPARSED = 'unparsed';

export interface SymbolLocation {
  /** With its containers: `Class.method`. */
  name: string;
  kind: string;
  /** Relative to the project root. */
  path: string;
  /** 1-based and inclusive. */
  startLine: number;
  endLine: number;
}

/** The paths of a lookup are relative to `root`. */
export type RootLookup = LookupResult & { root: string };

/** One project's searches, which run off the host's thread. A map holds the index's failure, and the others reject with it. */
export interface Codebase {
  map(request: MapRequest, signal?: AbortSignal): Promise<RepositoryMap>;
  /** The definitions of `name` or `Class.name`, source first. Without any, a few places of the kind `UNPARSED`. */
  findSymbol(name: string, signal?: AbortSignal): Promise<SymbolLocation[]>;
  /** Definitions whose names resemble what was typed, best first. */
  searchSymbols(typed: string, limit: number, signal?: AbortSignal): Promise<SymbolLocation[]>;
  /** One answer for each project root. */
  lookUp(request: LookupRequest, signal?: AbortSignal): Promise<RootLookup[]>;
  /** Reads every file afresh, and needs no index. */
  findLines(search: LineSearch, signal?: AbortSignal): Promise<FoundLines>;
}

const DEFAULT_MAP_TOKENS = 4096;
export const MOST_ASKED_TOKENS = 32_000;
const MOST_ATTACHED_TOKENS = 16_384;

export const mapTokensFor = (window = Infinity): number => Math.min(DEFAULT_MAP_TOKENS, Math.floor(window / 5));

/** What `@codebase` may take in a message. It grows with a large window. */
export const attachedTokensFor = (window = 0): number =>
  Math.max(mapTokensFor(window || undefined), Math.min(MOST_ATTACHED_TOKENS, Math.floor(window / 10)));
