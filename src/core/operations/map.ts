import { loadTokenCounter } from '../base/tokens';
import { mapTokensFor, type RepositoryMap } from '../codebase/codebase';
import type { ReferenceHost } from '../references/reference';
import { childOf } from '../workspace/paths';
import { gateForModel, release } from '../workspace/release';

type MapHost = Pick<ReferenceHost, 'gate' | 'codebase' | 'window' | 'filesInPlay' | 'signal'>;

/** The code that a question needs, or an overview without one. Rejects only when it is cancelled. */
export async function map(host: MapHost, question: string, tokens = mapTokensFor(host.window)): Promise<RepositoryMap> {
  const gate = host.gate.credentials ? host.gate : gateForModel(host.gate);
  // This thread reads the credential files while the index's thread answers.
  const [found] = await Promise.all([
    host.codebase.map({ question, tokens, filesInPlay: host.filesInPlay }, host.signal),
    gate.credentials?.read(),
  ]);
  const drawnFrom = found.shown.map((path) => childOf(host.gate.root, path));
  const { text, problems } = await release(gate, { text: found.text, drawnFrom }, 'The map');
  if (problems.length === 0) return found;
  return { ...found, text, tokens: (await loadTokenCounter())(text), problems: [...found.problems, ...problems] };
}
