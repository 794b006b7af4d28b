import { withRemedy, type Place, type Problem } from '../base/problems';
import type { State } from '../base/state';
import type { LineRange } from '../references/reference';

/** The user's choices for a workspace. Plain data, kept in the editor's storage. */
export interface ContextChoices {
  /** By absolute path. */
  switches?: Record<string, boolean>;
  /** From real path to the fingerprint of the content that the user let past the scanner. */
  loadAnyway?: Record<string, string>;
  expandIncludes?: boolean;
  theory?: boolean;
  /** Raises the cap on one file's characters. */
  maxFileCharacters?: number;
  /** The SKILL.md files that come with the product. */
  ownSkills?: string[];
}

export interface ContextRequest extends ContextChoices {
  /** The workspace folder's real path. */
  folder: string;
  /** Absolute paths. */
  filesInPlay?: string[];
  /** The model's window in tokens, when known. */
  window?: number;
  /** The names of the skills that the reader has been offered already. */
  knownSkills?: string[];
}

/** A context file, or a file that one includes. */
export interface Source {
  path: string;
  /** Absolute. */
  file: string;
  /** Set once the file was opened. */
  realPath?: string;
  state: State;
  reason: string;
  /** Set if it was refused. */
  remedy?: string;
  /** What it adds to the prompt, with its includes. */
  tokens: number;
  includes: Include[];
  /** Absent for a rule. */
  kind?: 'skill' | 'command';
  /** Set where the user can switch it. */
  switchedOn?: boolean;
  /** Set once it is written. */
  span?: Span;
}

/** Where a file stands in the text of its section: as a whole, and without its heading or markers. */
export interface Span {
  start: number;
  bodyStart: number;
  bodyEnd: number;
  end: number;
}

/** The introduction, one rule file with its includes, or a note such as the personality. */
export interface ContextSection {
  label: string;
  text: string;
  /** Set for a rule file. */
  source?: Source;
}

export interface Include extends Source {
  /** The path or glob after the `@`. */
  written: string;
  /** Where it is asked for. */
  at: Required<Place>;
  /** Set where its text is written in place, from the marker at `at` to the one in this line. */
  closingLine?: number;
}

/** One entry of `context:` in a `.hermes.md`, with globs expanded. */
export type ContextEntry = { at: Place } & ({ file: string; range?: LineRange } | { reference: string });

/** The merged frontmatter of the `.hermes.md` files that apply. */
interface ProjectConfig extends ProjectSettings {
  context: ContextEntry[];
}

export interface ProjectSettings {
  model?: string;
  personality?: string;
  /** Absent allows every tool. */
  tools?: string[];
  /** The real paths under `readOnly:`, if there are any. */
  readOnly?: string[];
  theory: boolean;
  /** Set when the model is offered a skill. */
  hasSkills?: boolean;
}

export interface ProjectContext {
  /** Exactly what the model gets. Empty when nothing loads. */
  sections: ContextSection[];
  /** The sections, joined. */
  text: string;
  tokens: number;
  sources: Source[];
  config: ProjectConfig;
  /** The `filesInPlay` that keep these rules applied, whatever later turns add to them. */
  keptInPlay: string[];
  problems: Problem[];
}

/** Each source, followed by what it includes. */
export function flattenSources<S extends Source>(sources: S[]): (S | Include)[] {
  return sources.flatMap((source) => [source, ...flattenSources(source.includes)]);
}

/** The fields that the command line promises. */
export function reportedSource({ path, state, tokens, ...why }: Omit<Source, 'file' | 'includes'>) {
  return { path, state, reason: withRemedy(why), tokens };
}
