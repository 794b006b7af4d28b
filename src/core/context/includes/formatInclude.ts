import { relative } from 'pathe';
import type { ImportStyle } from '../assistants/assistant';
import { formatOf } from '../formats/formats';
import { flattenSources, type Source } from '../projectContext';

/** A relative path, written so that its first name is not taken for a variable, a reference or the home directory. */
export const literalPath = (path: string): string => path.replace(/^[~$%@"'`]/, './$&');

/** The include of a path as the tool of `style` reads it. Where it has no spelling, the path is quoted if we need that. */
export function includeOf(path: string, style?: ImportStyle): string {
  const spelled = style?.spell?.(path);
  if (spelled || !/[\s"'`<>]/.test(path)) return `@${spelled ?? path}`;
  return path.includes('"') ? `@'${path}'` : `@"${path}"`;
}

/** How an include of `file` is written in a file that lies in `directory`. */
export const formatInclude = (directory: string, file: string, style?: ImportStyle): string =>
  includeOf(literalPath(relative(directory, file)), style);

/** By real path, how imports are written in each file: as its own tool reads them, or that of a rule which imports it. */
export function importStyles(sources: Source[]): Map<string, ImportStyle> {
  return new Map(
    sources.flatMap((source) => {
      const style = formatOf(source.file)?.format.imports;
      if (!style) return [];
      return flattenSources([source]).map(
        ({ file, realPath = file }) => [realPath, formatOf(file)?.format.imports ?? style] as const,
      );
    }),
  );
}
