import type { Notice } from '../../protocol';
import { problem, type Problem } from '../base/problems';
import { isSent } from '../base/state';
import { loadTokenCounter, type CountTokens } from '../base/tokens';
import { referencesOfEntries } from '../context/entryReferences';
import { withUserFiles } from '../context/formats/userFiles';
import { loadFromGraph, loadSettings, openGraph } from '../context/loader';
import type { ContextRequest, ProjectContext, Source } from '../context/projectContext';
import type { Conversation } from '../conversation/conversation';
import { secretsOf } from '../conversation/conversationSecrets';
import type { ChooseModel, ChosenModel } from '../model/backend';
import { parseReferences } from '../references/grammar';
import { bringsFiles } from '../references/kinds';
import type { Attachment, Reference, ReferenceHost } from '../references/reference';
import {
  questionOf,
  ReferenceResolver,
  typedReferences,
  typedSecretProblems,
  withoutKnownSecrets,
} from '../references/resolve';
import { calledInMessage, type SlashCall } from './calledInMessage';
import { referenceOfPin, type Pin } from './pins';
import { Withholding } from './withholding';

export interface ProjectSources {
  /** It does not know the model yet. */
  host: ReferenceHost;
  /** Its files in play are those from before this message. */
  request: ContextRequest;
  pins: Pin[];
  slashCall?: SlashCall;
  /** Why pins are missing, if any are. */
  notices: Notice[];
}

/** It comes from the user's `pin`, else from `context:`. */
export type Pinned = Attachment & { pin?: Pin };

/** All that a request is made of, read but not yet cut to size. */
export interface Gathered {
  text: string;
  chosen?: ChosenModel;
  /** Absent with no folder open. Its host and request know the model. */
  project?: ProjectSources & { context: ProjectContext };
  /** What goes with every request: `context:`, then the pins. */
  pinned: Pinned[];
  /** What the message attaches. */
  mentioned: Attachment[];
  /** Those that the message and the pins bring into play. */
  ownFiles: string[];
  withholding: Withholding;
  typedSecrets: Problem[];
  count: CountTokens;
  /** The same, judged anew and with more files in play. No reference is resolved again unless it is now refused. */
  withFiles(filesInPlay: string[], choose: ChooseModel): Promise<Gathered>;
}

/**
 * The files that are mentioned or pinned decide which rules apply, those the model, and its window the rest.
 * `open` gives the project with a new gate each time, or nothing when no folder is open.
 */
export async function gather(
  conversation: Conversation,
  text: string,
  open: () => Promise<ProjectSources | undefined>,
  choose: ChooseModel,
): Promise<Gathered> {
  const count = await loadTokenCounter();
  const typed = async () => ({ text, typedSecrets: await typedSecretProblems(text, secretsOf(conversation)), count });
  let resolver: ReferenceResolver | undefined;

  const withFiles: Gathered['withFiles'] = async (moreFiles, chooseNow) => {
    const sources = await open();
    if (!sources) {
      const mentioned = parseReferences(text)
        .filter(({ kind }) => kind !== 'path')
        .map(withoutFolder);
      const withholding = await Withholding.judge(conversation, undefined);
      return {
        ...(await typed()),
        chosen: await chooseNow(),
        pinned: [],
        mentioned,
        ownFiles: [],
        withholding,
        withFiles,
      };
    }
    const graph = await openGraph(sources.host.gate, sources.request);
    const called = sources.slashCall && (await calledInMessage(graph, sources.slashCall, count));
    const mentions = [...(await typedReferences(text, sources.host)), ...(called?.references ?? [])];
    const asked = sources.slashCall?.argument || called?.attachment.content || text;
    const references = (resolver ??= new ReferenceResolver(await questionOf(asked, sources.host)));
    const gate = await withUserFiles(sources.host.gate, sources.request);
    const withholding = await Withholding.judge(conversation, gate, await references.drawnFrom());
    await references.forget((path) => withholding.files.has(path));

    const pins = sources.pins.map((pin) => ({ pin, reference: referenceOfPin(pin, sources.host) }));
    const naming = [...pins.map(({ reference }) => reference), ...mentions].filter(bringsFiles);
    const named = await references.resolve(naming, { ...sources.host, takesImages: true });
    const ownFiles = [...new Set(named.flatMap(({ files }) => files))];

    const filesInPlay = [...new Set([...(sources.request.filesInPlay ?? []), ...ownFiles, ...moreFiles])];
    const chosen = await chooseNow((await loadSettings(graph, { ...sources.request, filesInPlay })).model);
    const { window, takesImages } = chosen?.model ?? {};
    const request = { ...sources.request, filesInPlay, window };
    const host = { ...sources.host, window, takesImages };
    const context = await loadFromGraph(graph, request);

    const [mentioned, ...everyTime] = await Promise.all([
      references.resolve(mentions, { ...host, filesInPlay: [...(host.filesInPlay ?? []), ...ownFiles] }),
      references.resolve(referencesOfEntries(context.config.context, host), host),
      ...pins.map(async ({ pin, reference }) =>
        (await references.resolve([reference], host)).map((each) => ({ ...each, reference: reference.text, pin })),
      ),
    ]);
    const once = markDuplicates(context.sources);
    const attached = [...everyTime.flat().map(once), ...(called ? [called.attachment] : []), ...mentioned.map(once)];
    const safe = await withoutKnownSecrets(host.gate, attached);
    const pinned = safe.splice(0, everyTime.flat().length);
    const project = { ...sources, host, request, context };
    return { ...(await typed()), chosen, project, pinned, mentioned: safe, ownFiles, withholding, withFiles };
  };
  return withFiles([], choose);
}

export const DUPLICATE: Partial<Attachment> = {
  state: 'duplicate',
  content: '',
  image: undefined,
  tokens: 0,
  problems: [],
};

/** Returns a mapping that empties an attachment which it has seen, and the pin of a rule file that loads whole. */
function markDuplicates(sources: Source[]): (attachment: Pinned) => Pinned {
  const seen = new Set<string>();
  const rules = sources.flatMap(({ state, realPath }) => (state === 'loaded' && realPath ? realPath : []));
  return (attachment) => {
    const { state, key, pin, files } = attachment;
    if (!isSent(state)) return attachment;
    const isRule = pin?.kind === 'file' && files.some((file) => rules.includes(file));
    const isNew = !isRule && seen.size < seen.add(key).size;
    return isNew ? attachment : { ...attachment, ...DUPLICATE };
  };
}

function withoutFolder({ kind, text: reference }: Reference): Attachment {
  const problems = [problem('reference.failed', `${reference} needs an open folder. Open one, or paste the text.`)];
  return { reference, kind, key: reference, state: 'unreadable', content: '', tokens: 0, files: [], problems };
}
