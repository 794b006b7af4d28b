import { parse } from 'jsonc-parser';
import { dirname, join } from 'pathe';
import type { IndexReader } from '../indexReader';

type Table = Record<string, unknown>;

/** Patterns with at most one `*`, each with the paths that it stands for. Those are relative to the root. */
export type Aliases = [pattern: string, targets: string[]][];

export interface Package {
  folder: string;
  name: string;
  /** The patterns start with the package's name. */
  exports: Aliases;
  imports: Aliases;
}

export interface Config {
  folder: string;
  paths: Aliases;
  baseUrl?: string;
}

const CONFIG = /(^|\/)[tj]sconfig(\.[\w.-]+)?\.json$/;

const tableOf = (value: unknown): Table => (value && typeof value === 'object' ? (value as Table) : {});
/** Whichever condition applies, all its targets are built from one source. */
const stringsIn = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : Object.values(tableOf(value)).flatMap(stringsIn);
const readJson = async (reader: IndexReader, path: string) => tableOf(parse(await reader.text(path)));

const aliasesOf = (table: unknown, place: (target: string) => string): Aliases =>
  Object.entries(tableOf(table)).map(([pattern, value]) => [pattern, stringsIn(value).map(place)]);

export function readPackages(reader: IndexReader): Promise<Package[]> {
  return Promise.all(
    reader.endingIn('package.json').map(async (path) => {
      const { name: written, exports, imports, source, module, main, types } = await readJson(reader, path);
      const [folder, name] = [dirname(path), typeof written === 'string' ? written : path];
      const place = (target: string) => join(folder, target);
      const hasSubpaths = Object.keys(tableOf(exports)).some((key) => key.startsWith('.'));
      const entries = [
        ...aliasesOf(hasSubpaths ? exports : { '.': exports }, place),
        // What a manifest names is often built, and so not among the files.
        ...aliasesOf({ '.': [source, module, main, types, 'src/index', 'index'], './*': ['*', 'src/*'] }, place),
      ];
      const named: Aliases = entries.map(([pattern, targets]) => [name + pattern.slice(1), targets]);
      return { folder, name, exports: named, imports: aliasesOf(imports, place) };
    }),
  );
}

/** A folder's `tsconfig.json` comes before its `tsconfig.app.json`. */
export function readConfigs(reader: IndexReader, packages: Package[]): Promise<Config[]> {
  const baseOf = (name: string, from: string) => {
    const exported = packages.flatMap(({ exports, folder, name: own }) =>
      name === own ? join(folder, 'tsconfig.json') : targetsOf(name, exports),
    );
    const paths = name.startsWith('.') ? [join(dirname(from), name)] : exported;
    return paths.flatMap((path) => [path, `${path}.json`]).find(reader.has);
  };

  /** An option is relative to the file that sets it. */
  async function optionsOf(path: string, seen: string[]) {
    const { extends: bases, compilerOptions } = await readJson(reader, path);
    let options: Partial<Record<'paths' | 'baseUrl', { value: unknown; folder: string }>> = {};
    for (const base of stringsIn(bases).flatMap((name) => baseOf(name, path) ?? []))
      if (!seen.includes(base)) options = { ...options, ...(await optionsOf(base, [...seen, base])) };
    for (const name of ['paths', 'baseUrl'] as const) {
      const value = tableOf(compilerOptions)[name];
      if (value !== undefined) options[name] = { value, folder: dirname(path) };
    }
    return options;
  }

  const files = reader.paths.filter((path) => CONFIG.test(path)).sort((a, b) => a.length - b.length);
  return Promise.all(
    files.map(async (path) => {
      const folder = dirname(path);
      const { paths, baseUrl: base } = await optionsOf(path, [path]);
      const place = (from: string, target: string) =>
        join(target.startsWith('${configDir}') ? folder : from, target.replace('${configDir}', '.'));
      const baseUrl = typeof base?.value === 'string' ? place(base.folder, base.value) : undefined;
      const aliases = aliasesOf(paths?.value, (target) => place(baseUrl ?? paths?.folder ?? folder, target));
      return { folder, baseUrl, paths: aliases };
    }),
  );
}

/** What a specifier may stand for, by the most exact pattern first. */
export function targetsOf(specifier: string, aliases: Aliases): string[] {
  const matches = aliases.flatMap(([pattern, targets]) => {
    const [head = '', tail] = pattern.split('*');
    if (tail === undefined) return pattern === specifier ? { length: specifier.length + 1, targets } : [];
    if (!specifier.startsWith(head) || !specifier.slice(head.length).endsWith(tail)) return [];
    const middle = specifier.slice(head.length, specifier.length - tail.length);
    return { length: head.length, targets: targets.map((target) => target.replaceAll('*', () => middle)) };
  });
  return matches.sort((a, b) => b.length - a.length).flatMap(({ targets }) => targets);
}
