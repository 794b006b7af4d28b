import type { Problem } from '../base/problems';
import { isSent } from '../base/state';
import { loadTokenCounter } from '../base/tokens';
import type { AssistantLabel } from '../context/assistants/assistant';
import { Coverage, sourcesByRealPath, type Cell, type RuleFile } from '../context/assistants/coverage';
import { FileFinder } from '../context/assistants/fileFinder';
import { readAs, type AssistantSource } from '../context/assistants/reading';
import { ruleFilesAmong } from '../context/assistants/ruleFiles';
import { assistantWithId, labelOf } from '../context/assistants/table';
import type { Candidate } from '../context/formats/discovery';
import { findAllCandidates } from '../context/inspection';
import type { Gate } from '../workspace/gate';
import { isInside } from '../workspace/paths';
import { gateForModel, release } from '../workspace/release';

export interface AssistantRequest {
  /** Where the assistant starts. A real path. */
  folder: string;
  /** Absolute paths. */
  filesRead?: string[];
  /** The project's context files, for a caller that has them. */
  candidates?: Candidate[];
}

export interface AssistantView {
  assistant: AssistantLabel;
  text: string;
  tokens: number;
  /** What it comes upon, in its order, then the project's other rule files. */
  sources: AssistantSource[];
  problems: Problem[];
}

/** The instructions that another assistant would load. An agent may run this too, so known secrets are hidden. */
export async function showAs(ownGate: Gate, id: string, request: AssistantRequest): Promise<AssistantView> {
  const assistant = assistantWithId(id);
  if (!assistant) throw new Error(`There is no assistant "${id}".`);
  // Our switches mean nothing to another assistant.
  const gate = gateForModel(ownGate.with({ switchedOff: undefined }));
  const count = await loadTokenCounter();
  const reading = await readAs(new FileFinder(gate, true), assistant, request, count);
  const { text, problems } = await release(gate, reading, `What ${assistant.name} loads`);

  const listed = sourcesByRealPath(reading.sources);
  const sources = withoutMootImports(reading.sources, listed);
  const coverage = new Coverage(new FileFinder(gate), assistant);
  for (const rule of ruleFilesAmong(gate, request.candidates ?? (await findAllCandidates(gate)))) {
    const realPath = (await gate.workspace.stat(rule.file))?.realPath;
    const alike = listed.get(realPath) ?? [];
    if (alike.some(({ file }) => file === rule.file)) continue;
    const link = alike.find(({ state }) => isSent(state));
    const outcome: Pick<AssistantSource, 'state' | 'verdict' | 'reason'> = link
      ? { state: 'duplicate', verdict: 'sameText', reason: `Already loaded as ${link.path}` }
      : { state: 'inactive', ...(await whyUnread(coverage, rule, request.folder, gate.root)) };
    sources.push({ path: gate.display(rule.file), file: rule.file, realPath, ...outcome, tokens: 0, includes: [] });
  }
  return {
    assistant: labelOf(assistant),
    text,
    tokens: count(text),
    sources,
    problems: [...reading.problems, ...problems],
  };
}

/** An import that stays text is no loss if the file arrives anyway, and would list that file twice. */
function withoutMootImports<T extends AssistantSource>(sources: T[], all: ReturnType<typeof sourcesByRealPath>): T[] {
  const arrives = ({ realPath }: T): boolean => !!realPath && !!all.get(realPath)?.some(({ state }) => isSent(state));
  return sources
    .filter((source) => source.verdict !== 'leftAsText' || !arrives(source))
    .map((source) => ({ ...source, includes: withoutMootImports(source.includes, all) }));
}

/** A cell tells what happens from the root, which may not hold for another start. */
async function whyUnread(coverage: Coverage, rule: RuleFile, folder: string, root: string): Promise<Cell> {
  const { verdict, reason } = await coverage.cellOf(rule);
  const { name } = coverage.assistant;
  const isBelow = folder !== rule.directory && isInside(folder, rule.directory);
  if (verdict === 'notRead' || verdict === 'startedThere' || isBelow || folder === root) return { verdict, reason };
  return { verdict: 'notRead', reason: `${name} does not look for it from this starting folder` };
}
