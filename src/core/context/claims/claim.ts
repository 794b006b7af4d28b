import type { CheckedProject, CheckedRule } from '../checks/check';
import type { LinePlace } from '../formats/namedPaths';

/** Something that a rule says of the project, and that a program can hold against it. */
export interface Claim extends LinePlace {
  kind: 'path' | 'name' | 'command' | 'version' | 'default';
  /** The text that is claimed. It stands at the claim's columns. */
  subject: string;
}

/** What a claim refers to. `file` is absolute, and may be a folder. */
export interface ClaimTarget {
  file: string;
  line?: number;
  /** Set where `file` only holds this name. `definitionOfTarget` finds where it is defined. */
  symbol?: string;
}

export interface Refutation {
  /** Whole sentences that say how we know. Absence alone is no evidence. */
  evidence: string;
  /** What should stand in the subject's place. `check --fix` writes it only if it is certain. */
  replacement?: { text: string; isCertain?: boolean };
  /** Claims with one cause, such as a folder that moved, are one finding. It is that finding's evidence. */
  cause?: string;
  /** The lines of the drawn tree that go with it, from 1 and inclusive. A bullet's are found by the check. */
  ownLines?: [number, number];
}

/** A claim with neither a target nor a refutation is unconfirmed. */
export interface JudgedClaim extends Claim {
  target?: ClaimTarget;
  refutation?: Refutation;
  /** Why it could not be judged, with the remedy. It completes "Could not check SUBJECT and others like it: ". */
  gap?: string;
}

/** Finds one kind of claim in a rule, and judges each. Examples, placeholders and what the text forbids are no claims. */
export type ClaimJudge = (project: CheckedProject, rule: CheckedRule) => Promise<JudgedClaim[]>;
