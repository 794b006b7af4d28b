import { unlessStopped } from '../base/abort';
import { plural } from '../base/text';
import { formatOf, THEORY } from '../context/formats/formats';
import type { IncludeGraph } from '../context/includes/includeGraph';
import type { Source } from '../context/projectContext';
import { commitsSince } from './commitsSince';

const MOST_CLAIMS = 5;
const CLAIM_CHARACTERS = 240;
/** The rules wait for this answer, and a long history can take many seconds to read. */
const TIME_LIMIT_MS = 2000;

/** How far the theory among `sources` is behind the code, in words for a model. Empty if a whole check shows nothing. */
export async function howTheoryIsBehind(graph: IncludeGraph, sources: Source[]): Promise<string> {
  const theory = sources.find(({ file, state }) => formatOf(file)?.format === THEORY && state !== 'inactive');
  const document = theory && (await graph.read(theory.file));
  if (!theory || document?.state !== 'loaded') return '';
  const { runChecks } = await import('../context/checks/checks');
  const signal = AbortSignal.timeout(TIME_LIMIT_MS);
  let failure: string | undefined;
  const inTime = <T>(work: Promise<T>): Promise<T | undefined> =>
    unlessStopped(work, signal).catch(() => {
      // The error's own words may quote a file or a path that is not for a model.
      failure ??= signal.aborted ? 'took too long' : 'failed';
      return undefined;
    });
  const [commits, problems = []] = await Promise.all([
    inTime(commitsSince(graph.gate, document.realPath, document.body)),
    inTime(runChecks(graph, [theory], { isTheoryOnly: true, signal })),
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
    failure
      ? `${theory.path} was not fully checked against the code, since that ${failure}. The check_rules tool lists its stale claims.`
      : [],
  ]
    .flat()
    .join('\n');
}
