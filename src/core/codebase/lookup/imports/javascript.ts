import { dirname, join } from 'pathe';
import { remember } from '../../../base/memoize';
import { escapeRegExp } from '../../../base/text';
import { readConfigs, readPackages, targetsOf } from './javascriptConfig';
import {
  foldersAbove,
  isBelow,
  matchesIn,
  importedNames,
  closestTo,
  pathAddress,
  stemOf,
  type Import,
  type ImportSystem,
} from './system';

const CLAUSE = String.raw`(?:type\s+)?(?:[\w$]+\s*(?:,\s*)?)?(?:(?:\{(?<list>[^{}]*)\}|\*(?:\s*as\s+(?<whole>[\w$]+))?)\s*)?`;
const STATEMENT = String.raw`(?:^(?<indent>[ \t]*)|(?<=[;>] ?))(?<keyword>import|export)\b\s*(?:${CLAUSE}from\s*)?`;
const CALL = String.raw`\b(?:import|require(?:\.resolve)?|(?:vi|jest)\.\w*(?:[mM]ock|Actual))(?:<[^\n]{0,200}?>)?\(\s*(?:/\*.*?\*/\s*)?`;
const IMPORT = new RegExp(String.raw`(?:${STATEMENT}|${CALL})["'\x60](?<specifier>[^"'\x60\n?]+)`, 'gm');
const EXTENSIONS = ['.ts', '.tsx', '.d.ts', '.js', '.jsx', '.mts', '.mjs', '.cts', '.cjs', '.json', '.vue', '.svelte'];
const BUILT = /(^|\/)(?:dist|build|lib|out)\/(?:(?:esm?|cjs|types|src)\/)?/;
/** What a bundler's settings, which are code, commonly define. */
const UNKNOWN_ALIAS = /^(?:[@~#]|\$\w+|src)\/|^[@~#](?=[\w-]+\/)/;

export const javascriptImports: ImportSystem = (reader) => {
  const settings = readPackages(reader).then(async (packages) => ({
    packages,
    configs: await readConfigs(reader, packages),
  }));
  const known = new Map<string, Promise<Pick<Import, 'to' | 'isGuess'>[]>>();

  /** TypeScript writes `.js` for a file that ends in `.ts`. */
  function spellingsOf(path: string): string[] {
    const typed = /\.[cm]?jsx?$/.test(path) ? ['ts', 'tsx', 'd.ts'].map((as) => path.replace(/jsx?$/, as)) : [];
    const inside = EXTENSIONS.map((extension) => join(path, `index${extension}`));
    return [path, ...typed, ...EXTENSIONS.map((extension) => path + extension), ...inside];
  }
  const fileAt = (path: string) => spellingsOf(path).find(reader.has);
  const sourceAt = (built: string) =>
    fileAt(built) ?? fileAt(built.replace(BUILT, '$1src/').replace(/(\.d)?\.[cm]?[jt]s$/, ''));

  async function resolve(specifier: string, from: string) {
    const { packages, configs } = await settings;
    const exact = (to?: string) => (to ? [{ to }] : []);
    const inPackages = (name: string) =>
      packages
        .filter((each) => `${name}/`.startsWith(`${each.name}/`))
        .flatMap(({ exports }) => targetsOf(name, exports).map(sourceAt).find(Boolean) ?? []);
    if (/^\.\.?(\/|$)/.test(specifier)) {
      const path = join(dirname(from), specifier, /(^|\/)\.\.?$/.test(specifier) ? '/' : '');
      const holder = packages.find(({ folder }) => folder === join(path, '.'));
      return exact(sourceAt(path) ?? (holder && inPackages(holder.name)[0]));
    }
    const nearest = <T extends { folder: string }>(all: T[]) => {
      const own = foldersAbove(from).find((folder) => all.some((each) => each.folder === folder));
      return all.filter(({ folder }) => folder === own);
    };
    const aliased = nearest(configs).flatMap(({ paths, baseUrl }) => [
      ...targetsOf(specifier, paths),
      ...(baseUrl === undefined ? [] : [join(baseUrl, specifier)]),
    ]);
    const internal = nearest(packages).flatMap(({ imports }) => targetsOf(specifier, imports));
    const found = [...aliased.map(fileAt), ...internal.map(sourceAt), ...closestTo(from, inPackages(specifier))];
    if (found.some(Boolean) || !UNKNOWN_ALIAS.test(specifier)) return exact(found.find(Boolean));
    const alike = spellingsOf(specifier.replace(UNKNOWN_ALIAS, '')).flatMap((ending) => reader.endingIn(ending));
    return closestTo(from, alike).map((to) => ({ to, isGuess: true }));
  }

  return {
    async addressOf(path) {
      const { packages, configs } = await settings;
      const address = pathAddress(path, ['index']);
      const holders = packages.filter(({ folder }) => isBelow(folder, path));
      const aliases = [
        ...configs.flatMap(({ paths }) => paths),
        ...holders.flatMap(({ exports, imports }) => [...exports, ...imports]),
      ];
      // An alias need not hold the name of its file. A `*` may stand for any of the file's folders.
      const names = aliases.flatMap(([pattern, targets]) =>
        (pattern.includes('*') ? path.split('/').map(stemOf) : [''])
          .filter((name) => targets.some((target) => sourceAt(target.replaceAll('*', () => name)) === path))
          .map((name) => pattern.replace('*', () => name)),
      );
      const main = holders.find(({ name }) => names.includes(name));
      return { ...address, phrases: [...address.phrases, ...names], near: main?.folder ?? address.near };
    },
    async importsIn(page) {
      const { path } = page.file;
      const imports: Import[] = [];
      for (const { line, parts } of matchesIn(page, IMPORT)) {
        const { indent, keyword, list, whole, specifier = '' } = parts;
        // Only components and declarations indent their imports. Any other stands in a string.
        if (indent && /(?<!\.d)\.[cm]?[jt]sx?$/.test(path)) continue;
        const names = list === undefined ? undefined : importedNames(list.replace(/\/\/.*|\btype\s+(?!as\b)/g, ''));
        const before = whole && String.raw`(?<![\w$])${escapeRegExp(whole)}\.`;
        const passesOn = keyword === 'export';
        for (const target of await remember(known, `${dirname(path)}\n${specifier}`, () => resolve(specifier, path)))
          imports.push({ line, ...target, names, before, passesOn });
      }
      return imports;
    },
  };
};
