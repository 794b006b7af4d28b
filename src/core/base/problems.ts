import { compareText } from './text';

export type Severity = 'error' | 'warning' | 'hint';

const SEVERITIES = {
  'file.missing': 'error',
  'file.unreadable': 'error',
  'file.forbidden': 'error',
  'injection.blocked': 'error',
  'reference.invalid': 'error',
  'reference.failed': 'error',
  'file.untrusted': 'warning',
  'file.truncated': 'warning',
  'include.cycle': 'warning',
  'include.depth': 'warning',
  'frontmatter.invalid': 'warning',
  'skill.invalid': 'warning',
  'command.shell': 'warning',
  'secret.redacted': 'warning',
  'budget.high': 'warning',
  'budget.exceeded': 'warning',
  'theory.long': 'warning',
  'theory.log': 'warning',
  'theory.stale': 'warning',
  'rule.stale': 'warning',
  'rule.misplaced': 'warning',
  'injection.suspected': 'warning',
  'docs.incomplete': 'warning',
  'web.shortened': 'warning',
  'rule.unmatched': 'hint',
  'check.incomplete': 'hint',
  'include.inline': 'hint',
  'file.encoding': 'hint',
  'index.skipped': 'hint',
  'rule.unseen': 'hint',
} as const satisfies Record<string, Severity>;

export type ProblemCode = keyof typeof SEVERITIES;

export interface Place {
  /** As shown to people: relative to the project root, with `/`. */
  path?: string;
  /** The absolute path, for the editor. Never printed. */
  file?: string;
  /** 1-based. */
  line?: number;
  /** 0-based start and end in the line. The whole line when absent. */
  columns?: [number, number];
}

/** A remedy that the editor can apply. Paths are absolute. */
export type Fix =
  | { kind: 'create'; file: string }
  /** Adds a line to a file, which is created if need be. */
  | { kind: 'addLine'; file: string; text: string }
  | { kind: 'replace'; text: string }
  /** Moves the problem's file, or the skill's folder that holds it. */
  | { kind: 'move'; from: string; to: string }
  /** Inserts a comment. */
  | { kind: 'silence'; line: number; column: number; text: string }
  | { kind: 'approve'; realPath: string }
  | { kind: 'approveUrl'; origin: string }
  | { kind: 'loadAnyway'; file: string }
  | { kind: 'ownLine' };

export interface Problem extends Place {
  code: ProblemCode;
  severity: Severity;
  /** Names the cause and the remedy. */
  message: string;
  fixes?: Fix[];
}

export function problem(code: ProblemCode, message: string, place: Place = {}, fixes?: Fix[]): Problem {
  return { code, severity: SEVERITIES[code], message, ...place, ...(fixes && { fixes }) };
}

export function distinctProblems(problems: Problem[]): Problem[] {
  const keyOf = (p: Problem) => [p.code, p.path, p.line, p.columns?.[0], p.message].join('\0');
  return [...new Map(problems.map((p) => [keyOf(p), p])).values()];
}

export const byPlace = (a: Place, b: Place): number =>
  compareText(a.path ?? '', b.path ?? '') || (a.line ?? 0) - (b.line ?? 0);

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** `path:line: severity code message` */
export function formatProblem({ path, line, severity, code, message }: Problem): string {
  return `${path ? `${path}:${line ?? 1}: ` : ''}${severity} ${code} ${message}`;
}

/** The fields that the command line and the library promise. */
export function reportedProblem({ code, severity, message, path, line }: Problem): Problem {
  return { code, severity, message, path, line };
}
