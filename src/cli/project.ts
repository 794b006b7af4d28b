import { basename } from 'pathe';
import type { Progress } from '../core/codebase/job';
import type { SearchProvider, Web } from '../core/references/hostSources';
import type { ReferenceHost } from '../core/references/reference';
import { Gate } from '../core/workspace/gate';
import { findProjectRoot } from '../core/workspace/projectRoot';
import { wantQuickExit } from '../node/codebase/quickExit';
import { createDiskWorkspace, realPathOf } from '../node/diskWorkspace';
import { createSearchProvider, misconfigured, parseSearchChoice } from '../node/web/searchProviders';
import type { SharedOptions } from './options';
import { showProgress, withProgress } from './progress';
import { printResult, type CommandResult } from './terminal';

/** Runs `work` on the project around --cwd, and prints its result. The index starts only if `work` needs it. */
export async function runInProject(
  options: SharedOptions,
  work: (host: ReferenceHost, folder: string) => Promise<CommandResult>,
  print = printResult,
): Promise<void> {
  const { WorkerCodebase } = await import('../node/codebase/workerCodebase');
  const { createDocs } = await import('../node/docs/docs');
  const workspace = createDiskWorkspace({ blocking: true });
  const folder = realPathOf(options.cwd);
  const gate = new Gate(workspace, { root: await findProjectRoot(workspace, folder), approved: options.trust });
  const searchProvider = searchProviderNamed(options.webSearch ?? process.env.HERMES_WEB_SEARCH ?? '');
  const docs = createDocs({ folder }, { withProgress });
  wantQuickExit();
  const codebase = new WorkerCodebase({ policy: gate.policy, onProgress: showIndexing });
  const web: Web = {
    async read(...request) {
      const { createWeb } = await import('../node/web/web');
      return createWeb(() => options.allowLocalUrls ?? false).read(...request);
    },
  };
  try {
    const folders = [{ name: basename(folder), path: folder }];
    const result = await work({ gate, folders, codebase, window: options.window, web, docs, searchProvider }, folder);
    // Stopping the index writes its cache, which may fail.
    const problems = [...result.problems, ...(await codebase.dispose())];
    showProgress('');
    print({ ...result, problems }, options);
  } finally {
    await codebase.dispose();
    showProgress('');
  }
}

const showIndexing = (progress?: Progress): void =>
  showProgress(progress ? `Indexing: ${progress.phase} ${progress.done} of ${progress.total} files` : '');

function searchProviderNamed(written: string): SearchProvider | undefined {
  const choice = parseSearchChoice(written);
  // A wrong variable must not stop the commands that do not search.
  if (!choice) return written ? misconfigured('HERMES_WEB_SEARCH') : undefined;
  const { name, keyVariable = '' } = choice.kind;
  return createSearchProvider(choice, async () => {
    const key = process.env[keyVariable];
    if (!key) throw new Error(`${name} needs a key. Put it in ${keyVariable}`);
    return key;
  });
}
