import { dirname, join } from 'pathe';
import { remember } from '../base/memoize';
import type { Document } from './document';

const RELATIVE_IMPORT = /(?:from |import\(|path=)["'](\.[^"']*)["']/g;

const withoutEnding = (path: string) => path.replace(/(\.d)?\.[cm]?[jt]s$/, '').replace(/\/(index)?$/, '');

const imports = new WeakMap<Document, string[]>();

const importsOf = (document: Document): string[] =>
  remember(imports, document, () =>
    Array.from(document.lines.join('\n').matchAll(RELATIVE_IMPORT), ([, path = '']) =>
      withoutEnding(join(dirname(document.source), path)),
    ),
  );

/**
 * The type declarations that a plain import of the package does not lead to. They are for its other entry points, such
 * as an older major version that it still ships.
 */
export function outOfReach(documents: Document[], entries: string[]): Set<Document> {
  const typed = documents.filter(({ form }) => form === 'declarations');
  const byModule = new Map(typed.map((document) => [withoutEnding(document.source), document]));
  const reached = new Set(entries.flatMap((entry) => byModule.get(withoutEnding(entry)) ?? []));
  for (const document of reached)
    for (const module of importsOf(document)) reached.add(byModule.get(module) ?? document);
  return new Set(reached.size > 0 ? typed.filter((document) => !reached.has(document)) : []);
}
