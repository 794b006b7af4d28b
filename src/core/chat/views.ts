import type { DraftView, ModelLabel, RequestView, TurnView } from '../../protocol';
import { sectionsAt, type Conversation, type Turn } from './conversation';
import type { Prepared } from './prepare';
import { joinSections, SEPARATOR, textOf, tokensOf, type Section } from './sections';

export function turnView({ id, text, attachments, notices, reply, status, failure, sent, usage }: Turn): TurnView {
  return {
    id,
    text,
    chips: attachments,
    notices,
    reply: reply.flatMap((part) =>
      (part.type === 'text' || part.type === 'reasoning') && part.text ? [{ type: part.type, text: part.text }] : [],
    ),
    status,
    failure: failure && {
      message: failure.message,
      offersModelChoice: ['connection', 'key', 'model', 'overflow'].includes(failure.kind),
    },
    sent: sent && { model: sent.model, tokens: sent.tokens },
    usage,
  };
}

const allNotices = ({ notices, overflow }: Prepared) =>
  overflow ? [{ severity: 'error' as const, text: overflow }, ...notices] : notices;

export function draftView(prepared: Prepared): DraftView {
  const { chips, budget, rules, ruleNotices } = prepared;
  return { chips, budget, rules: { ...rules, notices: ruleNotices }, notices: allNotices(prepared) };
}

export function previewView(prepared: Prepared, model?: ModelLabel): RequestView {
  const notices = [...allNotices(prepared), ...prepared.ruleNotices];
  return { title: 'Preview', model, notices, ...shown(prepared.sections, prepared.replyTokens) };
}

export function sentView(conversation: Conversation, { sent, notices, usage }: Turn): RequestView | undefined {
  if (!sent) return undefined;
  const request = shown(sectionsAt(conversation, sent.sections), sent.replyTokens);
  return {
    title: 'What was sent',
    model: sent.model,
    notices: [...notices, ...sent.ruleNotices],
    reportedTokens: usage?.inputTokens,
    ...request,
  };
}

function shown(sections: Section[], replyTokens: number) {
  const request = joinSections(sections, replyTokens);
  const speaker = (role: string) => (request.messages.length > 1 ? [`[${role}]`] : []);
  const messages = request.messages.flatMap(({ role, parts }) => [...speaker(role), ...parts.map(textOf)]);
  return {
    parts: sections.map(({ role, label, part, tokens }) => ({ role, label, text: textOf(part), tokens })),
    tokens: tokensOf(sections),
    asText: [request.system, ...messages].filter(Boolean).join(SEPARATOR),
    asJson: JSON.stringify(request, undefined, 2),
  };
}
