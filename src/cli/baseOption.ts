import { Option } from 'commander';
import { ExplainedError, type Problem } from '../core/base/problems';
import type { ContextRequest } from '../core/context/projectContext';
import type { BaseComparison } from '../core/operations/checkAgainstBase';
import type { ReferenceHost } from '../core/references/reference';
import type { Gate } from '../core/workspace/gate';
import { wrongCall } from './options';
import { withoutControls } from './terminal';

export const baseOption = new Option('--base <ref>', 'Report only what is new since the merge base with a branch');

export interface CheckScope {
  /** What to check. */
  gate: Gate;
  /** What to report of all that was found. */
  select: (problems: Problem[]) => Promise<Partial<BaseComparison> & { problems: Problem[] }>;
}

/** A ref that will not do ends the call before anything is checked or changed. */
export async function checkScopeOf(host: ReferenceHost, request: ContextRequest, ref?: string): Promise<CheckScope> {
  if (ref === undefined) return { gate: host.gate, select: (problems) => Promise.resolve({ problems }) };
  const { compareWithBase, findBase } = await import('../core/operations/checkAgainstBase');
  const base = await findBase(host, ref).catch((error: unknown) => {
    if (!(error instanceof ExplainedError)) throw error;
    return wrongCall(withoutControls(`--base: ${error.message}.`));
  });
  return { gate: base.gate, select: (problems) => compareWithBase(base, request, problems) };
}
