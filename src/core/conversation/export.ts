import type { DiffView } from '../../protocol';
import { fenced } from '../base/text';
import { KnownSecrets } from '../workspace/knownSecrets';
import { hideKnownSecrets, redactSecrets } from '../workspace/secrets';
import { titleOf, type Conversation, type ReplyPart, type Turn } from './conversation';
import { secretsOf } from './conversationSecrets';

/** For people to pass on: secrets are hidden, attachments are only named, and replaced versions come last. */
export async function exportAsMarkdown(conversation: Conversation): Promise<string> {
  const others = conversation.shelved.flatMap((turns) => [
    `# Version ${turns[0]?.version} of a turn, and what followed it`,
    ...turns.flatMap(blocksOf),
  ]);
  const blocks = [`# ${titleOf(conversation)}`, ...conversation.turns.flatMap(blocksOf), ...others];
  const known = new KnownSecrets(secretsOf(conversation).all);
  // One by one, so that a key which was cut off takes no later block with it.
  const redacted = await Promise.all(blocks.map(async (block) => (await redactSecrets(block, undefined, known)).text));
  return `${hideKnownSecrets(redacted.join('\n\n'), known).text}\n`;
}

function blocksOf({ text, attachments, sent, reply, status, failure, summarizes, theory }: Turn): string[] {
  const names = attachments.map(({ label, state }) => (state === 'loaded' ? label : `${label} (${state})`));
  const speaker = theory ? 'THEORY.MD' : summarizes === undefined ? 'Hermes' : 'Summary of earlier turns';
  return [
    ...(summarizes === undefined && text ? ['## You', closed(text)] : []),
    ...(names.length > 0 ? [`Attached: ${names.join(', ')}`] : []),
    `## ${speaker}${sent ? ` (${sent.model.model})` : ''}`,
    ...reply.flatMap(blockOf),
    ...(status === 'done' ? [] : [`> ${failure ? `Failed: ${failure.message}` : 'This reply is unfinished.'}`]),
  ];
}

const diffsOf = (diffs: DiffView[]) =>
  diffs.map(({ path, lines, redacted = lines }) => `${path}:\n\n${fenced(redacted.join('\n'), 'diff')}`);

function blockOf(part: ReplyPart): string | [] {
  switch (part.type) {
    case 'text':
      return closed(part.text);
    case 'reasoning':
      return part.text ? `Reasoning:\n\n${part.text.replace(/^/gm, '> ')}` : [];
    case 'toolCall':
      return `Called ${part.name}:\n\n${fenced(part.input, 'json')}`;
    case 'toolResult':
      return `${part.isError ? 'Error' : 'Result'}:\n\n${fenced(part.text)}`;
    case 'call':
      return [`${part.title} (${part.status})`, ...diffsOf(part.diffs), part.output && fenced(part.output)]
        .filter(Boolean)
        .join('\n\n');
    case 'prompt':
      return [part.title, ...diffsOf(part.diffs), `> ${part.outcome ?? 'Not answered yet'}`].join('\n\n');
    case 'plan':
      return part.entries.map(({ text, status }) => `- [${status === 'done' ? 'x' : ' '}] ${text}`).join('\n');
    case 'image':
      return `[${part.mediaType}]`;
  }
}

/** A reply that was stopped inside a code block would swallow the rest of the file. */
function closed(markdown: string): string {
  let open: string | undefined;
  for (const [, fence = '', rest = ''] of markdown.matchAll(/^(`{3,}|~{3,})(.*)$/gm)) {
    if (!open) open = rest.includes('`') ? undefined : fence;
    else if (fence.startsWith(open) && !rest.trim()) open = undefined;
  }
  return open ? `${markdown.trimEnd()}\n${open}` : markdown;
}
