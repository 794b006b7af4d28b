import { distinctProblems } from '../problems';
import { attachmentTokensFor, crowdingProblems, fitAttachments } from '../references/budget';
import { referencesOfEntries } from '../references/contextEntries';
import { resolveReferences } from '../references/expand';
import type { Attachment, ReferenceHost } from '../references/reference';
import { renderMessage } from '../references/render';
import { loadTokenCounter } from '../tokens';
import type { ProjectContext } from './projectContext';

export interface ShownContext extends ProjectContext {
  attachments: Attachment[];
}

/** The project context followed by what `context:` attaches, which has the attachments' budget. */
export async function withAttachments(context: ProjectContext, host: ReferenceHost): Promise<ShownContext> {
  if (context.config.context.length === 0) return { ...context, attachments: [] };
  const count = await loadTokenCounter();
  const resolved = await resolveReferences(referencesOfEntries(context.config.context, host), host, '');
  const attachments = fitAttachments(resolved, attachmentTokensFor(host.window), count);
  const text = renderMessage(context.text, attachments);
  const problems = [
    ...context.problems,
    ...attachments.flatMap((attachment) => attachment.problems),
    ...crowdingProblems(attachments, host.window),
  ];
  return { ...context, text, tokens: count(text), attachments, problems: distinctProblems(problems) };
}
