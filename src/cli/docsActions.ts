import fs from 'node:fs';
import path from 'node:path';
import { messageOf } from '../core/base/problems';
import { Unapproved } from '../core/references/docs/crawl';
import { entryCalled, faultOfName, removeEntry } from '../core/references/docs/manage';
import { fetchSite, looksLikeAddress, siteAddress } from '../core/references/docs/sites';
import { entriesOf, isAddress, namesOf, stateOf, type DocsEntry } from '../core/references/docs/sources';
import type { ReferenceHost } from '../core/references/reference';
import { realPathOf } from '../node/diskWorkspace';
import { DOCS_ACTIONS, wrongCall } from './options';
import { withoutControls, type CommandResult } from './terminal';

const WORDS_AFTER: Record<string, number> = { list: 0, add: 2, refresh: 1, remove: 1 };

export async function changeAndListDocs(
  words: string[],
  { docs, web, gate }: ReferenceHost,
  folder: string,
): Promise<CommandResult> {
  const [action = 'list', ...rest] = words;
  const [name = '', written = ''] = rest;
  if (WORDS_AFTER[action] !== rest.length || !docs || !web) wrongCall(`"docs" takes ${DOCS_ACTIONS}.`);
  const list = async () => entriesOf(docs, await namesOf(docs, gate));
  const fetch = (address: string) =>
    fetchSite(address, docs, web).catch((error) => {
      const flag = error instanceof Unapproved ? ' Here, pass --allow-local-urls.' : '';
      throw new Error(`${address} failed: ${messageOf(error)}.${flag}`);
    });

  if (action === 'add') {
    const fault = faultOfName(name);
    if (fault) wrongCall(fault);
    const target = targetOf(written, folder);
    if (isAddress(target)) await fetch(target);
    await docs.store.setName(name, target);
  } else if (action !== 'list') {
    const entry = entryCalled(await list(), name);
    if (!entry) wrongCall(`There is no documentation "${name}". "docs" alone lists what there is.`);
    if (action === 'remove') await removeEntry(docs, entry);
    else if (entry.givenBy && !entry.copy && isAddress(entry.target) && name !== entry.target)
      wrongCall(`${entry.givenBy} names ${entry.target}. To agree to fetch it, refresh that address.`);
    else if (isAddress(entry.target)) await fetch(entry.target);
  }
  const entries = await list();
  const notes = entries.length > 0 ? undefined : ['No documentation is named or stored. Dependencies need neither.'];
  return { text: entries.map(lineOf).join('\n'), entries, problems: [], notes };
}

function targetOf(written: string, folder: string): string {
  const place = path.resolve(folder, written);
  if (fs.statSync(place, { throwIfNoEntry: false })?.isDirectory()) return realPathOf(place);
  const address = looksLikeAddress(written) && siteAddress(written);
  if (!address) wrongCall(`${written} is neither a folder nor a plain address that starts with https://.`);
  return address;
}

function lineOf(entry: DocsEntry): string {
  const { name = '-', target, givenBy, copy } = entry;
  const state = [stateOf(entry) + (givenBy ? `, named by ${givenBy}.` : '.'), ...(copy?.gaps ?? [])].join(' ');
  return [name, target, state].map(withoutControls).join('\t');
}
