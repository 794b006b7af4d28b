import { foldName } from '../../workspace/paths';
import { invalid, unavailable } from '../failures';
import { formatReference } from '../format';
import { fuzzyMatches } from '../matching';
import { redacted } from '../redaction';
import type { ReferenceHost, Resolver } from '../reference';

export const resolveChat: Resolver = async (reference, host) => {
  if (!host.chats) return unavailable(reference);
  const value = reference.isId ? await host.chats.titleOf(reference.value) : reference.value;
  if (value === undefined) return invalid(reference, 'was deleted. Drop its pin');
  const titles = await listChats(host);
  const title = titles.includes(value) ? value : titles.find((each) => foldName(each) === foldName(value));
  const transcript = title === undefined ? undefined : await host.chats.transcript(title);
  if (transcript !== undefined)
    return { ...(await redacted(host.gate, reference, transcript)), key: `chat:${title}`, language: 'md' };
  const nearest = fuzzyMatches(value, titles, (each) => each)[0]?.item;
  const remedy = nearest
    ? `Write ${formatReference({ kind: 'chat', value: nearest })} if you mean that one`
    : 'Pick one from the list after @chat:';
  return invalid(reference, `names no conversation. ${remedy}`);
};

export const listChats = async ({ chats }: ReferenceHost): Promise<string[]> => [...new Set(await chats?.titles())];
