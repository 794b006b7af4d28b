/** How a rule reached the model: at the start, later by the assistant's doing, from our hook or server, or by a read. */
export type RuleArrival = 'start' | 'later' | 'served' | 'read';

/** Paths are relative to the root, in a worktree too. Tokens are our estimates, unless it says otherwise. */
export interface Session {
  id: string;
  assistant: string;
  /** Null, like all below, where the record does not tell. */
  version: string | null;
  startedAt: string;
  folder: string;
  requests: number;
  compactions: number;
  rules: SessionRule[];
  /** False if the record leaves out the rules of the start, so that nothing can be said of those that it lacks. */
  rulesRecorded: boolean;
  /** Of recorded rules that match no file of today. */
  unnamedRuleTokens: number;
  /** False if the record does not tell which skills, tools and files were used. */
  actionsRecorded: boolean;
  /** Those that were used. */
  skills: { name: string; uses: number; tokens: number; tokensInAll: number }[];
  listedSkills: { name: string; tokens: number; tokensInAll: number }[];
  tools: { server: string; name: string; calls: number }[];
  window: SessionWindow;
  largestReads: { path: string; tokens: number }[];
  missedRules: MissedRule[];
  /** Against `show --as`. Null once the files have changed. */
  differences: Difference[] | null;
}

export interface SessionRule {
  path: string;
  tokens: number;
  /** Over every request that held it. */
  tokensInAll: number;
  when: RuleArrival;
  /** The record neither names it nor holds its whole text of today. */
  isInferred?: boolean;
}

/** The fullest request. */
export interface SessionWindow {
  tokens: number;
  /** Whether `tokens` is the assistant's own count. */
  isRecorded: boolean;
  size: number | null;
  /** The assistant's own, with its tools. */
  prompt: number | null;
  rules: number | null;
  skillList: number | null;
  toolResults: number;
  conversation: number;
}

/** A scoped or nested rule that did not load, though a file under it was edited. */
export interface MissedRule {
  path: string;
  edited: string;
  reason: string;
}

export interface Difference {
  path: string;
  /** What the record says. `show --as` says the opposite. */
  loaded: boolean;
}

const LONGEST_NAME = 300;

/** A name from a record is anybody's text. It must not drive a terminal, turn a line around or fill a page. */
export const safeName = (name: string): string =>
  (name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME)}…` : name)
    .toWellFormed()
    .replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, '\ufffd');
