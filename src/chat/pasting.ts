import type { Conversation } from '../core/conversation/conversation';
import { formatReference } from '../core/references/format';
import { parseReferences } from '../core/references/grammar';
import type { Reference } from '../core/references/reference';
import type { PastedFile } from '../protocol';
import type { ChatHost } from './host';
import { readAllPins } from './storedChats';

/** Keeps a copy of each file, and writes its reference in the message box. */
export async function pasteFiles(host: ChatHost, files: PastedFile[]): Promise<void> {
  if (!host.project()) throw new Error('Attachments need an open folder. Open one first.');
  const references = [];
  for (const { name, base64 } of files) {
    if (base64 === undefined)
      host.warn(`${name} was not attached: it is over 10 MB, a folder, or unreadable. Name it with @ instead.`);
    else references.push(formatReference({ kind: 'pasted', value: await host.pasted.save(name, base64) }));
  }
  if (references.length > 0) host.panel.post({ type: 'addToDraft', text: references.join(' ') });
}

const referencesIn = ({ turns, shelved }: Conversation): Reference[] =>
  [...turns, ...shelved.flat()].flatMap(({ text }) => parseReferences(text));

/** Each copy has a folder of its own, however the rest of its name is written. */
const copyOf = ({ kind, value }: Pick<Reference, 'kind' | 'value'>): string =>
  kind === 'pasted' ? (value.split('/')[0] ?? '') : '';

/** For a conversation that is deleted. A copy stays while a pin, the message box or another conversation names it. */
export async function removePastedFiles(host: ChatHost, deleted: Conversation): Promise<void> {
  const unused = new Map(
    referencesIn(deleted)
      .filter(copyOf)
      .map((reference) => [copyOf(reference), reference.value]),
  );
  const keep = (used: Pick<Reference, 'kind' | 'value'>[]) => used.forEach((each) => unused.delete(copyOf(each)));
  keep([...(await readAllPins(host)).values()].flat());
  keep(parseReferences(host.recall('draft')));
  for (const { id } of (await host.conversations.list()).rows) {
    if (unused.size === 0) return;
    const other = await host.conversations.open(id);
    if (other) keep(referencesIn(other));
  }
  for (const saved of unused.values()) await host.pasted.remove(saved);
}
