import { dirname } from 'pathe';
import type { Gate } from '../workspace/gate';
import type { ContextDocument } from './document';
import { resolveTargets } from './includes/targets';

/** The real paths of the files and folders that these `.hermes.md` files list under `readOnly:`. */
export async function readOnlyPathsOf(gate: Gate, documents: ContextDocument[]): Promise<string[]> {
  const found = documents.flatMap(({ header, realPath }) =>
    (header.values('readOnly') ?? []).map(({ text }) => resolveTargets(gate, [dirname(realPath)], text)),
  );
  return (await Promise.all(found)).flatMap(({ targets }) => targets.map(({ realPath, file }) => realPath ?? file));
}
