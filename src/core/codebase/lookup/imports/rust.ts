import { dirname, join } from 'pathe';
import type { FileLines } from '../../passages/passage';
import type { IndexReader } from '../indexReader';
import { foldersAbove, matchesIn, pathAddress, stemOf, type Import, type ImportSystem } from './system';

const PUBLIC = String.raw`(?<pub>pub(?:\([^)\n]*\))? +)?`;
const ITEM = new RegExp(
  String.raw`(?:#\[path *= *"(?<file>[^"\n]+)"\]\s*)?${PUBLIC}\b(?:use +(?<tree>[\w\s:{},*#$]+);|mod +(?:r#)?(?<child>\w+);)` +
    String.raw`|(?<![\w:])(?<inline>[a-z_]\w*(?:::\w+)+)` +
    // Strings and comments are matched only to be stepped over.
    String.raw`|"(?:[^"\\\n]|\\.)*"|//.*`,
  'g',
);
const ENTRIES = ['mod', 'lib', 'main'];
/** Each file in one of these folders is the root of a crate. */
const TARGETS = /(^|\/)(tests|examples|benches|src\/bin)$/;

/** A module is known by the folder that would hold its children. */
export const rustImports: ImportSystem = (reader) => {
  const crates = cratesIn(reader);
  const fileOf = (module: string) =>
    [`${module}.rs`, ...ENTRIES.map((name) => join(module, `${name}.rs`))].find(reader.has);
  const holdsRoots = (folder: string) =>
    TARGETS.test(folder) && reader.has(join(folder.replace(TARGETS, '') || '.', 'Cargo.toml'));
  const isRoot = (folder: string) =>
    holdsRoots(folder) || ['lib.rs', 'main.rs'].some((name) => reader.has(join(folder, name)));

  return {
    async addressOf(path) {
      const address = pathAddress(path, ENTRIES);
      const names = [...(await crates)].filter(([, module]) => fileOf(module) === path).map(([name]) => name);
      // Its children reach it as `super`.
      return { ...address, phrases: [...address.phrases, ...names], near: address.near ?? path.slice(0, -3) };
    },
    async importsIn(page) {
      const { path } = page.file;
      const own = ENTRIES.includes(stemOf(path)) || holdsRoots(dirname(path)) ? dirname(path) : path.slice(0, -3);
      const starts = new Map([...(await crates), ['crate', foldersAbove(path).find(isRoot) ?? dirname(path)]]);
      const inlineAt = inlineModulesIn(page);
      const imports: Import[] = [];

      const add = (line: number, [first = '', ...rest]: string[], called?: string, passesOn = false) => {
        const here = join(own, ...inlineAt(line));
        const isLocal = first === 'self' || first === 'super' || fileOf(join(here, first));
        let module = isLocal ? here : starts.get(first);
        if (module === undefined) return;
        if (isLocal) rest.unshift(first);
        for (; rest[0] !== undefined; rest.shift()) {
          if (rest[0] === 'super') module = dirname(module);
          else if (fileOf(join(module, rest[0]))) module = join(module, rest[0]);
          else if (rest[0] !== 'self') break;
        }
        const [to, name] = [fileOf(module), rest[0]];
        // The paths that go through a module's new name are resolved in their turn.
        if (name === undefined && called) starts.set(called, module);
        if (!to) return;
        const names = name === '*' ? undefined : name ? namesOf(name, rest.length === 1 ? called : undefined) : [];
        imports.push({ line, to, names, passesOn });
      };

      for (const { line, parts } of matchesIn(page, ITEM)) {
        const { file, pub, tree, child, inline } = parts;
        if (file) imports.push({ line, to: join(dirname(path), file), names: [] });
        else if (child ?? inline) add(line, child ? ['self', child] : (inline ?? '').split('::'));
        else for (const { names, called } of leavesOf(tree ?? '')) add(line, names, called, pub !== undefined);
      }
      return imports;
    },
  };
};

const namesOf = (name: string, called = name): Import['names'] => [[name, called]];

/** The root module of each library, by the name that code calls it. */
async function cratesIn(reader: IndexReader): Promise<Map<string, string>> {
  const { parse } = await import('smol-toml');
  const crates = new Map<string, string>();
  for (const path of reader.endingIn('Cargo.toml')) {
    try {
      const manifest = parse(await reader.text(path)) as Record<string, { name?: string; path?: string } | undefined>;
      const name = manifest.lib?.name ?? manifest.package?.name;
      if (name) crates.set(name.replaceAll('-', '_'), dirname(join(dirname(path), manifest.lib?.path ?? 'src/lib.rs')));
    } catch {
      reader.noteBroken(path);
    }
  }
  return crates;
}

/** `a::{b as c, d::*}` has two leaves. */
function leavesOf(tree: string): { names: string[]; called?: string }[] {
  const leaves: { names: string[]; called?: string }[] = [];
  const open: string[][] = [];
  for (const [, written = '', mark] of `${tree.replaceAll('r#', '')},`.matchAll(/([^{},]*)([{},])/g)) {
    const [path = '', alias] = written.trim().split(/\s+as\s+/);
    const names = [...(open.at(-1) ?? []), ...(path.match(/\w+|\*/g) ?? [])];
    if (mark === '{') open.push(names);
    else if (path) leaves.push({ names, called: alias ?? names.findLast((name) => name !== 'self') });
    if (mark === '}') open.pop();
  }
  return leaves;
}

/** The `mod name { … }` blocks around a line. Each ends at the brace that is indented as it is. */
function inlineModulesIn({ lines }: FileLines): (line: number) => string[] {
  const blocks = lines.flatMap((text, at) => {
    const [, indent, name] = /^(\s*)(?:pub\S* )?mod (\w+) \{\s*$/.exec(text) ?? [];
    if (!name) return [];
    return { name, start: at + 1, end: lines.findIndex((each, line) => line > at && each.startsWith(`${indent}}`)) };
  });
  return (line) => blocks.filter(({ start, end }) => start < line && line <= end).map(({ name }) => name);
}
