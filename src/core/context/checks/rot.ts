import { dirname } from 'pathe';
import { distinctProblems, type Problem } from '../../base/problems';
import { isInside } from '../../workspace/paths';
import { codeLines } from '../formats/codeBlocks';
import { formatOf, THEORY } from '../formats/formats';
import type { IncludeGraph } from '../includes/includeGraph';
import { flattenSources, type Source } from '../projectContext';
import { deadCommandProblems } from './deadCommands';
import { deadPathProblems } from './deadPaths';
import { misplacedRuleProblems } from './misplacedRules';
import type { ProjectFiles } from './projectFiles';
import type { CheckedProject, RuleFile } from './ruleFile';
import { unmatchedGlobProblems } from './unmatchedGlobs';

const MAX_LINES = 10_000;
// A longer line is data.
const MAX_LINE_LENGTH = 4000;
const SHELL = /^(|(ba|z|fi)?sh|shell\w*|console|terminal|powershell|pwsh|cmd)$/i;

const ROT_CHECKS: ((project: CheckedProject) => Promise<Problem[]>)[] = [
  deadPathProblems,
  deadCommandProblems,
  unmatchedGlobProblems,
  misplacedRuleProblems,
];

/** Holds every context file of a project, and what they include, against the project as it is now. */
export async function findRot(graph: IncludeGraph, sources: Source[], files: ProjectFiles): Promise<Problem[]> {
  const included = new Set(sources.flatMap(({ includes }) => flattenSources(includes)).map(({ file }) => file));
  const project = { gate: graph.gate, files, included, rules: await ruleFilesOf(graph, sources) };
  const problems = (await Promise.all(ROT_CHECKS.map((check) => check(project)))).flat();
  return distinctProblems(problems.map((found) => withTruePlace(found, project.rules)));
}

/** A redacted secret or an escape moves the columns, and a fix would then replace the wrong text. */
function withTruePlace(found: Problem, rules: RuleFile[]): Problem {
  const rule = found.columns && rules.find(({ place }) => place.file === found.file);
  const index = (found.line ?? 1) - 1;
  const isAsWritten = !rule || rule.writtenLines[index]?.startsWith(rule.lines[index] ?? '');
  return isAsWritten ? found : { ...found, columns: undefined, fixes: [] };
}

async function ruleFilesOf(graph: IncludeGraph, sources: Source[]): Promise<RuleFile[]> {
  const { gate } = graph;
  const rules = new Map<string, RuleFile>();
  for (const top of sources) {
    const { format, directory: governed = gate.root } = formatOf(top.file) ?? {};
    // `docs/agents.md` is far more often a page about agents, whose links follow the rules of its web site.
    if (governed !== gate.root && format && /^[A-Z]/.test(format.path) && !top.file.endsWith(format.path)) continue;
    for (const { file, realPath } of flattenSources([top])) {
      // THEORY.MD has checks of its own, and a file outside the project speaks of other projects too.
      if (!realPath || rules.has(realPath) || !isInside(gate.root, realPath) || formatOf(file)?.format === THEORY)
        continue;
      const document = await graph.read(file);
      const written = await gate.readUnredacted(realPath);
      if (document.state !== 'loaded' || written.state !== 'loaded') continue;
      const text = '\n'.repeat(document.bodyLine - 1) + document.body;
      const all = text.split('\n', MAX_LINES).map((line) => (line.length > MAX_LINE_LENGTH ? '' : line));
      const isCode = await codeLines(text, all);
      const bases = [...new Set([dirname(realPath), dirname(file), governed, gate.root])];
      rules.set(realPath, {
        document,
        place: gate.placeOf(realPath),
        lines: withoutSamples(all, isCode),
        isCode,
        writtenLines: written.text.split('\n'),
        bases,
      });
    }
  }
  return [...rules.values()];
}

/** A block of commands is meant to be run here. A block in any other language is a sample, with made-up names. */
function withoutSamples(lines: string[], isCode: boolean[]): string[] {
  let language = '';
  return lines.map((line, index) => {
    language = isCode[index] ? (/(?:```|~~~) *(\w*)/.exec(line)?.[1] ?? language) : '';
    return SHELL.test(language) ? line : '';
  });
}
