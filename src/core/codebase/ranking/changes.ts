import type { Commit } from '../history';
import type { Vocabulary } from '../index/vocabulary';
import { Matches, SATURATION, scaled } from './bm25';
import type { Columns } from './columns';
import type { Question } from './question';

/** A larger commit is a sweep, and says nothing about any one file. */
const MAX_PATHS = 40;
const RECENT = 1000;

/** How much each of `paths` was changed by commits whose subjects resemble the question. */
export function changeSignals(paths: string[], history: Commit[], question: Question, vocabulary: Vocabulary): Columns {
  const places = new Map(paths.map((path, at) => [path, at]));
  const commits = history.filter((commit) => commit.paths.length <= MAX_PATHS);
  const touched = commits.map((commit) => commit.paths.flatMap((path) => places.get(path) ?? []));
  const spread = (worth: (age: number) => number) => {
    const sums = paths.map(() => 0);
    touched.forEach((files, age) => {
      const share = worth(age) / Math.sqrt(files.length);
      for (const file of files) sums[file] = (sums[file] ?? 0) + share;
    });
    return sums;
  };
  const subjects = commits.map(({ subject }) => vocabulary.count(subject));
  const likeness = new Matches(question.terms, vocabulary, subjects).scores(question.terms, SATURATION, 0.5);
  return {
    // The powers let the few commits on the same subject outweigh the many that share a word.
    commits: scaled(spread((age) => (likeness[age] ?? 0) ** 4)),
    recentCommits: spread((age) => (age < RECENT ? 10 * (likeness[age] ?? 0) ** 3 : 0)).map(
      (sum) => Math.log1p(sum) / 4,
    ),
  };
}
