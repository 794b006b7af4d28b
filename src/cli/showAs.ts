import { formatTokens } from '../core/base/tokens';
import { ASSISTANTS } from '../core/context/assistants/table';
import { flattenSources, reportedSource } from '../core/context/projectContext';
import { showAs } from '../core/operations/showAs';
import type { Gate } from '../core/workspace/gate';
import { UsageError, type Call } from './arguments';

/** `show --as`. Its `notes` tell a reader what became of each file. */
export async function showAsCommand(gate: Gate, { as: id = '', json }: Call, folder: string, filesRead: string[]) {
  const ids = ASSISTANTS.map((row) => row.id);
  if (!ids.includes(id)) throw new UsageError(`--as takes one of ${ids.join(', ')}, not "${id}".`);
  const { assistant, text, tokens, problems, ...view } = await showAs(gate, id, { folder, filesRead });
  const sources = flattenSources(view.sources).map(reportedSource);
  const basis = assistant.basis === 'recordings' ? 'recordings of version' : 'its documents of';
  const notes = [
    `${assistant.name}, from ${basis} ${assistant.version}: ${formatTokens(tokens)}`,
    ...sources.map(({ path, state, reason }) => `  ${state.padEnd(11)} ${path}: ${reason}`),
  ];
  return { assistant, text, tokens, sources, problems, notes: json ? undefined : notes };
}
