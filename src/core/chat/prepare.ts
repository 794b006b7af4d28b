import type { Budget, Chip, Notice } from '../../protocol';
import type { ProjectContext } from '../context/projectContext';
import { attachmentTokensFor, crowdingProblems } from '../references/budget';
import { typedSecretProblems } from '../references/expand';
import { isSent } from '../state';
import { DEFAULT_WINDOW, formatTokens, loadTokenCounter } from '../tokens';
import { attach } from './attached';
import type { ModelInfo } from './backend';
import type { Conversation, Turn } from './conversation';
import { gather, gatherWithoutFolder, type Sources } from './gather';
import { exchangesOf, fitHistory, refreshed } from './history';
import { tokensOf, type Section } from './sections';
import { standingSections } from './standing';
import { distinctNotices, noticeOf } from './warnings';

export interface RequestJob {
  conversation: Conversation;
  /** The turns before this one. */
  earlier: Turn[];
  text: string;
  model?: Pick<ModelInfo, 'window' | 'hasSystemRole' | 'takesImages'>;
  /** Absent with no folder open. */
  sources?: Sources;
}

/** One request, and all that there is to say about it. The chips, the preview and the model get the same one. */
export interface Prepared {
  sections: Section[];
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
}

const MOST_FOR_REPLY = 16_000;

export const replyTokensFor = (window: number): number => Math.min(MOST_FOR_REPLY, Math.floor(window / 5));

/** Room goes to the reply, the rules, the first and the new message, the new attachments, and then history. */
export async function prepareRequest({ conversation, earlier, text, model, sources }: RequestJob): Promise<Prepared> {
  const count = await loadTokenCounter();
  const gathered = sources ? await gather(text, sources) : gatherWithoutFolder(text);
  const { context, folder, ownFiles } = gathered;
  const window = model?.window ?? DEFAULT_WINDOW;
  const replyTokens = replyTokensFor(window);

  const standing = standingSections(model?.hasSystemRole === false ? 'user' : 'system', context, count);
  const room = window - replyTokens - tokensOf(standing);
  const pinnedKeys = new Set(gathered.pinned.filter(({ state }) => isSent(state)).map(({ key }) => key));
  const past = refreshed(exchangesOf(conversation, earlier, count), pinnedKeys, model?.takesImages ?? false, count);
  const { exchanges } = past;
  const leastHistory = tokensOf(fitHistory(exchanges, 0, count).sections);
  const attachedRoom = { attachments: attachmentTokensFor(window), total: room - leastHistory };
  const attached = attach(text, `Message ${earlier.length + 1}`, gathered, attachedRoom, count);
  const { pinned, message, attachments, chips } = attached;
  const history = fitHistory(exchanges, room - tokensOf(pinned) - tokensOf(message), count);

  const sections = [...standing, ...pinned, ...history.sections, ...message];
  const tokens = tokensOf(sections);
  const attachmentTokens = tokensOf(pinned) + tokensOf(message.slice(1));
  const problems = [...(await typedSecretProblems(text)), ...crowdingProblems(attachments, window)];
  const overflow =
    `This request needs ${formatTokens(tokens)}, and the model's window of ${window.toLocaleString('en-US')} has room for ` +
    `${(window - replyTokens).toLocaleString('en-US')} beside the reply. Shorten the message, ${gathered.pinned.some(({ pin }) => pin) ? '/drop pins, ' : ''}` +
    `${exchanges.length > 0 ? 'start a new chat, ' : ''}or choose a model with a larger window.`;
  return {
    sections,
    message,
    tokens,
    replyTokens,
    overflow: tokens + replyTokens > window ? overflow : undefined,
    chips,
    notices: distinctNotices([
      ...attached.notices,
      ...problems.map((problem) => noticeOf(problem, 'Your message')),
      ...past.notices,
      ...history.notices,
    ]),
    ruleNotices: ruleNotices(context),
    budget: {
      window,
      windowIsKnown: model?.window !== undefined,
      rules: tokensOf(standing),
      attachments: attachmentTokens,
      history: tokens - tokensOf(standing) - attachmentTokens,
      reserved: replyTokens,
    },
    rules: { files: context?.sources.filter(({ state }) => isSent(state)).length ?? 0, tokens: context?.tokens ?? 0 },
    folder,
    filesInPlay: [...new Set([...(sources?.request.filesInPlay ?? []), ...ownFiles])],
    ownFiles,
  };
}

function ruleNotices(context?: ProjectContext): Notice[] {
  const problems = context?.problems.filter(({ severity }) => severity !== 'hint') ?? [];
  return distinctNotices(problems.map((problem) => noticeOf(problem, problem.path ?? 'The project')));
}
