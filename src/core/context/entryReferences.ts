import { formatReference } from '../references/format';
import { parseReferences } from '../references/grammar';
import type { Reference, ReferenceHost } from '../references/reference';
import type { ContextEntry } from './projectContext';

/** The references that `context:` asks for. Resolving them reports each failure at its entry. */
export function referencesOfEntries(entries: ContextEntry[], host: Pick<ReferenceHost, 'gate'>): Reference[] {
  return entries.flatMap((entry): Reference[] => {
    const common = { offset: 0, origin: entry.at };
    if ('file' in entry) {
      // Bare, so that it can be a file or a folder.
      const text = `@${formatReference({ kind: 'file', value: host.gate.display(entry.file), range: entry.range }).slice('@file:'.length)}`;
      return [{ kind: 'path', value: entry.file, range: entry.range, text, ...common }];
    }
    return parseReferences(entry.reference).map((reference) => ({ ...reference, ...common }));
  });
}
