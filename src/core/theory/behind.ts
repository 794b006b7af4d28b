import { plural } from '../base/text';
import { runChecks } from '../context/checks/checks';
import { formatOf, THEORY } from '../context/formats/formats';
import type { IncludeGraph } from '../context/includes/includeGraph';
import type { Source } from '../context/projectContext';
import { commitsSince } from './commitsSince';

const MOST_CLAIMS = 5;
const CLAIM_CHARACTERS = 240;

/** How far the theory among `sources` is behind the code, in words for a model. Empty if nothing shows that it is. */
export async function howTheoryIsBehind(graph: IncludeGraph, sources: Source[]): Promise<string> {
  const theory = sources.find(({ file, state }) => formatOf(file)?.format === THEORY && state !== 'inactive');
  const document = theory && (await graph.read(theory.file));
  if (!theory || document?.state !== 'loaded') return '';
  const [commits, problems] = await Promise.all([
    commitsSince(graph.gate, document.realPath, document.body),
    runChecks(graph, [theory], { isTheoryOnly: true }),
  ]);
  const stale = problems.filter(({ code }) => code === 'theory.stale');
  const claims = stale.slice(0, MOST_CLAIMS).map(({ line, message }) => {
    const shown = message.length > CLAIM_CHARACTERS ? `${message.slice(0, CLAIM_CHARACTERS).toWellFormed()}…` : message;
    return `- Line ${line}: ${shown.replace(/\s+/g, ' ')}`;
  });
  return [
    commits
      ? `Since ${theory.path} was last changed, ${plural(commits, 'commit')} touched the files that it names.`
      : [],
    stale.length > 0 ? `${theory.path} has ${plural(stale.length, 'stale claim')}:` : [],
    claims,
    stale.length > MOST_CLAIMS ? `- and ${stale.length - MOST_CLAIMS} more` : [],
  ]
    .flat()
    .join('\n');
}
