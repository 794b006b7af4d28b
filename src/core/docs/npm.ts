import { join } from 'pathe';
import { asTable, parseJsonTable } from '../project/manifests';
import type { Gate, Refusal } from '../workspace/gate';
import { textAt, versionIn, type Ecosystem, type Installed } from './installed';

const NAME = /^(@\w[\w.-]*\/)?\w[\w.-]*$/;
const MAX_CONDITIONS = 6;
const LISTS = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];

export const npm: Ecosystem = {
  prefix: 'npm',

  async find(gate, folders, name) {
    if (!NAME.test(name)) return undefined;
    const own = await packageIn(gate, folders, name);
    if (own && 'state' in own) return own;
    const types = await packageIn(gate, folders, `@types/${name.replace(/^@(.*)\//, '$1__')}`);
    if (!types || 'state' in types) return own;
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
  for (const folder of folders) {
    const path = `${folder}/node_modules/${name}`;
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

/** `exports` nests its paths under conditions. */
const pathsIn = (value: unknown, depth = 0): string[] =>
  typeof value === 'string'
    ? [value]
    : Object.values(depth < MAX_CONDITIONS ? asTable(value) : {}).flatMap((each) => pathsIn(each, depth + 1));
