import { remember } from '../../base/memoize';
import type { Place, Problem } from '../../base/problems';
import type { Gate } from '../../workspace/gate';
import type { ContextDocument } from '../document';
import type { ProjectFiles } from './projectFiles';

/** A rule, skill, command or included file, as the checks for rot see it. */
export interface RuleFile {
  document: ContextDocument;
  place: Place;
  /** The body's lines, at their places in the file. Those of the header and of sample code are blank. */
  lines: string[];
  isCode: boolean[];
  /** The file's own lines, which may hold secrets. */
  writtenLines: string[];
  /** Where its relative paths may start, the likeliest first: its own folder, the one that it governs, the root. */
  bases: string[];
}

export interface CheckedProject {
  gate: Gate;
  files: ProjectFiles;
  rules: RuleFile[];
  /** The files that an include leads to, by name or by a glob. */
  included: Set<string>;
}

/** Something that a line names. */
export interface Mention {
  line: number;
  columns: [number, number];
}

/** The editor checks again after each edit. A file that it has not read again keeps its findings while the listing lasts. */
export function forEachRule(check: (project: CheckedProject, rule: RuleFile) => Promise<Problem[]>) {
  const findings = new WeakMap<ProjectFiles, WeakMap<ContextDocument, Promise<Problem[]>>>();
  return async (project: CheckedProject): Promise<Problem[]> => {
    const known = remember(findings, project.files, () => new WeakMap());
    const problems: Problem[][] = [];
    for (const rule of project.rules) problems.push(await remember(known, rule.document, () => check(project, rule)));
    return problems.flat();
  };
}
