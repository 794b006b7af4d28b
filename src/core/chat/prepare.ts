import type { Budget, Chip, Notice } from '../../protocol';
import type { Briefing } from '../agent/briefing';
import type { ProjectContext } from '../context/projectContext';
import type { Problem } from '../problems';
import { attachmentTokensFor, crowdingProblems } from '../references/budget';
import { typedSecretProblems } from '../references/expand';
import { isSent } from '../state';
import { grouped } from '../text';
import { DEFAULT_WINDOW, formatTokens, loadTokenCounter, tokensOf, type CountTokens } from '../tokens';
import { attach } from './attached';
import type { ModelInfo, ToolSchema } from './backend';
import type { Conversation, Turn } from './conversation';
import { gather, gatherWithoutFolder, type Gathered, type Sources } from './gather';
import { exchangesOf, fitHistory, refreshed } from './history';
import { type Section } from './sections';
import { standingSections } from './standing';
import { offerTools, type Offer } from './toolOffer';
import { distinctNotices, noticeOf } from './warnings';

export interface RequestJob {
  conversation: Conversation;
  /** The turns before this one. */
  earlier: Turn[];
  text: string;
  model?: Pick<ModelInfo, 'window' | 'hasSystemRole' | 'takesImages' | 'takesTools'>;
  /** For an agent that has the earlier turns already. */
  omitsHistory?: boolean;
  /** Absent with no folder open. */
  sources?: Sources;
}

/** One request, and all that there is to say about it. The chips, the preview and the model get the same one. */
export interface Prepared {
  sections: Section[];
  /** All that stands before the history: the instruction, the rules and the pins. */
  standing: Section[];
  history: Section[];
  /** The last of `sections`: what was typed, then each attachment. */
  message: Section[];
  tokens: number;
  replyTokens: number;
  /** Why it cannot be sent: even its least exceeds the window. */
  overflow?: string;
  chips: Chip[];
  notices: Notice[];
  /** Apart, because they are the same turn after turn. */
  ruleNotices: Notice[];
  budget: Budget;
  rules: { files: number; tokens: number };
  folder?: string;
  filesInPlay: string[];
  /** Those that the message and the pins bring into play. */
  ownFiles: string[];
  turnsLeftOut: number;
  tools: ToolSchema[];
  context?: ProjectContext;
  sources?: Sources;
  /** Set for an agent, whose `sections` are then only what it lacks. */
  briefing?: Briefing;
  /** The same request with other rules, leaving `spare` tokens free if it can. */
  layOut(context: ProjectContext | undefined, spare: number): Prepared;
}

const MOST_FOR_REPLY = 16_000;

export const replyTokensFor = (window: number): number => Math.min(MOST_FOR_REPLY, Math.floor(window / 5));

/** All that took time to find out. Laying it out takes none. */
interface Material {
  gathered: Gathered;
  offer: Offer;
  typedSecrets: Problem[];
  count: CountTokens;
}

export async function prepareRequest(job: RequestJob): Promise<Prepared> {
  const { text, model, sources } = job;
  const count = await loadTokenCounter();
  const gathered = sources ? await gather(text, sources) : gatherWithoutFolder(text);
  const offer = offerTools(model, gathered.context, count);
  return layOut(job, { gathered, offer, typedSecrets: await typedSecretProblems(text), count }, 0);
}

/** Room goes to the reply, the tools, the rules, the first and the new message, the new attachments, and then history. */
function layOut(job: RequestJob, material: Material, spare: number): Prepared {
  const { conversation, earlier, text, model, sources } = job;
  const { gathered, offer, typedSecrets, count } = material;
  const { context, folder, ownFiles } = gathered;
  const { tools, schemas } = offer;
  const window = model?.window ?? DEFAULT_WINDOW;
  const replyTokens = replyTokensFor(window);

  const standing = standingSections(model?.hasSystemRole === false ? 'user' : 'system', context, tools, count);
  const room = window - replyTokens - tokensOf(schemas) - tokensOf(standing) - spare;
  const pinnedKeys = new Set(gathered.pinned.filter(({ state }) => isSent(state)).map(({ key }) => key));
  const stored = job.omitsHistory ? [] : exchangesOf(conversation, earlier, tools.length > 0, count);
  const past = refreshed(stored, pinnedKeys, model?.takesImages ?? false, count);
  const { exchanges } = past;
  const leastHistory = tokensOf(fitHistory(exchanges, 0, count).sections);
  const attachedRoom = { attachments: attachmentTokensFor(window), total: room - leastHistory };
  const attached = attach(text, `Message ${earlier.length + 1}`, gathered, attachedRoom, count);
  const { pinned, message, attachments, chips } = attached;
  const history = fitHistory(exchanges, room - tokensOf(pinned) - tokensOf(message), count);

  const sections = [...schemas, ...standing, ...pinned, ...history.sections, ...message];
  const tokens = tokensOf(sections);
  const attachmentTokens = tokensOf(pinned) + tokensOf(message.slice(1));
  const problems = [...typedSecrets, ...crowdingProblems(attachments, window)];
  const overflow =
    `This request needs ${formatTokens(tokens)}, and the model's window of ${grouped(window)} has room for ` +
    `${grouped(window - replyTokens)} beside the reply. Shorten the message, ${gathered.pinned.some(({ pin }) => pin) ? '/drop pins, ' : ''}` +
    `${exchanges.length > 0 ? 'start a new chat, ' : ''}or choose a model with a larger window.`;
  return {
    sections,
    standing: [...standing, ...pinned],
    history: history.sections,
    message,
    tokens,
    replyTokens,
    overflow: tokens + replyTokens > window ? overflow : undefined,
    chips,
    notices: distinctNotices([
      ...attached.notices,
      ...problems.map((problem) => noticeOf(problem, 'Your message')),
      ...offer.notices,
      ...past.notices,
      ...history.notices,
    ]),
    ruleNotices: ruleNoticesOf(context),
    budget: {
      window,
      windowIsKnown: model?.window !== undefined,
      rules: tokensOf(standing),
      attachments: attachmentTokens,
      history: tokens - tokensOf(schemas) - tokensOf(standing) - attachmentTokens,
      reserved: replyTokens + tokensOf(schemas),
    },
    rules: { files: context?.sources.filter(({ state }) => isSent(state)).length ?? 0, tokens: context?.tokens ?? 0 },
    folder,
    filesInPlay: context?.keptInPlay ?? [],
    ownFiles,
    turnsLeftOut: history.turnsLeftOut,
    tools,
    context,
    sources,
    layOut: (context, spare) => layOut(job, { ...material, gathered: { ...gathered, context } }, spare),
  };
}

export function ruleNoticesOf(context?: ProjectContext): Notice[] {
  const problems = context?.problems.filter(({ severity }) => severity !== 'hint') ?? [];
  return distinctNotices(problems.map((problem) => noticeOf(problem, problem.path ?? 'The project')));
}
