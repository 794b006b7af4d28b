import { remember } from '../../base/memoize';
import type { CheckCode, Problem, Severity } from '../../base/problems';
import type { Gate } from '../../workspace/gate';
import type { ContextDocument } from '../document';
import type { Markdown } from '../formats/markdown';
import type { Source } from '../projectContext';
import type { Audience } from '../team/audience';
import type { TeamFile } from '../team/teamFile';
import type { ProjectFiles } from './projectFiles';

/** A check only reports. No message waits for one, so it may be slow. */
export interface Check {
  code: CheckCode;
  severity: Severity;
  /** Its code in THEORY.MD, if it looks there. */
  theoryCode?: CheckCode;
  /** Rejects once `signal` aborts. */
  run(project: TeamProject, signal?: AbortSignal): Promise<Finding[]>;
}

/** It has its check's code and severity, unless it brings its own. */
export type Finding = Omit<Problem, 'code' | 'severity'> & Partial<Problem>;

export interface CheckedProject {
  gate: Gate;
  files: ProjectFiles;
  /** Every context file, with what it includes. */
  sources: Source[];
  /** Those that are in the project and could be read, each once. */
  rules: CheckedRule[];
}

/** What a check gets. */
export interface TeamProject extends CheckedProject {
  team: TeamFile;
  /** Worked out once, when first asked for. */
  audience: () => Promise<Audience>;
  /** For a slow check to say how far it is. */
  onProgress?: (message: string) => void;
}

/** A rule, skill, command, included file or theory. Each line has its place in the file, and the header's are empty. */
export interface CheckedRule extends Markdown {
  document: ContextDocument;
  place: { path: string; file: string };
  isTheory: boolean;
  /** The file's own lines, which may hold secrets. */
  writtenLines: string[];
  /** Where its relative paths may start, the likeliest first: its own folder, the one that it governs, the root. */
  bases: string[];
}

/** A redacted secret or an escape moves a line's columns, and a fix would then replace the wrong text. */
export const isAsWritten = ({ writtenLines, lines }: CheckedRule, line: number): boolean =>
  writtenLines[line - 1]?.startsWith(lines[line - 1] ?? '') ?? false;

/** The editor checks again after each edit. A file that it has not read again keeps its findings while the listing lasts. */
export function forEachRule(check: (project: CheckedProject, rule: CheckedRule) => Promise<Finding[]>): Check['run'] {
  const findings = new WeakMap<ProjectFiles, WeakMap<ContextDocument, Promise<Finding[]>>>();
  return async (project, signal) => {
    const known = remember(findings, project.files, () => new WeakMap());
    const all: Finding[][] = [];
    for (const rule of project.rules) {
      signal?.throwIfAborted();
      all.push(await remember(known, rule.document, () => check(project, rule)));
    }
    return all.flat();
  };
}
