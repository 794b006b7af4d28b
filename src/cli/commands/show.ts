import fs from 'node:fs';
import path from 'node:path';
import { Command, Option } from 'commander';
import { formatTokens } from '../../core/base/tokens';
import { ASSISTANTS, assistantWithId } from '../../core/context/assistants/table';
import { flattenSources, reportedSource } from '../../core/context/projectContext';
import type { Gate } from '../../core/workspace/gate';
import { toCorePath } from '../../core/workspace/paths';
import { wrongCall, type SharedOptions } from '../options';
import { withProgress } from '../progress';
import { runInProject } from '../project';

const addPath = (text: string, earlier: string[] = []): string[] => [...earlier, text];
const ids = ASSISTANTS.map(({ id }) => id);

export const showCommand = new Command('show')
  .description('Print the project context, or what another assistant would load')
  .option('--for <path>', 'A file in play, or one that the assistant has read (repeatable)', addPath)
  .addOption(
    new Option('--as <assistant>', 'Print what this assistant would load, and why; "all" compares them').choices([
      ...ids,
      'all',
    ]),
  )
  .action((options: SharedOptions & { for?: string[]; as?: string }) =>
    runInProject(options, async (host, folder) => {
      const { as, json, window, maxFileCharacters } = options;
      const filesInPlay = (options.for ?? []).map((file) => fileNamed(file, folder, host.gate.root));
      if (as === 'all') {
        if (options.for)
          wrongCall('--as all shows what is loaded at the start. Leave out --for, or name one assistant.');
        const { showAll } = await import('../../core/operations/showAll');
        const { nextStep, ...table } = await withProgress('Loading as each assistant', () =>
          showAll(host.gate, json ? undefined : process.stdout.columns || undefined),
        );
        return { ...table, notes: json ? undefined : ['', nextStep] };
      }
      if (as) return showAssistant(host.gate, as, folder, filesInPlay, json);
      const { attachedRows, show } = await import('../../core/operations/show');
      const shown = await show(host, { folder, filesInPlay, window, maxFileCharacters });
      const rows = [...flattenSources(shown.sources), ...attachedRows(host.gate, shown.attachments)];
      return { text: shown.text, tokens: shown.tokens, sources: rows.map(reportedSource), problems: shown.problems };
    }),
  );

/** Its `notes` tell a reader what became of each file. */
async function showAssistant(gate: Gate, id: string, folder: string, filesRead: string[], json?: boolean) {
  const { showAs } = await import('../../core/operations/showAs');
  const { assistant, text, tokens, problems, ...view } = await showAs(gate, id, { folder, filesRead });
  const sources = flattenSources(view.sources).map(reportedSource);
  const basis = assistant.basis === 'recordings' ? 'recordings of version' : 'its documents of';
  const notes = [
    `${assistant.name}, from ${basis} ${assistant.version}: ${formatTokens(tokens)}`,
    ...sources.map(({ path, state, reason }) => `  ${state.padEnd(11)} ${path}: ${reason}`),
    ...(folder === gate.root && !json ? await faultsOf(gate, id) : []),
  ];
  return { assistant, text, tokens, sources, problems, notes: json ? undefined : notes };
}

/** The causes behind the assistant's row in `--as all`. */
async function faultsOf(gate: Gate, id: string): Promise<string[]> {
  const { deliveryTo } = await import('../../core/context/team/delivery');
  const assistant = assistantWithId(id);
  const { losses = [], repeats = [] } = assistant ? await deliveryTo(gate, assistant) : {};
  const faults = [
    ...losses.map(({ cause }) => cause),
    ...repeats.map(({ path, line, firstPath, importedAt, tokens }) => {
      const how = importedAt ? `once through the import in ${importedAt.path}` : `first in ${firstPath}`;
      return `It gets ${path} from line ${line} twice, ${how} (${formatTokens(tokens)}).`;
    }),
  ];
  return faults.length > 0 ? ['', 'Missed or repeated:', ...faults.map((fault) => `  ${fault}`)] : [];
}

/** Relative to the folder, else to the root, as git prints paths. The file need not exist. */
function fileNamed(written: string, folder: string, root: string): string {
  const from = (base: string) => toCorePath(path.resolve(base, written));
  return from([folder, root].find((base) => fs.existsSync(from(base))) ?? folder);
}
