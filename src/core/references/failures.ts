import { problem, type ProblemCode } from '../base/problems';
import { plural } from '../base/text';
import { refusalProblem, type Refusal } from '../workspace/gate';
import { nameOfPath, nearestTo } from './locate';
import type { Reference, ReferenceHost, Resolved } from './reference';

/** `reason` completes a sentence that starts with the reference, and ends with the remedy. */
export const invalid = (reference: Reference, reason: string) => failure('reference.invalid', reference, reason);
export const failed = (reference: Reference, reason: string) => failure('reference.failed', reference, reason);
export const unavailable = (reference: Reference) =>
  failed(reference, 'works only in the editor. Paste the text instead');

function failure(code: ProblemCode, { text, origin }: Reference, reason: string): Resolved {
  return { state: 'unreadable', problems: [problem(code, `${text} ${reason}.`, origin)] };
}

/** The gate's refusal of a path. A missing one comes with the nearest name. */
export async function refused(refusal: Refusal, reference: Reference, host: ReferenceHost): Promise<Resolved> {
  const { state } = refusal;
  const { text, origin } = reference;
  const nearest = state === 'missing' ? await nearestTo(reference, host) : undefined;
  if (!nearest) return { state, problems: [refusalProblem(refusal, text, origin)] };
  const value = nameOfPath(host, nearest);
  return { state, problems: [problem('file.missing', `${text} does not exist. Did you mean ${value}?`, origin)] };
}

const NAMED_FILES = 5;

/** A bare name that several files have. */
export function ambiguous(reference: Reference, files: string[], host: ReferenceHost): Resolved {
  const names = files.slice(0, NAMED_FILES).map((file) => nameOfPath(host, file));
  const list = names.join(', ') + (files.length > NAMED_FILES ? ' and others' : '');
  const message = `${reference.text} is the name of ${plural(files.length, 'file')}: ${list}. Write the path of one.`;
  return { state: 'missing', problems: [problem('file.missing', message)] };
}
