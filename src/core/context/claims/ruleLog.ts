/** When the rules first said something. */
import { remember } from '../../base/memoize';
import type { CheckedProject } from '../checks/check';
import type { DatedCommit } from '../checks/history';
import type { ProjectFiles } from '../checks/projectFiles';
import { formatOf } from '../formats/formats';
import { PATCH, patchesIn, quietGit } from './patches';

const MOST_RULE_FILES = 300;

const logs = new WeakMap<ProjectFiles, Promise<{ commit: DatedCommit; added: string }[]>>();

/** Of any rule, former ones too, since text moves between them. Undefined if no commit has it. */
export async function commitThatNamed(
  { gate, files, rules }: CheckedProject,
  text: string,
): Promise<DatedCommit | undefined> {
  const log = await remember(logs, files, async () => {
    const history = await files.history();
    if (!history) return [];
    const former = [...history.paths].filter((path) => /\.mdc?$|rules$/.test(path) && formatOf(`/${path}`));
    const all = [...new Set([...rules.map(({ place }) => place.path), ...former])].slice(0, MOST_RULE_FILES);
    const patches = await quietGit(gate, ['log', ...PATCH, '--format=%x00%H %ct', history.head, '--', ...all]);
    return patchesIn(patches).map(({ commit, added }) => ({ commit, added }));
  });
  return log.findLast(({ added }) => added.includes(text))?.commit;
}
