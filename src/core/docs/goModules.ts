import { listOf } from '../base/text';
import { unreadable, type Gate } from '../workspace/gate';
import { resolveFrom } from '../workspace/paths';
import { byNewest, installedAt, textAt, versionIn, type Ecosystem } from './installed';
import { folderIn, folderInVariable, toolFolders, userSettings } from './toolFolders';

const MODULE_PATH = /^\w[\w.~+-]*(\/\w[\w.~+-]*)*$/;

interface Requirement {
  path: string;
  version: string;
  /** Of the `go.mod` that asks for it. */
  folder: string;
}

interface Location {
  path: string;
  version: string;
  places: string[];
  /** Set if a folder replaces the module. */
  local?: string;
}

/** The words of each `keyword` line in a `go.mod` or a `go.work`, and of each line in a `keyword ( … )` block. */
export function directivesIn(text: string, keyword: string): string[][] {
  const found: string[][] = [];
  let block: string | undefined;
  for (const line of text.split('\n')) {
    const words = Array.from(
      line.replace(/\/\/.*/, '').matchAll(/"([^"]*)"|[()]|[^\s()]+/g),
      ([word, quoted]) => quoted ?? word,
    );
    if (words.at(-1) === '(') block = words[0];
    else if (words.at(-1) === ')') block = undefined;
    else if (words.length > 0 && (block ?? words.shift()) === keyword) found.push(words);
  }
  return found;
}

export const goModules: Ecosystem = {
  prefix: 'go',

  async find(gate, folders, name) {
    if (!MODULE_PATH.test(name)) return undefined;
    const all = await requirementsIn(gate, folders);
    const paths = [...new Set(all.map(({ path }) => path))];
    // A package belongs to the module with the longest path that holds it.
    const [holder] = paths.filter((path) => `${name}/`.startsWith(`${path}/`)).sort((a, b) => b.length - a.length);
    const meant = holder ? [holder] : paths.filter((path) => path.replace(/[/.]v\d+$/, '').endsWith(`/${name}`));
    const nearest = all.find(({ path }) => meant.includes(path));
    if (!nearest) return undefined;
    if (meant.length > 1) return unreadable(`may be ${listOf(meant, 5)}`, 'Write the whole path');

    const { path, version, places, local } = await locate(gate, folders, nearest, all);
    const inner = holder ? name.slice(holder.length) : '';
    // The repository chooses this folder, so the gate judges it before anything looks whether it exists.
    const verdict = local === undefined ? undefined : await gate.judge(local);
    if (verdict && verdict.state !== 'allowed') return verdict;
    const found = await installedAt(
      gate,
      places.map((place) => place + inner),
      nearest.path + inner,
      version,
    );
    if (!found) {
      const reason = `is required at ${versionIn(version)}, but was not found in Go's module cache`;
      return { state: 'missing', reason, remedy: 'Check the path, or run "go mod download"' };
    }
    return 'state' in found || path === nearest.path ? found : { ...found, remark: `replaced by ${path}` };
  },

  async direct(gate, folders) {
    const texts = await Promise.all(folders.map((folder) => textAt(gate, `${folder}/go.mod`)));
    return texts
      .flatMap((text) => directivesIn(text.replace(/^.*\/\/ indirect.*/gm, ''), 'require'))
      .flatMap(([path]) => path ?? []);
  },
};

async function requirementsIn(gate: Gate, folders: string[]): Promise<Requirement[]> {
  const all: Requirement[] = [];
  for (const folder of folders)
    for (const [path = '', version = ''] of directivesIn(await textAt(gate, `${folder}/go.mod`), 'require'))
      if (MODULE_PATH.test(path)) all.push({ path, version, folder });
  return all;
}

/** The module that a build uses, after `go.work` and `replace` have had their say, and where it may lie. */
async function locate(gate: Gate, folders: string[], nearest: Requirement, all: Requirement[]): Promise<Location> {
  const { path } = nearest;
  let { version } = nearest;
  const files = [{ folder: nearest.folder, text: await textAt(gate, `${nearest.folder}/go.mod`) }];
  for (const folder of folders) {
    const text = await textAt(gate, `${folder}/go.work`);
    const used = directivesIn(text, 'use').map(([each = '']) => resolveFrom(folder, each));
    if (!used.includes(nearest.folder)) continue;
    // The modules of a workspace share the highest version that any of them asks for.
    const asked = all.filter((each) => each.path === path && used.includes(each.folder));
    version = asked.map((each) => each.version).sort(byNewest)[0] ?? version;
    files.unshift({ folder, text });
    break;
  }
  const vendored = `${files[0]?.folder}/vendor/${path}`;
  for (const { folder, text } of files) {
    const replacements = directivesIn(text, 'replace').filter(([from]) => from === path);
    const words = replacements.find((each) => each[1] === version) ?? replacements.find((each) => each[1] === '=>');
    if (!words) continue;
    const [target = '', targetVersion] = words.slice(words.indexOf('=>') + 1);
    const local = resolveFrom(folder, target);
    if (!targetVersion) return { path: 'a local folder', version: '', places: [local], local };
    if (MODULE_PATH.test(target))
      return {
        path: target,
        version: targetVersion,
        places: [vendored, ...(await inCache(gate, target, targetVersion))],
      };
  }
  return { path, version, places: [vendored, ...(await inCache(gate, path, version))] };
}

async function inCache(gate: Gate, path: string, version: string): Promise<string[]> {
  const files = [...folderInVariable(gate, 'GOENV'), ...toolFolders(gate, 'config', 'go/env')];
  const settings = await userSettings(gate, files);
  const valueOf = (name: string) =>
    gate.workspace.variable(name) || new RegExp(`^${name}=(.+)`, 'm').exec(settings)?.[1];
  const goPath = /^(?:[A-Za-z]:)?[^:;]+/.exec(valueOf('GOPATH') ?? '')?.[0] ?? '~/go';
  // The cache writes a capital as `!` and the small letter.
  const escaped = `${path}@${versionIn(version)}`.replace(/[A-Z]/g, (letter) => `!${letter.toLowerCase()}`);
  return folderIn(gate, valueOf('GOMODCACHE') ?? `${goPath}/pkg/mod`).map((cache) => `${cache}/${escaped}`);
}
