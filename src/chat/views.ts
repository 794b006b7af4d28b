import { isSent } from '../core/base/state';
import { SEPARATOR } from '../core/base/text';
import { tokensOf } from '../core/base/tokens';
import { changedFilesOf } from '../core/conversation/changes';
import { sectionsAt, type Conversation, type Sent, type Turn } from '../core/conversation/conversation';
import { blocksOf, endedEarly } from '../core/conversation/reply';
import { isAnswered } from '../core/conversation/transcript';
import { versionCount } from '../core/conversation/versions';
import { AGENT_CAVEAT } from '../core/model/agentSession';
import { joinSections, textOf, type GatedSection, type Section } from '../core/model/sections';
import { deliveryNotices } from '../core/request/agentRequest';
import type { Prepared } from '../core/request/layOut';
import type { DraftView, Notice, RequestView, TurnView } from '../protocol';

export function turnView(conversation: Conversation, turn: Turn): TurnView {
  const { id, text, attachments, notices, status, failure, sent, usage, summarizes, theory } = turn;
  const count = versionCount(conversation, id);
  return {
    id,
    text,
    chips: attachments,
    // The composer makes the offer, for as long as it holds.
    notices: withoutCompact(notices),
    reply: blocksOf(turn),
    status,
    failure: failure && {
      message: failure.message,
      offersModelChoice: ['connection', 'key', 'model', 'overflow'].includes(failure.kind),
    },
    changed: turn.changes && changedFilesOf([turn]),
    canContinue: status === 'done' && endedEarly(turn) && isAnswered(turn),
    sent: sent && costOf(conversation, sent),
    usage,
    summarizes,
    theory: theory && { occasion: theory.occasion, isByAgent: (sent?.message.length ?? 0) > 0 },
    versions: count > 1 ? { current: turn.version, count } : undefined,
  };
}

function costOf(conversation: Conversation, { model, tokens, earlier = [] }: Sent): TurnView['sent'] {
  return { model, tokens: tokens + tokensOf(sectionsAt(conversation, earlier.flat())), requests: earlier.length + 1 };
}

const withoutCompact = (notices: Notice[]): Notice[] =>
  notices.map((notice) => (notice.offersCompact ? { ...notice, offersCompact: false } : notice));

function allNotices({ notices, overflow, delivery }: Prepared): Notice[] {
  const all = overflow ? [{ severity: 'error' as const, text: overflow }, ...notices] : notices;
  // An agent keeps its own history.
  return delivery ? withoutCompact(all) : all;
}

export function draftView(prepared: Prepared): DraftView {
  const { chips, budget, ruleNotices, gathered } = prepared;
  const { sources = [], tokens = 0 } = gathered.project?.context ?? {};
  const rules = { files: sources.filter(({ state }) => isSent(state)).length, tokens, notices: ruleNotices };
  const session = gathered.chosen?.session;
  const expected = prepared.delivery?.expected ?? [];
  const agent = session && { caveat: AGENT_CAVEAT, expected, choices: session.choices };
  return { chips, budget, rules, notices: allNotices(prepared), agent };
}

export function previewView(prepared: Prepared): RequestView {
  const model = prepared.gathered.chosen?.model;
  const notices = [...allNotices(prepared), ...prepared.ruleNotices, ...deliveryNotices(prepared.delivery)];
  const results = prepared.chips.findLast((chip) => chip.results)?.results;
  return { title: 'Preview', model, notices, results, ...shown(prepared.sections, prepared.replyTokens) };
}

export function sentView(conversation: Conversation, { sent, notices, usage }: Turn): RequestView | undefined {
  if (!sent) return undefined;
  const requests = [...(sent.earlier ?? []), sent.sections].map((each) =>
    shown(sectionsAt(conversation, each), sent.replyTokens),
  );
  return {
    title: 'What was sent',
    model: sent.model,
    notices: [...notices, ...sent.ruleNotices],
    reportedTokens: sent.earlier ? undefined : usage?.inputTokens,
    ...(requests.length === 1 && requests[0] ? requests[0] : shownTogether(requests)),
  };
}

function shownTogether(requests: ReturnType<typeof shown>[]) {
  return {
    parts: requests.flatMap(({ parts }, index) =>
      parts.map((part) => ({ ...part, label: `Request ${index + 1}: ${part.label}` })),
    ),
    tokens: tokensOf(requests),
    asText: requests.map(({ asText }, index) => `[request ${index + 1}]${SEPARATOR}${asText}`).join(SEPARATOR),
    asJson: `[${requests.map(({ asJson }) => asJson).join(',\n')}]`,
  };
}

function shown(sections: Section[], replyTokens: number) {
  // They passed the gate when they were sent, and this request is only shown.
  const request = joinSections(sections as GatedSection[], replyTokens);
  const speaker = (role: string) => (request.messages.length > 1 ? [`[${role}]`] : []);
  const messages = request.messages.flatMap(({ role, parts }) => [...speaker(role), ...parts.map(textOf)]);
  return {
    parts: sections.map(({ role, label, part, tokens }) => ({ role, label, text: textOf(part), tokens })),
    tokens: tokensOf(sections),
    asText: [request.system, ...messages].filter(Boolean).join(SEPARATOR),
    asJson: JSON.stringify(request, undefined, 2),
  };
}
