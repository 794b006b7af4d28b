import { remember } from '../../base/memoize';
import type { Problem } from '../../base/problems';
import { formatTokens, loadTokenCounter } from '../../base/tokens';
import type { Coverage, RuleFile } from '../assistants/coverage';
import { stampIn } from '../includes/copyStamp';
import { RepeatFinder, type RepeatedText } from '../team/repeats';
import type { Check, Finding, TeamProject } from './check';
import { joinedHints, type CausedProblem } from './joinedHints';

const code = 'rule.repeated';

/** Where one assistant gets the same text twice, and so pays for it twice. */
export const repeatedRules: Check = { code, severity: 'hint', run };

async function run({ gate, audience, rules }: TeamProject, signal?: AbortSignal): Promise<Finding[]> {
  const { readers, inventory } = await audience();
  const hints: Finding[][] = [];
  // One edit mends a repeat for all the assistants that get it.
  const warnings = new Map<string, { repeat: RepeatedText; names: string[] }>();
  for (const { coverage, certainty } of readers.filter(({ certainty }) => certainty !== 'possible')) {
    const { name } = coverage.assistant;
    const problems: CausedProblem[] = [];
    for (const repeat of await repeatsOf(coverage, gate.root, inventory.rules, signal)) {
      if (certainty === 'named')
        remember(warnings, JSON.stringify(repeat), () => ({ repeat, names: [] })).names.push(name);
      else
        problems.push({
          code,
          severity: 'hint',
          cause: repeat.importedAt ? 'an import' : 'a copy',
          ...(await described(repeat, [name])),
        });
    }
    hints.push(await joinedHints(gate, problems));
  }
  const joined = Array.from(warnings.values(), ({ repeat, names }) => warningOf(repeat, [...new Set(names)]));
  const originals = new Map(rules.map(({ place, document }) => [place.file, stampIn(document.stored)?.original]));
  return [...(await Promise.all(joined)), ...hints.flat()].map((found) => {
    const original = originals.get(found.file ?? '');
    return original
      ? { ...found, message: `${found.message} This file is written from ${original}: edit that, then sync.` }
      : found;
  });
}

async function warningOf(repeat: RepeatedText, names: string[]): Promise<Problem> {
  const parts = names.length > 1 ? await Promise.all(names.map((name) => warningOf(repeat, [name]))) : undefined;
  return { code, severity: 'warning', ...(await described(repeat, names)), ...(parts && { parts }) };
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

async function described(repeat: RepeatedText, names: string[]): Promise<Omit<Problem, 'code' | 'severity'>> {
  // Loading the counter takes longer than all the rest, so it waits for a first repeat.
  const cost = formatTokens((await loadTokenCounter())(repeat.text));
  const who = names.length > 1 ? `${names.slice(0, -1).join(', ')} and ${names.at(-1)} get` : `${names[0]} gets`;
  const { path, file, line, firstPath, importedAt } = repeat;
  if (importedAt) {
    const message = `${who} ${path} twice, once through this import, which costs ${cost}. Remove the import, or run "hermes-context sync".`;
    return { message, ...importedAt };
  }
  const place = firstPath === path ? 'earlier' : `from ${firstPath}`;
  const message = `${who} text that starts here twice, since it comes ${place} too. That costs ${cost}. Keep one copy.`;
  return { message, path, file, line };
}
