import type { Conversation } from '../core/conversation/conversation';
import { formatReference } from '../core/references/format';
import { parseReferences } from '../core/references/grammar';
import type { PastedFile } from '../protocol';
import type { ChatHost } from './host';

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

/** For a conversation that is deleted. */
export async function removePastedFiles(host: ChatHost, { turns, shelved }: Conversation): Promise<void> {
  for (const { kind, value } of [...turns, ...shelved.flat()].flatMap(({ text }) => parseReferences(text)))
    if (kind === 'pasted') await host.pasted.remove(value);
}
