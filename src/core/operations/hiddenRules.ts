import { isSent } from '../base/state';
import { FileFinder } from '../context/assistants/fileFinder';
import { readAs } from '../context/assistants/reading';
import { assistantWithId } from '../context/assistants/table';
import type { Gate } from '../workspace/gate';

/** The project's files that Hermes Agent loads in `folder` today. A `.hermes.md` there would hide them all from it. */
export async function hiddenByHermesFile(gate: Gate, folder: string): Promise<string[]> {
  const hermes = assistantWithId('hermes');
  const reading = hermes && (await readAs(new FileFinder(gate), hermes, { folder, isSurvey: true }));
  return reading?.sources.flatMap(({ state, file }) => (isSent(state) ? file : [])) ?? [];
}
