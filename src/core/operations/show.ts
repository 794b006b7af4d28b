import { distinctProblems } from '../base/problems';
import { isSent } from '../base/state';
import { loadTokenCounter } from '../base/tokens';
import { runChecks } from '../context/checks/checks';
import { referencesOfEntries } from '../context/entryReferences';
import type { IncludeGraph } from '../context/includes/includeGraph';
import { loadFromGraph, openGraph } from '../context/loader';
import { flattenSources, type ContextRequest, type ProjectContext } from '../context/projectContext';
import type { Attachment, ReferenceHost } from '../references/reference';
import { ReferenceResolver } from '../references/resolve';
import type { Gate } from '../workspace/gate';
import { gateForModel, release } from '../workspace/release';
import { withAttachments } from './expand';

export interface ShownContext extends ProjectContext {
  attachments: Attachment[];
}

/** What a model gets before any message: the rules, then what `context:` attaches. The editor passes what it has `kept`. */
export async function show(
  host: ReferenceHost,
  request: ContextRequest,
  kept?: { graph: IncludeGraph; context: ProjectContext },
): Promise<ShownContext> {
  const graph = kept?.graph ?? (await openGraph(host.gate, request));
  const context = kept?.context ?? (await loadFromGraph(graph, request));
  const applying = context.sources.filter(({ state }) => state !== 'inactive');
  // The editor runs the checks apart.
  const reports = kept ? [] : await runChecks(graph, applying, { isTheoryOnly: true });
  const knowing = { ...host, gate: gateForModel(host.gate) };
  const resolved = await new ReferenceResolver().resolve(referencesOfEntries(context.config.context, host), knowing);
  const attached = await withAttachments(context.text, resolved, knowing);
  const drawnFrom = flattenSources(context.sources).flatMap(({ state, realPath }) => (isSent(state) && realPath) || []);
  const { text, problems } = await release(knowing.gate, { text: attached.text, drawnFrom }, 'The project context');
  return {
    ...context,
    text,
    tokens: text === context.text ? context.tokens : (await loadTokenCounter())(text),
    attachments: attached.attachments,
    problems: distinctProblems([...context.problems, ...reports, ...attached.problems, ...problems]),
  };
}

/** What `context:` attaches, as rows to put after the sources. */
export const attachedRows = (gate: Gate, attachments: Attachment[]) =>
  attachments.map(({ reference, files: [file], state, tokens }) => ({
    path: file ? gate.display(file) : reference,
    file,
    state,
    reason: 'Attached by "context"',
    tokens,
  }));
