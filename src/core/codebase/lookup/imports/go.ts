import { basename, dirname, join } from 'pathe';
import { remember } from '../../../base/memoize';
import { escapeRegExp } from '../../../base/text';
import { matchesIn, type Import, type ImportSystem } from './system';

const IMPORTS = /^import\s*(?:\((?<list>(?:[^)/]|\/\/.*\n|\/(?!\/))*)\)|(?<one>.*))/gm;
const IMPORT = /^\s*([\w.]+)?\s*["`]([^"`]+)/;
const UNQUALIFIED = String.raw`(?<![\w.])`;

const packageIn = (text: string) => /^package\s+(\w+)/m.exec(text)?.[1] ?? '';

/** An import names a folder. Tests may form a second package in it, so a file's own package goes by name too. */
export const goImports: ImportSystem = (reader) => {
  const modules = Promise.all(
    reader.endingIn('go.mod').map(async (path) => ({
      folder: dirname(path),
      name: /^module\s+"?([^\s"]+)/m.exec(await reader.text(path))?.[1] ?? path,
    })),
  ).then((all) => all.sort((a, b) => b.name.length - a.name.length));
  /** Of the folders that were addressed. A package need not be called as its folder is. */
  const packageNames = new Map<string, string>();

  return {
    async addressOf(path, names) {
      const [folder, name] = [dirname(path), packageIn(await reader.text(path))];
      const ownPackage = `${folder} ${name}`;
      if (path.endsWith('_test.go')) return { own: [], packages: [ownPackage], phrases: [], near: folder };
      remember(packageNames, folder, () => name);
      const module = (await modules).find((each) => each.folder === folder);
      const phrases = module ? [module.name] : folder === '.' ? names : [basename(folder)];
      return { own: [`_ ${folder}`], packages: [folder, ownPackage], phrases, near: folder };
    },
    async importsIn(page) {
      const { path } = page.file;
      const known = await modules;
      const ownPackage = `${dirname(path)} ${packageIn(await reader.text(path))}`;
      const imports: Import[] = [{ line: 0, to: ownPackage, before: UNQUALIFIED }];
      for (const { line: first, parts } of matchesIn(page, IMPORTS)) {
        (parts.list ?? parts.one ?? '').split('\n').forEach((written, at) => {
          const [, alias, name = ''] = IMPORT.exec(written) ?? [];
          const module = known.find((each) => `${name}/`.startsWith(`${each.name}/`));
          // Without a go.mod, only the end of the path can be compared.
          const folder = module
            ? join(module.folder, name.slice(module.name.length + 1))
            : [...packageNames.keys()].find((each) => known.length === 0 && name.endsWith(`/${each}`));
          if (folder === undefined) return;
          const called = alias ?? packageNames.get(folder) ?? basename(name);
          const before = alias === '.' ? UNQUALIFIED : String.raw`${UNQUALIFIED}${escapeRegExp(called)}\.`;
          imports.push({ line: first + at, to: alias === '_' ? `_ ${folder}` : folder, before, isGuess: !module });
        });
      }
      return imports;
    },
  };
};
