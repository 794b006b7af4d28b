import { distinctProblems } from '../base/problems';
import { runChecks } from '../context/checks/checks';
import { referencesOfEntries } from '../context/entryReferences';
import type { IncludeGraph } from '../context/includes/includeGraph';
import { loadFromGraph, openGraph } from '../context/loader';
import type { ContextRequest, ProjectContext } from '../context/projectContext';
import type { Attachment, ReferenceHost } from '../references/reference';
import { ReferenceResolver } from '../references/resolve';
import type { Gate } from '../workspace/gate';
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
  const loaded = kept?.context ?? (await loadFromGraph(graph, request));
  const reports = await runChecks(
    graph,
    loaded.sources.filter(({ state }) => state !== 'inactive'),
  );
  // The model is told of stale paths once a check has found them.
  const context = reports.some(({ code }) => code === 'theory.stale') ? await loadFromGraph(graph, request) : loaded;
  const problems = [...context.problems, ...reports];
  if (context.config.context.length === 0) return { ...context, problems, attachments: [] };

  const resolved = await new ReferenceResolver().resolve(referencesOfEntries(context.config.context, host), host);
  const attached = await withAttachments(context.text, resolved, host.window);
  return { ...context, ...attached, problems: distinctProblems([...problems, ...attached.problems]) };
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
