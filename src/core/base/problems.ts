import { compareText } from './text';

export type Severity = 'error' | 'warning' | 'hint';

const SEVERITIES = {
  'file.missing': 'error',
  'file.unreadable': 'error',
  'file.forbidden': 'error',
  'injection.blocked': 'error',
  'reference.invalid': 'error',
  'reference.failed': 'error',
  'team.invalid': 'error',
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
  'injection.suspected': 'warning',
  'docs.incomplete': 'warning',
  'web.shortened': 'warning',
  'session.unread': 'warning',
  'check.incomplete': 'hint',
  'include.inline': 'hint',
  'file.encoding': 'hint',
  'index.skipped': 'hint',
} as const satisfies Record<string, Severity>;

export type ProblemCode = keyof typeof SEVERITIES;
/** A check declares its own code and severity. */
export type CheckCode = `${'rule' | 'theory'}.${string}`;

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

/** Replaces a stretch of a file, which is created if need be. The second column lies in `endLine`, if that is given. */
export interface TextEdit {
  at: Required<Pick<Place, 'file' | 'line' | 'columns'>> & { endLine?: number };
  text: string;
}

/** A remedy. Paths are absolute. */
export type Fix =
  /** `check --fix` makes the edits that are certain. */
  | { kind: 'edit'; title: string; edits: TextEdit[]; isPreferred?: boolean; isCertain?: boolean }
  /** Moves the problem's file, or the skill's folder that holds it. */
  | { kind: 'move'; from: string; to: string }
  /** Plans what `sync` would do for these files alone. That takes too long to do for every finding. */
  | { kind: 'sync'; files: string[] }
  /** A path that may hold a variable's value is for the editor's dialog alone, not for a log or a model. */
  | { kind: 'approve'; realPath: string; mayHoldVariable?: boolean }
  | { kind: 'approveUrl'; origin: string }
  | { kind: 'loadAnyway'; file: string }
  | { kind: 'ownLine' };

export interface Problem extends Place {
  code: ProblemCode | CheckCode;
  severity: Severity;
  /** Names the cause and the remedy. */
  message: string;
  /** The false text of a stale claim. */
  subject?: string;
  /** For `check --base`: what stays the same while this fault does, where the message's first sentence may not. */
  identity?: string;
  /** For `check --base`: each fault by itself, where one problem stands for several. */
  parts?: Partial<Problem>[];
  fixes?: Fix[];
}

export function problem(code: ProblemCode, message: string, place: Place = {}, fixes?: Fix[]): Problem {
  return { code, severity: SEVERITIES[code], message, ...place, ...(fixes && { fixes }) };
}

/** Puts `text` in the place of what a problem underlines. */
export function replacementFix(at: TextEdit['at'], text: string): Fix {
  return { kind: 'edit', title: `Change to ${text}`, edits: [{ at, text }], isPreferred: true };
}

/** The path whose approval would end this problem, if it may be printed. */
export function pathToApprove({ fixes }: Problem): string | undefined {
  const fix = fixes?.find((each) => each.kind === 'approve');
  return fix?.mayHoldVariable ? undefined : fix?.realPath;
}

export const problemPartsOf = ({ parts, ...whole }: Problem): Problem[] =>
  parts?.map((part) => ({ ...whole, columns: undefined, ...part, severity: whole.severity })) ?? [whole];

export function distinctProblems(problems: Problem[]): Problem[] {
  const keyOf = (p: Problem) => [p.code, p.path, p.line, p.columns?.[0], p.message].join('\0');
  return [...new Map(problems.map((p) => [keyOf(p), p])).values()];
}

export const byPlace = (a: Place, b: Place): number =>
  compareText(a.path ?? '', b.path ?? '') || (a.line ?? 0) - (b.line ?? 0);

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Keeps the reason apart from the remedy, for lists that tell only the reason. Neither ends with a full stop. */
export interface Explanation {
  reason: string;
  remedy?: string;
}

export const withRemedy = ({ reason, remedy }: Explanation): string => (remedy ? `${reason}. ${remedy}` : reason);

export class ExplainedError extends Error {
  constructor(
    readonly reason: string,
    readonly remedy: string,
  ) {
    super(withRemedy({ reason, remedy }));
  }
}

export const reasonOf = (error: unknown): string => (error instanceof ExplainedError ? error.reason : messageOf(error));

/** `path:line: severity code message` */
export function formatProblem({ path, line, severity, code, message }: Problem): string {
  return `${path ? `${path}:${line ?? 1}: ` : ''}${severity} ${code} ${message}`;
}

/** The fields that the command line and the library promise. */
export function reportedProblem({ code, severity, message, path, line, subject }: Problem): Problem {
  return { code, severity, message, path, line, ...(subject && { subject }) };
}
