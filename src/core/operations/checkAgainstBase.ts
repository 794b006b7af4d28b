import { byPlace, ExplainedError, type Problem } from '../base/problems';
import { loadTokenCounter } from '../base/tokens';
import type { Assistant } from '../context/assistants/assistant';
import { assistantsInUse } from '../context/assistants/coverage';
import { readAs } from '../context/assistants/reading';
import { ASSISTANTS } from '../context/assistants/table';
import { assistantChangeOf, type AssistantChange } from '../context/baseline/assistantChanges';
import { newProblems } from '../context/baseline/newProblems';
import type { ContextRequest } from '../context/projectContext';
import { startingCostOf } from '../context/team/delivery';
import { SharedFileFinder } from '../context/team/sharedFileFinder';
import { readTeamFile, TEAM_FILE } from '../context/team/teamFile';
import { fileOf } from '../references/git/changes';
import { workspaceAt } from '../references/git/commitWorkspace';
import { listChanges } from '../references/git/listChanges';
import { mergeBaseOf } from '../references/git/mergeBase';
import { NoRepository, Repository } from '../references/git/repository';
import type { ReferenceHost } from '../references/reference';
import { Gate } from '../workspace/gate';
import { overlaid } from '../workspace/overlaidWorkspace';
import { childOf } from '../workspace/paths';
import { check } from './check';

export interface BaseComparison {
  /** The new ones. */
  problems: Problem[];
  /** `commit` is the merge base, and is absent before the first commit. `olderProblems` counts those left out. */
  base: { ref: string; commit?: string; olderProblems: number };
  /** Only those for which something changes. */
  assistants: AssistantChange[];
}

export interface Base {
  ref: string;
  commit?: string;
  repository: Repository;
  /** The working tree, for `check`. It knows of the merge base. */
  gate: Gate;
}

/** Throws an `ExplainedError` where there is nothing to compare with. */
export async function findBase(host: ReferenceHost, ref: string): Promise<Base> {
  const repository = await Repository.open(host).catch((error: unknown) => {
    throw error instanceof NoRepository
      ? new ExplainedError(error.reason, 'Run it in a clone, or leave out --base')
      : error;
  });
  const commit = await mergeBaseOf(repository, ref);
  const { workspace, policy } = host.gate;
  return { ref, commit, repository, gate: new Gate({ ...workspace, mergeBase: commit }, policy) };
}

/** `all` is what `check` finds in the working tree. */
export async function compareWithBase(base: Base, request: ContextRequest, all: Problem[]): Promise<BaseComparison> {
  const { ref, commit, repository, gate } = base;
  const from = commit ?? (await repository.emptyTree());
  const changes = await listChanges(repository, { from, to: 'disk' });
  const renames = new Map<string, string>();
  for (const { before, after } of changes)
    if (before && after && before.path !== after.path)
      renames.set(gate.display(fileOf(before)), gate.display(fileOf(after)));

  const old = new Gate(await workspaceAt(repository, from, changes), gate.policy);
  const judged = await withAdoptedTeamFile(old, gate);
  // Where nothing differs, or nothing is wrong, a second check has nothing to tell.
  const known = !commit ? [] : changes.length === 0 || all.length === 0 ? all : await check(judged, request);
  const before = {
    gate: judged,
    problems: judged === old ? known : known.filter(({ code }) => code !== 'team.invalid'),
  };
  const { fresh, older } = await newProblems(before, { gate, problems: all }, renames);
  return {
    problems: fresh.sort(byPlace),
    base: { ref, commit, olderProblems: older },
    assistants: await assistantChanges(old, gate, renames),
  };
}

/** What a team's first settings bring to light was there before, so adding them needs no cleaning up. */
async function withAdoptedTeamFile(old: Gate, gate: Gate): Promise<Gate> {
  const file = childOf(gate.root, TEAM_FILE);
  const read = (await old.workspace.stat(file)) ? undefined : await gate.readUnredacted(file);
  if (read?.state !== 'loaded') return old;
  return new Gate(overlaid(old.workspace, new Map([[file, { text: read.text }]])), gate.policy);
}

async function assistantChanges(old: Gate, gate: Gate, renames: Map<string, string>): Promise<AssistantChange[]> {
  const [before, after] = [new SharedFileFinder(old), new SharedFileFinder(gate)];
  const changes: AssistantChange[] = [];
  for (const assistant of await assistantsOf([before, after])) {
    const textOf = async (finder: SharedFileFinder): Promise<string> =>
      (await readAs(finder, assistant, { folder: gate.root, isProjectOnly: true })).text;
    // Most branches change no rule, and the token counter is slow to load.
    if ((await textOf(before)) === (await textOf(after))) continue;
    const count = await loadTokenCounter();
    const [was, is] = [await startingCostOf(before, assistant, count), await startingCostOf(after, assistant, count)];
    const change = assistantChangeOf(assistant, was, is, renames);
    if (change) changes.push(change);
  }
  return changes;
}

/** Those that either version names, else those that it shows signs of, else those whose runs were recorded. */
async function assistantsOf(finders: SharedFileFinder[]): Promise<Assistant[]> {
  const named = (await Promise.all(finders.map(({ gate }) => readTeamFile(gate)))).flatMap((team) => team.assistants);
  const used =
    named.length > 0 ? named : (await Promise.all(finders.map(assistantsInUse))).flat().map((use) => use.assistant);
  return ASSISTANTS.filter((each) => (used.length > 0 ? used.includes(each) : each.basis === 'recordings'));
}
