/** Tells the problems that a change brings from those that were there before it, wherever they have moved. */
import { remember } from '../../base/memoize';
import { distinctProblems, problemPartsOf, type Problem, type Severity } from '../../base/problems';
import type { Gate } from '../../workspace/gate';

export interface CheckedVersion {
  gate: Gate;
  problems: Problem[];
}

/** One place of a problem, described without its line number. */
interface Occurrence {
  problem: Problem;
  /** The file's name after the change. */
  path: string;
  /** The code, and what is wrong. */
  fault: string;
  /** The text that it stands on. */
  text: string;
}

const RANKS: Record<Severity, number> = { hint: 0, warning: 1, error: 2 };

/** The surest match first: the same line of a file, a line that went to another file, a line that was reworded. */
const KEYS: ((occurrence: Occurrence) => string)[] = [
  ({ fault, path, text }) => [fault, path, text].join('\0'),
  ({ fault, text }) => [fault, text].join('\0'),
  ({ fault, path }) => [fault, path].join('\0'),
];

/** Each old place excuses one new place, so a second copy of an old fault is new. `renames` maps old paths to new ones. */
export async function newProblems(
  before: CheckedVersion,
  after: CheckedVersion,
  renames: Map<string, string>,
): Promise<{ fresh: Problem[]; older: number }> {
  const old = new Set((await occurrencesIn(before, renames)).flat());
  const current = await occurrencesIn(after, new Map());
  const unmatched = new Set(current.flat());
  for (const keyOf of KEYS) {
    const byKey = new Map<string, Occurrence[]>();
    for (const each of old) remember(byKey, keyOf(each), () => []).push(each);
    for (const each of unmatched) {
      const match = byKey
        .get(keyOf(each))
        ?.find((other) => old.has(other) && RANKS[other.problem.severity] >= RANKS[each.problem.severity]);
      if (!match) continue;
      old.delete(match);
      unmatched.delete(each);
    }
  }
  const kept = after.problems.map((whole, at) => {
    const all = current[at] ?? [];
    const fresh = all.filter((each) => unmatched.has(each)).map(({ problem }) => problem);
    // What could not be checked may hide something new.
    return fresh.length === all.length || whole.code === 'check.incomplete' ? [whole] : fresh;
  });
  return { fresh: distinctProblems(kept.flat()), older: kept.filter(({ length }) => length === 0).length };
}

async function occurrencesIn(
  { gate, problems }: CheckedVersion,
  renames: Map<string, string>,
): Promise<Occurrence[][]> {
  const files = new Map<string, Promise<string[]>>();
  const linesOf = (file: string): Promise<string[]> =>
    remember(files, file, async () => {
      const read = await gate.readPlain(file);
      return read.state === 'loaded' ? read.text.split('\n') : [];
    });

  async function occurrenceOf(problem: Problem): Promise<Occurrence> {
    const { code, path = '', file, line = 1, columns, subject } = problem;
    const identity = problem.identity && withNewNames(problem.identity, renames);
    const lines = file ? await linesOf(file) : [];
    const written = lines[line - 1] ?? '';
    const underlined = columns ? written.slice(...columns) : '';
    const isAboutFile = line === 1 && !columns;
    return {
      problem,
      path: renames.get(path) ?? path,
      fault: `${code}\0${identity ?? subject ?? `${causeOf(problem, renames)}\0${underlined}`}`,
      text: (isAboutFile ? lines.join('\n') : written).trim(),
    };
  }

  return Promise.all(problems.map((whole) => Promise.all(problemPartsOf(whole).map(occurrenceOf))));
}

/** A message's first sentence, without what changes while the fault stays: amounts, and the names of files that moved. */
function causeOf({ message, path }: Problem, renames: Map<string, string>): string {
  const [sentence = ''] = message.split(/\.(?: |$)/, 1);
  return withNewNames(path ? sentence.replaceAll(path, '\0') : sentence, renames).replace(
    /(?<!\S)~?\d[\d,-]*%?(?: ([a-z]+?)s?)?(?![^\s,:;)])/g,
    '#$1',
  );
}

const withNewNames = (text: string, renames: Map<string, string>): string =>
  text.replace(/[^\s,:;`"()]+/g, (word) => renames.get(word) ?? word);
