import { formatProblem } from '../base/problems';
import { plural } from '../base/text';
import type { ContextRequest } from '../context/projectContext';
import type { Gate } from '../workspace/gate';
import { resolveFrom } from '../workspace/paths';
import type { SourcedText } from '../workspace/release';
import { checkReport, formatClaim } from './check';

/** What an audit of the rules starts from: their false claims, and those that nothing confirms. */
export async function auditReport(gate: Gate, request: ContextRequest, signal?: AbortSignal): Promise<SourcedText> {
  const report = await checkReport(gate, request, { signal });
  const findings = report.problems.filter(({ code }) => /^(rule|theory)\.stale$|^check\.incomplete$/.test(code));
  const claims = await report.unconfirmed();
  const stale = findings.filter(({ code }) => code !== 'check.incomplete').length;
  // The findings go first, so that a cut takes the claims.
  const lines = [
    `${plural(stale, 'finding')}, ${plural(claims.length, 'unconfirmed claim')}.`,
    ...findings.map(formatProblem),
    ...claims.map(formatClaim),
  ];
  const paths = new Set([...findings, ...claims].flatMap(({ path }) => path ?? []));
  return { text: lines.join('\n'), drawnFrom: Array.from(paths, (path) => resolveFrom(gate.root, path)) };
}
