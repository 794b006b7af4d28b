import { dirname } from 'pathe';
import { distinctProblems, type Problem } from '../../base/problems';
import { isInside } from '../../workspace/paths';
import { formatOf, isLikelyPage, THEORY } from '../formats/formats';
import { MAX_PROSE_LINE, parseBody } from '../formats/markdown';
import type { IncludeGraph } from '../includes/includeGraph';
import { flattenSources, type Source } from '../projectContext';
import { audienceOf, type Audience } from '../team/audience';
import { readTeamFile } from '../team/teamFile';
import { withTeamLevels } from '../team/teamProblems';
import { isAsWritten, type Check, type CheckedRule, type Finding, type TeamProject } from './check';
import { costlyRules } from './costlyRules';
import { driftedCopies } from './driftedCopies';
import { misplacedRules } from './misplacedRules';
import { ProjectFiles } from './projectFiles';
import { repeatedRules } from './repeatedRules';
import { withoutSilenced } from './silencing';
import { staleClaims } from './staleClaims';
import { longTheory } from './theoryLength';
import { logLikeTheory } from './theoryLog';
import { unmatchedGlobs } from './unmatchedGlobs';
import { unseenRules } from './unseenRules';

export const CHECKS: Check[] = [
  staleClaims,
  unmatchedGlobs,
  misplacedRules,
  unseenRules,
  repeatedRules,
  costlyRules,
  driftedCopies,
  longTheory,
  logLikeTheory,
];

const MAX_LINES = 10_000;

export interface CheckOptions {
  /** For a caller that keeps it between runs. */
  files?: ProjectFiles;
  /** Runs only the checks that look at THEORY.MD, on that file alone. */
  isTheoryOnly?: boolean;
  signal?: AbortSignal;
  onProgress?: TeamProject['onProgress'];
}

/** Holds these context files, and what they include, against the project as it is now. */
export async function runChecks(graph: IncludeGraph, all: Source[], options: CheckOptions = {}): Promise<Problem[]> {
  const { gate } = graph;
  const { files = new ProjectFiles(gate), isTheoryOnly, signal, onProgress } = options;
  const team = await readTeamFile(gate);
  const sources = all.filter(
    ({ file }) => !team.excludes(file) && (!isTheoryOnly || formatOf(file)?.format === THEORY),
  );
  let known: Promise<Audience> | undefined;
  const audience = (): Promise<Audience> => (known ??= audienceOf(gate, team, sources));
  const rules = await checkedRulesOf(graph, sources);
  const byFile = new Map(rules.map((rule) => [rule.place.file, rule]));
  const runs = CHECKS.filter(({ theoryCode }) => !isTheoryOnly || (theoryCode && rules.length > 0)).map(
    async (check) => {
      const own = check.theoryCode ? rules : rules.filter(({ isTheory }) => !isTheory);
      const findings = await check.run({ gate, files, sources, rules: own, team, audience, onProgress }, signal);
      return findings.map((found) => problemOf(found, check, byFile.get(found.file ?? '')));
    },
  );
  const found = withTeamLevels(team, distinctProblems((await Promise.all(runs)).flat()), sources);
  // The team's file takes no silencing comment: it has `severity` for that.
  const [ofTeam, ofRules] = [
    found.filter(({ file }) => file === team.file),
    found.filter(({ file }) => file !== team.file),
  ];
  return [...(isTheoryOnly ? [] : team.problems), ...ofTeam, ...(await withoutSilenced(gate, ofRules))];
}

function problemOf(found: Finding, { code, theoryCode = code, severity }: Check, rule?: CheckedRule): Problem {
  const place = !rule || !found.columns || isAsWritten(rule, found.line ?? 1) ? {} : { columns: undefined, fixes: [] };
  return { code: rule?.isTheory ? theoryCode : code, severity, ...found, ...place };
}

export async function checkedRulesOf(graph: IncludeGraph, sources: Source[]): Promise<CheckedRule[]> {
  const { gate } = graph;
  const rules = new Map<string, CheckedRule>();
  for (const top of sources) {
    const { directory: governed = gate.root } = formatOf(top.file) ?? {};
    // Its links follow the rules of its web site.
    if (isLikelyPage(gate.root, top.file)) continue;
    for (const { file, realPath } of flattenSources([top])) {
      // A file outside the project speaks of other projects too.
      if (!realPath || rules.has(realPath) || !isInside(gate.root, realPath)) continue;
      const document = await graph.read(file);
      if (document.state !== 'loaded') continue;
      const markdown = await parseBody(document);
      const own = formatOf(file);
      rules.set(realPath, {
        ...markdown,
        lines: markdown.lines.slice(0, MAX_LINES).map((line) => (line.length > MAX_PROSE_LINE ? '' : line)),
        blocks: markdown.blocks.filter(({ start }) => start < MAX_LINES),
        document,
        place: gate.placeOf(realPath),
        isTheory: own?.format === THEORY && own.directory === gate.root,
        writtenLines: document.stored.split('\n', MAX_LINES),
        bases: [...new Set([dirname(realPath), dirname(file), governed, gate.root])],
      });
    }
  }
  return [...rules.values()];
}
