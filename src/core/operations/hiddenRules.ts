import { isSent } from '../base/state';
import { FileFinder } from '../context/assistants/fileFinder';
import { readAs } from '../context/assistants/reading';
import { ASSISTANTS } from '../context/assistants/table';
import { Gate } from '../workspace/gate';
import { withChanges } from '../workspace/overlaidWorkspace';

/** The project's files that some assistant loads in `folder` today, and would not load once `file` is created. */
export async function hiddenByNewFile(gate: Gate, folder: string, file: string): Promise<string[]> {
  const before = new FileFinder(gate);
  const after = new FileFinder(new Gate(withChanges(gate.workspace, [{ file, after: 'A rule' }]), gate.policy));
  const hidden = new Set<string>();
  for (const assistant of ASSISTANTS) {
    const loadedBy = async (finder: FileFinder): Promise<string[]> => {
      const { sources } = await readAs(finder, assistant, { folder, isSurvey: true });
      return sources.flatMap((source) => (isSent(source.state) ? source.file : []));
    };
    const kept = await loadedBy(after);
    for (const each of await loadedBy(before)) if (!kept.includes(each)) hidden.add(each);
  }
  return [...hidden];
}
