import { basename, join } from 'pathe';
import { asTable, parseJsonTable } from '../project/manifests';
import { unreadable, type Gate, type Refusal } from '../workspace/gate';
import { byNewest, pathsBelow, textAt, versionIn, type Ecosystem, type Installed } from './installed';

const NAME = /^(@\w[\w.-]*\/)?\w[\w.-]*$/;
const MAX_CONDITIONS = 6;
const LISTS = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];
/** Each has a folder for every version of every package, with a `node_modules` in it. */
const STORES = [
  { path: 'node_modules/.pnpm', prefixOf: (name: string) => `${name.replace('/', '+')}@` },
  { path: 'node_modules/.bun', prefixOf: (name: string) => `${name.replace('/', '+')}@` },
  { path: '.yarn/unplugged', prefixOf: (name: string) => `${name.replace('/', '-')}-` },
];

export const npm: Ecosystem = {
  prefix: 'npm',

  async find(gate, folders, name) {
    if (!NAME.test(name)) return undefined;
    const own = await packageIn(gate, folders, name);
    if (own && 'state' in own) return own;
    const types = await packageIn(gate, folders, `@types/${name.replace(/^@(.*)\//, '$1__')}`);
    if (!types || 'state' in types) return own ?? types ?? inYarnArchive(gate, folders, name);
    if (!own) return types;
    const { places, entries } = types;
    return { ...own, places: [...own.places, ...places], entries, remark: `with ${types.name} ${types.version}` };
  },

  async direct(gate, folders) {
    const manifests = await Promise.all(folders.map((folder) => textAt(gate, `${folder}/package.json`)));
    return manifests.flatMap((text) => LISTS.flatMap((list) => Object.keys(asTable(parseJsonTable(text)?.[list]))));
  },
};

async function packageIn(gate: Gate, folders: string[], name: string): Promise<Installed | Refusal | undefined> {
  for await (const path of placesOf(gate, folders, name)) {
    if (!(await gate.workspace.stat(`${path}/package.json`))) continue;
    const verdict = await gate.judge(path);
    if (verdict.state !== 'allowed') return verdict;
    const { realPath } = verdict;
    const { version, exports, types, typings, main } = parseJsonTable(await textAt(gate, `${path}/package.json`)) ?? {};
    const written = pathsIn([asTable(exports)['.'] ?? exports, types, typings, main, 'index']);
    return {
      name,
      version: versionIn(version),
      places: [realPath],
      entries: written.map((entry) => join(realPath, entry)),
      alias: { path: realPath, name: gate.display(path) },
    };
  }
  return undefined;
}

/** Where the project's own code would find it, and then where only other packages do. */
async function* placesOf(gate: Gate, folders: string[], name: string): AsyncGenerator<string> {
  for (const folder of folders) yield `${folder}/node_modules/${name}`;
  for (const folder of folders)
    for (const { path, prefixOf } of STORES) {
      // A store may keep versions that nothing uses any more. This link leads to one in use.
      yield `${folder}/${path}/node_modules/${name}`;
      const copies = (await pathsBelow(gate, `${folder}/${path}`)).filter((each) =>
        basename(each).startsWith(prefixOf(name)),
      );
      for (const copy of copies.sort(byNewest)) yield `${copy}/node_modules/${name}`;
    }
}

async function inYarnArchive(gate: Gate, folders: string[], name: string): Promise<Refusal | undefined> {
  for (const folder of folders) {
    if (!(await gate.workspace.stat(`${folder}/.pnp.cjs`)) && !(await gate.workspace.stat(`${folder}/.pnp.js`)))
      continue;
    const isLocked = (await textAt(gate, `${folder}/yarn.lock`)).includes(`\n"${name}@`);
    if (isLocked || (await npm.direct(gate, folders)).includes(name))
      return unreadable(
        "is kept in Yarn's Plug'n'Play archives, which cannot be read here",
        `Unpack it with "yarn unplug ${name}", or name its site's address`,
      );
  }
  return undefined;
}

/** `exports` nests its paths under conditions. */
const pathsIn = (value: unknown, depth = 0): string[] =>
  typeof value === 'string'
    ? [value]
    : Object.values(depth < MAX_CONDITIONS ? asTable(value) : {}).flatMap((each) => pathsIn(each, depth + 1));
