import { basename } from 'pathe';
import type { Problem } from '../core/base/problems';
import type { SearchProvider, WithProgress } from '../core/references/hostSources';
import type { ReferenceHost } from '../core/references/reference';
import type { Gate } from '../core/workspace/gate';
import { wantQuickExit } from '../node/codebase/quickExit';
import { WorkerCodebase } from '../node/codebase/workerCodebase';
import { createDocs } from '../node/docs/docs';
import { CHOICE_FORM, createSearchProvider, misconfigured, parseSearchChoice } from '../node/web/searchProviders';
import { createWeb } from '../node/web/web';
import { UsageError, type Call } from './arguments';

/** The index starts only if `use` needs it, and is stopped afterwards. */
export async function withHost<T extends { problems: Problem[] }>(
  call: Call,
  gate: Gate,
  folder: string,
  use: (host: ReferenceHost) => Promise<T>,
): Promise<T> {
  const searchProvider = searchProviderOf(call);
  const docs = createDocs({ folder }, { withProgress });
  wantQuickExit();
  const codebase = new WorkerCodebase({ policy: gate.policy });
  const web = createWeb(() => call['allow-local-urls']);
  try {
    const folders = [{ name: basename(folder), path: folder }];
    const result = await use({ gate, folders, codebase, window: call.window, web, docs, searchProvider });
    // The cache is written last, and that may fail.
    return { ...result, problems: [...result.problems, ...(await codebase.dispose())] };
  } finally {
    await codebase.dispose();
  }
}

function searchProviderOf({ 'web-search': flag }: Call): SearchProvider | undefined {
  const written = flag ?? process.env.HERMES_WEB_SEARCH ?? '';
  const choice = parseSearchChoice(written);
  if (!choice && flag !== undefined) throw new UsageError(`--web-search takes ${CHOICE_FORM}.`);
  // A wrong variable must not stop the commands that do not search.
  if (!choice) return written ? misconfigured('HERMES_WEB_SEARCH') : undefined;
  const { name, keyVariable = '' } = choice.kind;
  return createSearchProvider(choice, async () => {
    const key = process.env[keyVariable];
    if (!key) throw new Error(`${name} needs a key. Put it in ${keyVariable}`);
    return key;
  });
}

/** One line on a terminal, which Ctrl+C cancels. */
const withProgress: WithProgress = async (title, work) => {
  const { stderr } = process;
  const show = (line: string) => stderr.isTTY && stderr.write(`\r\x1b[K${line.slice(1 - stderr.columns)}`);
  show(title);
  return work((message) => show(`${title}: ${message}`)).finally(() => show(''));
};
