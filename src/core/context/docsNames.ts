import { dirname } from 'pathe';
import { problem, type Problem } from '../base/problems';
import { faultOfName } from '../references/docs/manage';
import { looksLikeAddress, siteAddress } from '../references/docs/sites';
import type { DocsName } from '../references/hostSources';
import type { Gate } from '../workspace/gate';
import { resolveWrittenPath } from '../workspace/writtenPath';
import type { ContextDocument } from './document';
import { splitItems, unquoted } from './formats/header';

const ENTRY = /^(.+?)\s*:\s+(.+)$/;

/** The `docs:` of one `.hermes.md`: a map or a list of `NAME: ADDRESS` and `NAME: FOLDER`. */
export function readDocsNames(gate: Gate, { header, realPath }: ContextDocument) {
  const names: DocsName[] = [];
  const problems: Problem[] = [];
  for (const { text: item, line } of header.values('docs') ?? [])
    for (const text of splitItems(item.replace(/^\{(.*)\}$/s, '$1'))) {
      const [name = '', written = ''] = (ENTRY.exec(text)?.slice(1) ?? []).map(unquoted);
      const target = looksLikeAddress(written)
        ? siteAddress(written)
        : resolveWrittenPath(gate.workspace, dirname(realPath), written);
      const fault = !name || !target ? 'Write NAME: ADDRESS or NAME: FOLDER.' : faultOfName(name);
      if (fault || !target) {
        const message = `An entry of "docs" is ignored. ${fault}`;
        problems.push(problem('frontmatter.invalid', message, { ...gate.placeOf(realPath), line }));
      } else names.push({ name, target, givenBy: gate.display(realPath) });
    }
  return { names, problems };
}
