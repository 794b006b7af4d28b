import type { Docs } from '../hostSources';
import { isSameSite, siteAddress } from './sites';
import { isAddress, isNamed, type DocsEntry } from './sources';

/** Why it cannot be a name, if it cannot. */
export const faultOfName = (name: string): string | undefined =>
  /^[\p{L}\p{N}](?:[\p{L}\p{N}_. -]{0,58}[\p{L}\p{N}])?$/u.test(name)
    ? undefined
    : 'A name has up to 60 letters and digits, with spaces, dots, hyphens or underscores between them.';

export const entryCalled = (entries: DocsEntry[], written: string): DocsEntry | undefined =>
  entries.find(isNamed(written)) ?? entries.find(({ target }) => isSameSite(target, siteAddress(written) ?? written));

/** Removes the user's name, and the copy unless another of their names leads to it. A folder is left as it is. */
export async function removeEntry({ store }: Docs, { name, target, givenBy }: DocsEntry): Promise<void> {
  if (name !== undefined && !givenBy) await store.setName(name, undefined);
  if (isAddress(target) && !(await store.names()).some((other) => isSameSite(other.target, target)))
    await store.remove(target);
}
