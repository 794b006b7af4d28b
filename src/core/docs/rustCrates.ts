import { basename } from 'pathe';
import { asTable, parseToml, tableAt, type Table } from '../project/manifests';
import { unreadable, type Gate, type Refusal } from '../workspace/gate';
import { byNewest, installedAt, pathsBelow, textAt, versionIn, type Ecosystem, type Installed } from './installed';
import { folderIn } from './toolFolders';

const NAME = /^\w[\w-]*$/;
const LISTS = ['dependencies', 'dev-dependencies', 'build-dependencies'];
/** How far below the top of a git repository a crate is looked for. */
const MAX_DEPTH = 3;

interface LockedCrate {
  name: string;
  version: string;
  /** Empty for one of the project's own. */
  source: string;
  /** Each is a name, with a version after it if several are locked. */
  dependencies: string[];
}

/** Code writes `_` for each `-` in a crate's name. */
const isSameName = (a: string, b: string): boolean => a.replaceAll('-', '_') === b.replaceAll('-', '_');

const manifestIn = async (gate: Gate, folder: string): Promise<Table> => {
  const text = await textAt(gate, `${folder}/Cargo.toml`);
  return text ? parseToml(text) : {};
};

export const rustCrates: Ecosystem = {
  prefix: 'cargo',

  async find(gate, folders, name) {
    if (!NAME.test(name)) return undefined;
    for (const folder of folders) {
      const locked = await lockedIn(gate, folder);
      const crates = locked
        .filter((each) => isSameName(each.name, name))
        .sort((a, b) => byNewest(a.version, b.version));
      if (!crates[0]) continue;
      const manifests = await Promise.all(folders.map((each) => manifestIn(gate, each)));
      const ownNames = manifests.map((manifest) => tableAt(manifest, 'package').name);
      // Of several versions, the one that the nearest of the project's crates uses.
      const used = ownNames
        .flatMap((own) => locked.find((each) => each.name === own && !each.source)?.dependencies ?? [])
        .flatMap((line) => crates.filter((each) => `${line} `.startsWith(`${each.name} ${each.version} `)));
      const crate = used[0] ?? crates[0];
      const own = folders.filter((_, at) => ownNames[at] === crate.name);
      const found = crate.source
        ? await downloaded(gate, folder, crate)
        : await installedAt(gate, own, crate.name, crate.version);
      if (found) return found;
      if (!crate.source) return unreadable('is a crate in a local folder', 'Name that folder in Manage Documentation');
      const reason = `is locked at ${crate.version}, but its source was not found in Cargo's cache`;
      return { state: 'missing', reason, remedy: 'Run "cargo fetch"' };
    }
    return undefined;
  },

  async direct(gate, folders) {
    const manifests = await Promise.all(folders.map((folder) => manifestIn(gate, folder)));
    return manifests
      .flatMap((manifest) => [manifest, manifest.workspace, ...Object.values(asTable(manifest.target))])
      .flatMap((table) => LISTS.flatMap((list) => Object.entries(asTable(asTable(table)[list]))))
      .map(([name, entry]) => [asTable(entry).package].find((real) => typeof real === 'string') ?? name);
  },
};

async function lockedIn(gate: Gate, folder: string): Promise<LockedCrate[]> {
  const text = await textAt(gate, `${folder}/Cargo.lock`);
  return Object.values(asTable(text && (await parseToml(text)).package))
    .map(asTable)
    .map(({ name, version, source, dependencies }) => ({
      name: String(name),
      version: versionIn(version),
      source: typeof source === 'string' ? source : '',
      dependencies: Object.values(asTable(dependencies)).map(String),
    }));
}

async function downloaded(gate: Gate, project: string, crate: LockedCrate): Promise<Installed | Refusal | undefined> {
  const { name, version, source } = crate;
  for (const path of [`${project}/vendor/${name}-${version}`, `${project}/vendor/${name}`])
    if (tableAt(await manifestIn(gate, path), 'package').version === version)
      return installedAt(gate, [path], name, version);
  const [home] = folderIn(gate, gate.workspace.variable('CARGO_HOME') || '~/.cargo');
  if (!home) return undefined;
  if (source.startsWith('git+')) return inCheckout(gate, home, crate);
  // A registry's folder starts with its host, but a mirror may stand in for any registry.
  const host = source.includes('crates.io-index') ? 'index.crates.io' : /\/\/([^/:]+)/.exec(source)?.[1];
  const isOwn = (registry: string) => Number(basename(registry).startsWith(`${host}-`));
  const registries = (await pathsBelow(gate, `${home}/registry/src`)).sort((a, b) => isOwn(b) - isOwn(a));
  return installedAt(
    gate,
    registries.map((registry) => `${registry}/${name}-${version}`),
    name,
    version,
  );
}

/** A checkout is named by the start of its commit, and may hold many crates. */
async function inCheckout(
  gate: Gate,
  home: string,
  { name, version, source }: LockedCrate,
): Promise<Installed | Refusal | undefined> {
  const commit = source.split('#')[1] ?? '';
  const repositories = await pathsBelow(gate, `${home}/git/checkouts`);
  const checkouts = (await Promise.all(repositories.map((each) => pathsBelow(gate, each)))).flat();
  const checkout = await installedAt(
    gate,
    checkouts.filter((each) => commit.startsWith(basename(each))),
    name,
    version,
  );
  if (!checkout || 'state' in checkout) return checkout;
  let level = checkout.places;
  for (let depth = 0; depth <= MAX_DEPTH; depth++) {
    for (const path of level)
      if (tableAt(await manifestIn(gate, path), 'package').name === name)
        return installedAt(gate, [path], name, version);
    level = (await Promise.all(level.map((each) => pathsBelow(gate, each)))).flat();
  }
  return checkout;
}
