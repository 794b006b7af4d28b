import { formatTokens, loadTokenCounter } from '../../base/tokens';
import type { Coverage, RuleFile } from '../assistants/coverage';
import { RepeatFinder, type RepeatedText } from '../team/repeats';
import type { Check, Finding, TeamProject } from './check';
import { joinedHints, type CausedProblem } from './joinedHints';

const code = 'rule.repeated';

/** Where one assistant gets the same text twice, and so pays for it twice. */
export const repeatedRules: Check = { code, severity: 'hint', run };

async function run({ gate, audience }: TeamProject, signal?: AbortSignal): Promise<Finding[]> {
  const { readers, inventory } = await audience();
  const findings: Finding[][] = [];
  for (const { coverage, certainty } of readers.filter(({ certainty }) => certainty !== 'possible')) {
    const severity = certainty === 'named' ? 'warning' : 'hint';
    const problems: CausedProblem[] = [];
    for (const repeat of await repeatsOf(coverage, gate.root, inventory.rules, signal)) {
      // Loading the counter takes longer than all the rest, so it waits for a first repeat.
      const cost = formatTokens((await loadTokenCounter())(repeat.text));
      problems.push({ code, severity, ...described(repeat, coverage.assistant.name, cost) });
    }
    findings.push(await joinedHints(gate, problems));
  }
  return findings.flat();
}

async function repeatsOf(
  coverage: Coverage,
  root: string,
  rules: RuleFile[],
  signal?: AbortSignal,
): Promise<RepeatedText[]> {
  const finder = new RepeatFinder((await coverage.workingIn(root)).sentTexts);
  const repeats = [finder.atRoot];
  const done = new Set([root]);
  for (const rule of rules) {
    signal?.throwIfAborted();
    if (done.has(rule.directory)) continue;
    const { verdict } = await coverage.cellOf(rule);
    if (verdict === 'notRead') continue;
    done.add(rule.directory);
    const reading =
      verdict === 'startedThere' ? coverage.startedIn(rule.directory) : coverage.workingIn(rule.directory);
    repeats.push(finder.inFolder((await reading).sentTexts));
  }
  return repeats.flat();
}

function described(repeat: RepeatedText, name: string, cost: string): Omit<CausedProblem, 'code' | 'severity'> {
  const { path, file, line, firstPath, importedAt } = repeat;
  if (importedAt) {
    const message = `${name} gets ${path} twice, once through this import, which costs ${cost}. Remove the import, or run "hermes-context sync".`;
    return { message, ...importedAt, cause: 'an import' };
  }
  const place = firstPath === path ? 'earlier' : `from ${firstPath}`;
  const message = `${name} gets text that starts here twice, since it has it ${place} too. That costs ${cost}. Keep one copy.`;
  return { message, path, file, line, cause: 'a copy' };
}
