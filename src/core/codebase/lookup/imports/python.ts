import { dirname, join } from 'pathe';
import { remember } from '../../../base/memoize';
import { escapeRegExp } from '../../../base/text';
import {
  folderBefore,
  isBelow,
  matchesIn,
  importedNames,
  closestTo,
  pathAddress,
  stemOf,
  type Import,
  type ImportSystem,
} from './system';

const NAME = String.raw`[\p{L}\p{N}_]`;
const MODULE = String.raw`[\p{L}\p{N}_.]+`;
const IMPORT = new RegExp(
  String.raw`(?<=^[ \t]*|[:;] +)(?:from +(?<from>${MODULE}) +)?import\b *(?:\((?<list>(?:[^()#]|#.*\n)*)\)|(?<plain>(?:[^\n\\;#]|\\\n)+))` +
    // Settings, `mock.patch` and `import_module` name modules in strings.
    String.raw`|["'](?<quoted>${NAME}+(?:\.${NAME}+)+)(?=["':])`,
  'gmu',
);
const ENDINGS = ['/__init__.py', '.py', '/__init__.pyi', '.pyi', '.pyx'];
const MANIFESTS = ['pyproject.toml', 'setup.py', 'setup.cfg'];

export const pythonImports: ImportSystem = (reader) => {
  const isPackage = (folder: string) => folder !== '.' && reader.has(join(folder, '__init__.py'));
  const isInstalled = (folder: string) =>
    /(^|\/)(src|lib)$/.test(folder) || MANIFESTS.some((name) => reader.has(join(folder, name)));

  /** Each file that the module would be if its `root` were on the search path. */
  const known = new Map<string, { path: string; root: string }[]>();
  const placesOf = (module: string) =>
    remember(known, module, () =>
      ENDINGS.map((ending) => module.replaceAll('.', '/') + ending)
        .flatMap((ending) => reader.endingIn(ending).map((path) => ({ path, root: folderBefore(path, ending) })))
        .filter(({ root }) => !isPackage(root)),
    );

  function resolve(module: string, from: string): string | undefined {
    const dots = /^\.*/.exec(module)?.[0].length ?? 0;
    if (dots > 0) {
      const base = join(dirname(from), '../'.repeat(dots - 1), module.slice(dots).replaceAll('.', '/'));
      return ENDINGS.map((ending) => join(base.replace(/\/$/, '') + ending)).find(reader.has);
    }
    const places = placesOf(module).filter(({ path }) => path !== from);
    const [above] = places.filter(({ root }) => isBelow(root, from)).sort((a, b) => b.root.length - a.root.length);
    // A script that lies elsewhere is not on the search path, and may be called `json.py`.
    const top = module.replace(/\..*/, '');
    const others = places.filter(({ root }) => isInstalled(root) || isPackage(join(root, top))).map(({ path }) => path);
    return above?.path ?? closestTo(from, others)[0];
  }

  return {
    addressOf: async (path) => pathAddress(path, ['__init__']),
    async importsIn(page) {
      const { path } = page.file;
      const imports: Import[] = [];
      for (const { line, parts } of matchesIn(page, IMPORT)) {
        const { from, list, plain = '', quoted } = parts;
        const add = (module: string, rest: Partial<Import>) => {
          const to = resolve(module, path);
          return to !== undefined && imports.push({ line, to, ...rest });
        };
        if (quoted) {
          const [, module = '', name = ''] = /^(.*)\.(.*)$/.exec(quoted) ?? [];
          if (!add(quoted, { names: [], isGuess: true }) && module.includes('.'))
            add(module, { names: [[name, name]], isGuess: true });
          continue;
        }
        for (const [name, called] of importedNames((list ?? plain).replace(/#.*|\\\n/g, ''))) {
          const before = String.raw`\b${escapeRegExp(called)}\.`;
          const passesOn = stemOf(path) === '__init__';
          if (!from) add(name, { before });
          else if (name === '*') add(from, { passesOn: true });
          else if (!add(from.endsWith('.') ? from + name : `${from}.${name}`, { before }))
            add(from, { names: [[name, called]], passesOn });
        }
      }
      return imports;
    },
  };
};
