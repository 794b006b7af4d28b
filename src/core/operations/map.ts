import { loadTokenCounter } from '../base/tokens';
import { mapTokensFor, type RepositoryMap } from '../codebase/codebase';
import type { ReferenceHost } from '../references/reference';
import { childOf } from '../workspace/paths';
import { release } from '../workspace/release';

type MapHost = Pick<ReferenceHost, 'gate' | 'codebase' | 'window' | 'filesInPlay' | 'signal'>;

/** The code that a question needs, or an overview without one. Rejects only when it is cancelled. */
export async function map(host: MapHost, question: string, tokens = mapTokensFor(host.window)): Promise<RepositoryMap> {
  const found = await host.codebase.map({ question, tokens, filesInPlay: host.filesInPlay }, host.signal);
  const drawnFrom = found.shown.map((path) => childOf(host.gate.root, path));
  const { text, problems } = await release(host.gate, { text: found.text, drawnFrom }, 'The map');
  if (problems.length === 0) return found;
  return { ...found, text, tokens: (await loadTokenCounter())(text), problems: [...found.problems, ...problems] };
}
