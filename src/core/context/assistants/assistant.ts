import type { Gate } from '../../workspace/gate';
import type { Header } from '../formats/header';
import type { Connection } from './connection';
import type { RecordFormat } from './records';
import type { Scope } from './scopes';
import type { Settings } from './settings';

export interface RuleFormat {
  /** Relative to the directory that the rule governs. A `*` at its end stands for the rest of a name. */
  path: string;
  /** Set when `path` is a folder: the paths in it that count. */
  files?: RegExp;
  /** How many levels of that folder are searched, if not all. */
  depth?: number;
  /** Absent for a rule. The others are sent only when they are called. */
  kind?: 'skill' | 'command';
  /** Where the user keeps their own, relative to their home. */
  user?: string[];
  /** For a name that ordinary documents have too: it counts at the root only, or if the root has this entry. */
  only?: 'atRoot' | { beside: string };
  /** Always, when absent. */
  scope?: (header: Header) => Scope;
  /** The frontmatter keys that it knows, with their meanings. */
  keys?: Record<string, string>;
  /** Set if its own tool expands an `@path`. */
  imports?: ImportStyle;
  /** The `path` of the format that it replaces in the same directory. */
  replaces?: string;
  /** A skill without a `name` is called after its folder. */
  needsNoName?: boolean;
  /** Its frontmatter configures the project. */
  configures?: boolean;
}

/** A common wrong place for a file: the end of its path, what to put in its place, and why. */
export type Misplacement = [wrong: RegExp, right: string, reason: string];

/** A tool whose files our own loader reads. */
export interface FormatOwner {
  /** By rank among all tools' formats, from 0 to 100. A higher rank loads later, and so wins. */
  formats?: Record<number, RuleFormat[]>;
  /** The first that fits counts. */
  misplacements?: Misplacement[];
  /** Paths in the home folder, each with the place that it moves to while that variable is set. `.` is all of it. */
  homeVariables?: Record<string, `$${string}`>;
}

/** What the user is told of an assistant. */
export interface AssistantLabel {
  id: string;
  name: string;
  /** Whether its row rests on recorded runs of the assistant, or on what its makers wrote. */
  basis: 'recordings' | 'documents';
  version: string;
}

export interface Assistant extends AssistantLabel, FormatOwner {
  /** The name that it gives as a client of the Model Context Protocol. */
  clientName: RegExp;
  agent?: Agent;
  connection?: Connection;
  /** Loads the reader of its own records of sessions. */
  records?: () => Promise<RecordFormat>;
  /** Paths in the project's root which show that it is used. Rule files below them are its own. */
  signs: string[];
  /** A file that others read too, and that is all which many of its users have. */
  sharedSign?: string;
  /** The files that can import a rule for it, from the rule's own directory, the most usual first. */
  bridge?: string[];
  /** The project's setting that lists more names of rule files, and the names that a new list must keep. */
  namesSetting?: ProjectSetting & { defaults: string[] };
  /** The project's switch for the rule files below the root. */
  nestedSetting?: ProjectSetting;
  /** The project's setting for the bytes of all its rule files together. */
  sizeSetting?: ProjectSetting;
  /** The ways to write a scoped rule for it, the plainest first. */
  scopedForms?: ScopedForm[];
  /** Paths in the home folder, and in the project's directories at these positions. Later files win. */
  settings?: { home: string[]; project: string[]; at: Position[] };
  /** In loading order within one directory. */
  lookups: (settings: Settings) => Lookup[];
  /** Those of older versions that are still in use, and that read other files. */
  olderLookups?: Assistant['lookups'][];
  /** No version cuts the project's rules while they have at most this many bytes together. */
  neverCutBytes?: number;
  /** Whether any version might drop a file that is saved with this text. */
  mayReject?: (text: string) => boolean;
}

export interface ProjectSetting {
  /** Relative to the root. */
  file: string;
  keys: string[];
}

export interface ScopedForm {
  /** Relative to the root. `*` stands for the rule's name. */
  path: string;
  /** The header's lines. The globs count from the root, and have no braces. */
  header(globs: string[]): string[];
}

/** An assistant as an agent of the Agent Client Protocol. */
export interface Agent {
  command: string;
  /** The one that it gives in the handshake. */
  name: RegExp;
  /** For an agent that reads the project's files only in a folder that it trusts. */
  trusts?: (gate: Gate, start: Start) => Promise<boolean>;
  /** It reads a file before it creates it, and gives up on any error. So a missing file is served as empty. */
  wantsMissingAsEmpty?: boolean;
  /** It writes a file itself while it asks us to, whatever we answer. So we must not write that file too. */
  writesByItself?: boolean;
}

export interface Start {
  folder: string;
  /** The assistant has not seen what was changed after this time. */
  startedAt: number;
}

/**
 * Where a directory lies for one run. `above` is over the repository's root, `between` is under the root and over the
 * start, and `entered` leads from the start to a file that was read.
 * Where there is no repository, each directory over the start is `above` and also `aboveWithoutRepository`.
 */
export type Position = 'home' | 'above' | 'aboveWithoutRepository' | 'root' | 'between' | 'start' | 'entered';

/** One kind of file that an assistant looks for. */
export interface Lookup {
  /** Paths or globs, relative to each directory. */
  names: string[];
  at: Position[];
  /** It goes no higher than the nearest directory that holds one of these. Without one, it stays at the start. */
  rootMarkers?: string[];
  walk?: Walk;
  /** `first`: one name in each directory. `nearest`: one file in all, the nearest to the start. */
  takes?: 'first' | 'nearest';
  /** It is not read if one of these found a file at the start, or in the same directory. */
  hiddenBy?: Lookup[];
  /** After a read, its files follow those of all other lookups. */
  comesLast?: boolean;
  /** An empty file hides others too. `alike`: only those of this lookup. */
  emptyHides?: boolean | 'alike';
  /** Always, when absent. */
  scope?: (header: Header) => Scope;
  /** Its globs count from the root, wherever the file lies. */
  matchesFromRoot?: boolean;
  imports?: ImportStyle;
  removes?: ('header' | 'comments')[];
  limit?: Limit;
  /** The lines for which its scanner drops a whole file. */
  rejects?: (text: string) => Rejection[];
  /** Of files with the very same text and imports, only the first is sent. */
  skipsCopies?: boolean;
  /** A file that links lead to is sent once in each group of lookups. In `none`, once for each link. */
  group?: string;
  /** After a read, a link is sent even if another directory has brought in the file that it leads to. */
  repeatsNestedLinks?: boolean;
  /** A setting that must list the directory. */
  trustedBy?: string;
  /** Globs of absolute paths that a setting leaves out. */
  excludes?: { setting: string; globs: string[] };
  /** Set for skills and commands, of which the model gets only an entry in a list. */
  lists?: Listing;
  /** The repository chose the names, so a file outside the project needs approval. */
  isFromRepository?: boolean;
}

export interface Rejection {
  line: number;
  /** What the line holds, in words. Never a quote, which might hold a secret. */
  wording: string;
}

/** How names are matched, where that is unusual. */
export interface Walk {
  anyCase?: boolean;
  /** `**` does not go through a link to a folder. */
  skipsLinkedFolders?: boolean;
  /** A wildcard matches no name that starts with a dot. */
  skipsHidden?: boolean;
  /** `**` goes no deeper than a match. */
  takesOutermost?: boolean;
}

/** A path that an assistant takes for an import, and its offsets in the text. */
export interface WrittenImport {
  start: number;
  end: number;
  path: string;
}

export interface ImportStyle {
  find: (text: string) => WrittenImport[] | Promise<WrittenImport[]>;
  /** The most imports in a chain. */
  depth: number;
  /** The most files that one rule file brings in. */
  most?: number;
  /** The directory that imports must stay in. A file in the home folder is its own root, and has no start. */
  within: 'start' | 'root';
  /** Where the imported text goes: after the importing file, after the mention, or in the mention's place. */
  goes: 'afterFile' | 'afterMention' | 'inPlace';
  /** The files whose paths count from a link that led to them. In others they count from the real file. */
  countsFromLink?: 'all' | 'ruleFile';
  /** In a scoped rule, each imported file has the scope of its own header. */
  scopesEachFile?: boolean;
  /** How a path is spelled after the `@`, where that takes care. Undefined if it cannot be. */
  spell?(path: string): string | undefined;
  /** Why it leaves a path as text, if it does. */
  refuses?(path: string): string | undefined;
}

export type Limit =
  /** For all files of the lookup together. What crosses it loses its end. */
  | { sharedBytes: number }
  /** A larger file is not read. */
  | { fileBytes: number }
  /** A longer file loses its middle. */
  | { characters: number };

export interface Listing {
  /** Undefined for a file that the assistant does not offer. */
  entry(file: {
    header: Header;
    body: string;
    path: string;
    text: string;
  }): { name: string; description: string } | undefined;
  /** Without this, a name is offered once: from the earliest lookup, and there from the deepest directory. */
  repeatsNames?: boolean;
}
