import { matchesIn, importedNames, stemOf, type Import, type ImportSystem } from './system';

/** An import, or a class that is written with its package. Scala imports several names in braces. */
const IMPORT =
  /^[ \t]*import[ \t]+(?:static[ \t]+)?(?<name>[\w.`]+\*?)(?:\{(?<list>[^}]*)\})?|(?<![\w.])(?<inline>(?:[a-z]\w*\.)+[A-Z]\w*)/gm;

const packageIn = (text: string) => /^[ \t]*package[ \t]+([\w.`]+)/m.exec(text)?.[1]?.replaceAll('`', '') ?? '';

/** Java, Kotlin and Scala import by the package that a file declares, wherever it lies. */
export const jvmImports: ImportSystem = (reader) => ({
  async addressOf(path, names) {
    const own = packageIn(await reader.text(path));
    // Java sees a Kotlin file's functions as members of this class.
    const all = [...names, ...(path.endsWith('.kt') ? [`${stemOf(path)}Kt`] : [])];
    return { own: all.map((name) => `${own}.${name}`), packages: [`${own}.*`], phrases: all };
  },
  async importsIn(page) {
    const imports: Import[] = [];
    const wildcards = [{ line: 0, to: `${packageIn(await reader.text(page.file.path))}.*` }];
    const taken: string[] = [];
    for (const { line, parts } of matchesIn(page, IMPORT)) {
      const { name = '', list, inline } = parts;
      const members = list ? importedNames(list.replaceAll('=>', ' as ')).map(([member]) => member) : [''];
      for (const member of members) {
        const to = inline ?? (name + member).replaceAll('`', '').replace(/\._$/, '.*');
        const names = to.split('.');
        if (to.endsWith('.*')) wildcards.push({ line, to });
        else if (!inline) taken.push(names.at(-1) ?? '');
        // A member or a nested class is imported through its class.
        for (; names.length > 1; names.pop()) if (names.at(-1) !== '*') imports.push({ line, to: names.join('.') });
      }
    }
    // A name that is imported from elsewhere hides the package's own.
    const before = String.raw`(?<![\w$])(?<!\b[a-z]\w*\.(?=[A-Z]))(?!(?:${taken.join('|') || '(?!)'})\b)`;
    return [...imports, ...wildcards.map((wildcard) => ({ ...wildcard, before }))];
  },
});
