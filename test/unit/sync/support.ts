import { ASSISTANTS } from '../../../src/core/context/assistants/table';
import { FileFinder } from '../../../src/core/context/assistants/fileFinder';
import { readAs } from '../../../src/core/context/assistants/reading';
import { planSync } from '../../../src/core/operations/sync';
import { memoryGate, ROOT } from '../support/memoryWorkspace';

export const FIVE = ['claude', 'codex', 'gemini', 'opencode', 'copilot'];
export const team = (...assistants) => ({ 'hermes-context.json': JSON.stringify({ assistants }) });
export const gateOf = (files) => memoryGate({ '.git/HEAD': '', ...files });

/** The plan, its changes by path, and the files after it. */
export async function synced(files, request) {
  const plan = await planSync(gateOf(files), request);
  const changed = Object.fromEntries(plan.changes.map(({ file, after }) => [file.slice(ROOT.length + 1), after]));
  const after = Object.fromEntries(Object.entries({ ...files, ...changed }).filter(([, text]) => text !== undefined));
  return { ...plan, changed, files: after };
}

/** What an assistant has once it has read `file`. Those that load nothing later start in the file's folder. */
export async function textFor(id, files, file = 'main.go') {
  const folder = ['codex', 'cline'].includes(id) ? `${ROOT}/${file}`.replace(/\/[^/]+$/, '') : ROOT;
  const assistant = ASSISTANTS.find((each) => each.id === id);
  return (await readAs(new FileFinder(gateOf(files)), assistant, { folder, filesRead: [`${ROOT}/${file}`] })).text;
}

export const copiesOf = (word, text) => text.split(word).length - 1;
