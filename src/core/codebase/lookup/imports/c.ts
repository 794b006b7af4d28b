import { basename, dirname, join } from 'pathe';
import { folderBefore, matchesIn, closestTo, type Import, type ImportSystem } from './system';

const INCLUDE = /^[ \t]*#[ \t]*(?:include|import)[ \t]*(?<bracket>["<])(?<name>[^">\n]+)/gm;

/** The build's search path is not known, so an include that is not beside its file is found by how paths end. */
export const cImports: ImportSystem = (reader) => ({
  addressOf: async (path) => ({ own: [path], phrases: [basename(path)] }),
  importsIn: async (page) =>
    matchesIn(page, INCLUDE).flatMap(({ line, parts: { bracket, name = '' } }): Import[] => {
      const beside = join(dirname(page.file.path), name);
      if (bracket === '"' && reader.has(beside)) return [{ line, to: beside }];
      const ending = join(name).replace(/^(\.\.\/)+/, '');
      const paths = reader.endingIn(ending);
      // `<time.h>` is the system's, though the project has a file of that name.
      const mayBeSystem = (path: string) =>
        bracket === '<' && !ending.includes('/') && !/(^|\/)(include|inc)$/.test(folderBefore(path, ending));
      return closestTo(page.file.path, paths).map((to) => ({ line, to, isGuess: paths.length > 1 || mayBeSystem(to) }));
    }),
});
