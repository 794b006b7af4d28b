import { directDependencies, findDependency, foldersToSearch } from '../../docs/dependencies';
import type { Gate } from '../../workspace/gate';
import { foldName, parentOf } from '../../workspace/paths';
import type { Docs, DocsName, SiteCopy } from '../hostSources';
import type { ReferenceHost } from '../reference';
import { describeCopy, isSameSite } from './sites';

/** One thing that `@docs:` can name. */
export interface DocsSource {
  value: string;
  detail: string;
}

/** The user's names come first, so that a repository cannot give one of them another meaning. */
export async function namesOf(docs: Docs, gate: Gate | undefined): Promise<DocsName[]> {
  const all = [...(await docs.store.names()), ...(gate ? await docs.projectNames(gate) : [])];
  return all.filter((each) => all.find(isNamed(each.name)) === each);
}

export const isNamed =
  (name: string) =>
  (each: Partial<DocsName>): boolean =>
    foldName(each.name ?? '') === foldName(name);

export const isAddress = (target: string): boolean => /^https?:\/\//.test(target);

const foldersOf = ({ gate, folders, filesInPlay = [] }: ReferenceHost) =>
  foldersToSearch(gate, [
    ...filesInPlay.flatMap((file) => parentOf(file) ?? []).reverse(),
    ...folders.map(({ path }) => path),
  ]);

export const dependencyNamed = async (name: string, host: ReferenceHost) =>
  findDependency(
    host.gate,
    await foldersOf(host),
    name,
    host.docs?.selectedPython?.(host.filesInPlay?.at(-1) ?? host.gate.root),
  );

/** A name, a stored site, or both. */
export interface DocsEntry extends Partial<DocsName> {
  target: string;
  copy?: SiteCopy;
}

/** The names, then the stored sites that have none. */
export async function entriesOf({ store }: Docs, names: DocsName[]): Promise<DocsEntry[]> {
  const copies = await store.copies();
  return [
    ...names.map((each) => ({ ...each, copy: copies.find(({ address }) => isSameSite(address, each.target)) })),
    ...copies
      .filter(({ address }) => !names.some(({ target }) => isSameSite(target, address)))
      .map((copy) => ({ target: copy.address, copy })),
  ];
}

export const stateOf = ({ target, copy }: DocsEntry): string =>
  copy ? describeCopy(copy) : isAddress(target) ? 'not fetched yet' : 'folder';

/** The names and stored sites, then the direct dependencies. */
export async function listDocs(host: ReferenceHost): Promise<DocsSource[]> {
  const { docs, gate } = host;
  if (!docs) return [];
  const names = await namesOf(docs, gate);
  const dependencies = await directDependencies(gate, await foldersOf(host));
  return [
    ...(await entriesOf(docs, names)).map((entry) => ({ value: entry.name ?? entry.target, detail: stateOf(entry) })),
    ...dependencies.map(({ name, kind }) => ({
      value: names.some(isNamed(name)) ? `${kind}:${name}` : name,
      detail: `${kind} package`,
    })),
  ];
}
