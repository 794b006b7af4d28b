import type { RecentCommit } from '../history';
import { Matches, SATURATION, scaled } from './bm25';
import type { Columns } from './columns';
import type { Layout } from './layout';
import type { Question } from './question';

const RECENT = 1000;

/** How much each file was changed by commits whose subjects resemble the question. */
export function changeSignals({ paths, places }: Layout, commits: RecentCommit[], { terms }: Question): Columns {
  const subjects = commits.map(({ subject }) => subject);
  const [all, recent] = [new Float64Array(paths.length), new Float64Array(paths.length)];
  new Matches(terms, subjects).scores(terms, SATURATION, 0.5).forEach((likeness, age) => {
    if (likeness === 0) return;
    const files = (commits[age]?.paths ?? []).map((path) => places.get(path) ?? -1).filter((file) => file >= 0);
    const share = 1 / Math.sqrt(files.length);
    for (const file of files) {
      // The powers let the few commits on the same subject outweigh the many that share a word.
      all[file] = (all[file] ?? 0) + share * likeness ** 4;
      if (age < RECENT) recent[file] = (recent[file] ?? 0) + share * 10 * likeness ** 3;
    }
  });
  return { commits: scaled(all), recentCommits: recent.map((sum) => Math.log1p(sum) / 4) };
}
