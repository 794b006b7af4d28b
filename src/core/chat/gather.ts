import { loadProjectContext } from '../context/loader';
import type { ContextRequest, ProjectContext } from '../context/projectContext';
import { problem } from '../problems';
import { referencesOfEntries } from '../references/contextEntries';
import { questionOf, resolveReferences } from '../references/expand';
import { parseReferences } from '../references/grammar';
import type { Attachment, ReferenceHost } from '../references/reference';
import { isSent } from '../state';

export interface Sources {
  host: ReferenceHost;
  /** Its files in play are those from before this message. */
  request: ContextRequest;
}

/** All that a request is made of, read but not yet cut to size. */
export interface Gathered {
  folder?: string;
  context?: ProjectContext;
  /** What `context:` attaches to every request. */
  pinned: Attachment[];
  /** What the message attaches. */
  mentioned: Attachment[];
  filesInPlay: string[];
}

/** The mentioned files come first, since they decide which rules apply. */
export async function gather(text: string, { host, request }: Sources): Promise<Gathered> {
  const question = await questionOf(text, host);
  const mentioned = await resolveReferences(parseReferences(text), host, question);
  const filesInPlay = [...new Set([...(request.filesInPlay ?? []), ...mentioned.flatMap(({ files }) => files)])];
  const context = await loadProjectContext(host.gate, { ...request, filesInPlay });
  const pinned = await resolveReferences(referencesOfEntries(context.config.context, host), host, question);

  const pinnedKeys = new Set(pinned.filter(({ state }) => isSent(state)).map(({ key }) => key));
  const once = (attachment: Attachment): Attachment =>
    pinnedKeys.has(attachment.key)
      ? { ...attachment, state: 'duplicate', content: '', tokens: 0, problems: [] }
      : attachment;
  return { folder: request.folder, context, pinned, mentioned: mentioned.map(once), filesInPlay };
}

/** With no folder open, each reference fails, and says why. */
export function gatherWithoutFolder(text: string): Gathered {
  const mentioned = parseReferences(text)
    .filter(({ kind }) => kind !== 'path')
    .map(({ kind, text: reference }): Attachment => {
      const problems = [problem('reference.failed', `${reference} needs an open folder. Open one, or paste the text.`)];
      return { reference, kind, key: reference, state: 'unreadable', content: '', tokens: 0, files: [], problems };
    });
  return { pinned: [], mentioned, filesInPlay: [] };
}
