import type { Budget, Chip, Notice } from '../../protocol';
import { isSent } from '../base/state';
import { grouped } from '../base/text';
import { DEFAULT_WINDOW, formatTokens, tokensOf, type CountTokens } from '../base/tokens';
import { flattenSources, type ContextSection } from '../context/projectContext';
import type { Conversation, Turn } from '../conversation/conversation';
import { secretsOf } from '../conversation/conversationSecrets';
import type { ModelInfo, ToolSchema } from '../model/messages';
import { gated, section, type GatedSection, type Section } from '../model/sections';
import { attachmentTokensFor, crowdingProblems } from '../references/budget';
import { toolsFor } from '../tools/tools';
import type { AgentDelivery } from './agentMemory';
import { fitMessage } from './attachmentSections';
import { changeNews } from './changeNews';
import type { Gathered } from './gather';
import { exchangesOf, fitHistory, refreshed, withoutPinnedLines } from './history';
import { instructionFor } from './instructions';
import { distinctNotices, noticeOf, ruleNoticesOf } from './notices';
import { roomOf } from './room';

/** Where a request stands in its conversation. */
export interface RequestPlace {
  conversation: Conversation;
  /** The turns before this one. */
  earlier: Turn[];
}

export interface LayOutOptions {
  /** Tokens to leave free, if it can. */
  spare?: number;
  /** In place of the tools that the model and the project allow. */
  tools?: ToolSchema[];
  /** For an agent that has the earlier turns already. */
  omitsHistory?: boolean;
}

/** One request, and all that there is to say about it. The chips, the preview and the model get the same one. */
export interface Prepared extends RequestPlace {
  gathered: Gathered;
  sections: GatedSection[];
  /** What `context:` and the pins attach. */
  pinned: Section[];
  history: Section[];
  /** The last of `sections`: what was typed, then each attachment. */
  message: Section[];
  /** The same for later requests, with what was mentioned but left to a pin, which may be dropped by then. */
  messageToKeep: GatedSection[];
  /** What `message` says of earlier changes to files. */
  toldUndone?: Turn['toldUndone'];
  tools: ToolSchema[];
  tokens: number;
  replyTokens: number;
  /** Why it cannot be sent: even its least exceeds the window. */
  overflow?: string;
  chips: Chip[];
  notices: Notice[];
  /** Apart, because they are the same turn after turn. */
  ruleNotices: Notice[];
  budget: Budget;
  turnsLeftOut: number;
  /** Set for an agent, whose `sections` are then only what it lacks. */
  delivery?: AgentDelivery;
}

// Below this the schemas and the rules leave no room for a result.
const LEAST_WINDOW_FOR_TOOLS = 4000;
const NO_ROOM_FOR_TOOLS = `The model gets no tools, since its window is under ${grouped(LEAST_WINDOW_FOR_TOOLS)} tokens.`;

export const canUseTools = ({ takesTools, window = DEFAULT_WINDOW }: ModelInfo): boolean =>
  takesTools && window >= LEAST_WINDOW_FOR_TOOLS;

/**
 * Cuts what was gathered to the window. It reads nothing, so it is cheap to do again. Room goes to the reply, the
 * tools, the rules, the first and the new message, the new attachments, and then history.
 */
export function layOut(place: RequestPlace, gathered: Gathered, options: LayOutOptions = {}): Prepared {
  const { conversation, earlier } = place;
  const { typedSecrets, count } = gathered;
  const [model, context] = [gathered.chosen?.model, gathered.project?.context];
  const { window, replyTokens, reserved, ratio, input } = roomOf(gathered.chosen, conversation);
  const corrected = (estimate: number) => Math.round(estimate * ratio);

  const allowed =
    options.tools ?? (model?.takesTools && context ? toolsFor(context.config, gathered.project?.host.gate.policy) : []);
  const tools = model && canUseTools(model) ? allowed : [];
  const schemas = tools.length > 0 ? [section('tools', 'Tools', JSON.stringify(tools), count)] : [];
  const role = model?.hasSystemRole === false ? 'user' : 'system';
  const instruction = instructionFor(
    tools.some(({ name }) => name === 'read_file'),
    context?.config.theory,
  );
  const gate = (each: Section) => gated(each, secretsOf(conversation), count);
  const rules = [
    section(role, 'Standing instruction', instruction, count),
    ...(context?.sections ?? []).map((each) => gate(ruleSection(role, each, count))),
  ];

  const room = input - tokensOf(schemas) - tokensOf(rules) - (options.spare ?? 0);
  const past = refreshed(options.omitsHistory ? [] : exchangesOf(earlier, tools.length > 0, gathered), gathered);
  const { exchanges } = past;
  const leastHistory = tokensOf(fitHistory(exchanges, 0, count).sections);
  const news = changeNews(conversation, earlier, gathered);
  const told = news ? [{ ...section('user', 'Changes to files', news.text, count), drawnFrom: news.drawnFrom }] : [];
  const attachedRoom = { attachments: attachmentTokensFor(window), total: room - leastHistory - tokensOf(told) };
  const attached = fitMessage(`Message ${earlier.length + 1}`, gathered, attachedRoom);
  const { pinned, attachments, chips } = attached;
  const message = [...attached.message, ...told];
  const unrepeated = withoutPinnedLines(exchanges, earlier, attachments.slice(0, gathered.pinned.length), count);
  const history = fitHistory(unrepeated, room - tokensOf(pinned) - tokensOf(message), count);

  const sections = [...schemas, ...rules, ...pinned, ...history.sections, ...message].map(gate);
  const tokens = tokensOf(sections);
  const attachmentTokens = tokensOf(pinned) + tokensOf(message.slice(1));
  const problems = [...typedSecrets, ...crowdingProblems(attachments, window)];
  const overflow =
    `This request needs ${formatTokens(corrected(tokens))}, and the model's window of ${grouped(window)} has room for ` +
    `${grouped(window - reserved)} beside the reply. Shorten the message, ${gathered.pinned.some(({ pin }) => pin) ? '/drop pins, ' : ''}` +
    `${exchanges.length > 0 ? 'start a new chat, ' : ''}or choose a model with a larger window.`;
  return {
    conversation,
    earlier,
    gathered,
    sections,
    pinned,
    history: history.sections,
    message,
    messageToKeep: [
      ...message,
      ...attached.leftToPins,
      ...pinned.filter(({ key }) => gathered.mentioned.some((each) => each.key === key)),
    ].map(gate),
    toldUndone: news?.told,
    tokens,
    replyTokens,
    overflow: tokens > input ? overflow : undefined,
    chips,
    notices: distinctNotices([
      ...(gathered.project?.notices ?? []),
      ...attached.notices,
      ...problems.map((problem) => noticeOf(problem, 'Your message')),
      ...(tools.length < allowed.length ? [{ severity: 'hint' as const, text: NO_ROOM_FOR_TOOLS }] : []),
      ...past.notices,
      ...history.notices,
    ]),
    ruleNotices: ruleNoticesOf(context),
    budget: {
      window,
      windowIsKnown: model?.window !== undefined,
      rules: corrected(tokensOf(rules)),
      attachments: corrected(attachmentTokens),
      history: corrected(tokens - tokensOf(schemas) - tokensOf(rules) - attachmentTokens),
      tools: corrected(tokensOf(schemas)),
      reserved,
    },
    turnsLeftOut: history.turnsLeftOut,
    tools,
  };
}

export function ruleSection(
  role: Section['role'],
  { label, text, source }: ContextSection,
  count: CountTokens,
): Section {
  const files = flattenSources(source ? [source] : []).filter(({ state }) => isSent(state));
  const drawnFrom = files.flatMap(({ realPath }) => realPath ?? []);
  return { ...section(role, label, text, count), ...(source && { drawnFrom }) };
}
