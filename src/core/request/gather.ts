import type { Notice } from '../../protocol';
import { problem, type Problem } from '../base/problems';
import { isSent } from '../base/state';
import { loadTokenCounter, type CountTokens } from '../base/tokens';
import { referencesOfEntries } from '../context/entryReferences';
import { withUserFiles } from '../context/formats/userFiles';
import type { IncludeGraph } from '../context/includes/includeGraph';
import { loadSelection, openGraph, selectContext, type ContextSelection } from '../context/loader';
import type { ContextRequest, ProjectContext, Source } from '../context/projectContext';
import { call } from '../context/skills/call';
import type { Callable } from '../context/skills/callables';
import type { Conversation } from '../conversation/conversation';
import { secretsOf } from '../conversation/conversationSecrets';
import type { ChosenModel } from '../model/backend';
import { parseReferences } from '../references/grammar';
import { bringsFiles, kindNamed } from '../references/kinds';
import type { Attachment, Reference, ReferenceHost, Resolved } from '../references/reference';
import { CALLED, renderAttachment } from '../references/render';
import {
  questionOf,
  ReferenceResolver,
  typedReferences,
  typedSecretProblems,
  withoutKnownSecrets,
} from '../references/resolve';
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

/** A message that is being sent. One is kept for a whole turn, whose tool calls make it read again. */
export interface OutgoingMessage {
  conversation: Conversation;
  text: string;
  /** Gives the project with a new gate each time, or nothing when no folder is open. */
  openProject(): Promise<ProjectSources | undefined>;
  /** Set by the first reading, so that no reference is resolved again unless it is now refused. */
  resolver?: ReferenceResolver;
}

/** What is known of a message before its model is chosen. */
export interface MessageRules {
  sources: ProjectSources;
  selection: ContextSelection;
  resolver: ReferenceResolver;
  mentions: Reference[];
  /** The skill or command that the message starts with. */
  called?: Attachment;
  ownFiles: string[];
  withholding: Withholding;
}

/** All that a request is made of, read but not yet cut to size. */
export interface Gathered {
  message: OutgoingMessage;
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
}

/** The skill or command that a message starts with. */
export interface SlashCall {
  callable: Callable;
  argument: string;
  /** What the chat attaches for it. */
  supplement?: { label: string; resolve(host: ReferenceHost, request: ContextRequest): Promise<Resolved> };
}

/**
 * The first step of a request. The files that are mentioned or pinned decide which rules apply, and those may prefer a
 * model. Undefined when no folder is open.
 */
export async function selectRulesFor(
  message: OutgoingMessage,
  moreFiles: string[] = [],
): Promise<MessageRules | undefined> {
  const { conversation, text } = message;
  const sources = await message.openProject();
  if (!sources) return undefined;
  const { host, request, slashCall } = sources;
  const graph = await openGraph(host.gate, request);
  const called = slashCall && (await calledInMessage(graph, slashCall, await loadTokenCounter()));
  const mentions = [...(await typedReferences(text, host)), ...(called?.references ?? [])];
  const asked = slashCall?.argument || called?.attachment.content || text;
  const resolver = (message.resolver ??= new ReferenceResolver(await questionOf(asked, host)));
  const gate = await withUserFiles(host.gate, request);
  const withholding = await Withholding.judge(conversation, gate, await resolver.drawnFrom());
  await resolver.forget((path) => withholding.files.has(path));

  const naming = [...sources.pins.map((pin) => referenceOfPin(pin, host)), ...mentions].filter(bringsFiles);
  const named = await resolver.resolve(naming, { ...host, takesImages: true });
  const ownFiles = [...new Set(named.flatMap(({ files }) => files))];
  const filesInPlay = [...new Set([...(request.filesInPlay ?? []), ...ownFiles, ...moreFiles])];
  const selection = await selectContext(graph, { ...request, filesInPlay });
  return { sources, selection, resolver, mentions, called: called?.attachment, ownFiles, withholding };
}

/** The second step, once the model is chosen: loads the rules and resolves the other references for its window. */
export async function gather(
  message: OutgoingMessage,
  rules: MessageRules | undefined,
  chosen?: ChosenModel,
): Promise<Gathered> {
  const attached = await (rules ? attachmentsIn(rules, chosen) : attachmentsWithoutFolder(message));
  const typedSecrets = await typedSecretProblems(message.text, secretsOf(message.conversation));
  return { ...attached, message, text: message.text, chosen, typedSecrets, count: await loadTokenCounter() };
}

type Attachments = Pick<Gathered, 'project' | 'pinned' | 'mentioned' | 'ownFiles' | 'withholding'>;

async function attachmentsIn(rules: MessageRules, chosen?: ChosenModel): Promise<Attachments> {
  const { sources, selection, resolver, mentions, called, ownFiles, withholding } = rules;
  const { window, takesImages } = chosen?.model ?? {};
  const host = { ...sources.host, window, takesImages };
  const request = { ...selection.request, window };
  const context = await loadSelection({ ...selection, request });
  const supplement = called?.state === 'loaded' ? sources.slashCall?.supplement : undefined;
  const [supplied, mentioned, ...everyTime] = await Promise.all([
    supplement ? resolver.supply(supplement.label, () => supplement.resolve(host, request), host) : [],
    resolver.resolve(mentions, { ...host, filesInPlay: [...(host.filesInPlay ?? []), ...ownFiles] }),
    resolver.resolve(referencesOfEntries(context.config.context, host), host),
    ...sources.pins.map(async (pin) => {
      const reference = referenceOfPin(pin, host);
      return (await resolver.resolve([reference], host)).map((each) => ({ ...each, reference: reference.text, pin }));
    }),
  ]);
  const once = markDuplicates(context.sources);
  const attached = [...everyTime.flat().map(once), ...(called ? [called] : []), ...supplied, ...mentioned.map(once)];
  const safe = await withoutKnownSecrets(host.gate, attached);
  const pinned = safe.splice(0, everyTime.flat().length);
  return { project: { ...sources, host, request, context }, pinned, mentioned: safe, ownFiles, withholding };
}

async function attachmentsWithoutFolder({ conversation, text }: OutgoingMessage): Promise<Attachments> {
  const references = parseReferences(text).filter(({ kind }) => kind !== 'path');
  const withholding = await Withholding.judge(conversation, undefined);
  return { pinned: [], mentioned: references.map(withoutFolder), ownFiles: [], withholding };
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

/** Its text as the message's first attachment, and the references in that text. */
async function calledInMessage(graph: IncludeGraph, { callable, argument }: SlashCall, count: CountTokens) {
  const reference = `/${callable.name}`;
  const called = { ...(await call(graph, callable, argument)), reference, kind: CALLED };
  const tokens = called.state === 'loaded' ? count(renderAttachment(called)) : 0;
  const attachment: Attachment = { ...called, key: `${reference} ${argument}`, tokens, files: [] };

  const typed = new Set(parseReferences(argument).map(({ text }) => text));
  const origin = graph.gate.placeOf(callable.file);
  const references = parseReferences(called.content)
    .filter(({ text }) => !typed.has(text))
    // With an origin, what only the user may ask for is refused.
    .map((each): Reference => (kindNamed(each.kind)?.userOnly ? { ...each, origin } : each));
  return { attachment, references };
}
