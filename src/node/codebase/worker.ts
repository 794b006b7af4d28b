import fs from 'node:fs';
import path from 'node:path';
import { workerData } from 'node:worker_threads';
import { postNews, serveCalls } from '../thread';
import type { ParserWorker } from './parserPool';
import { prepareForGrammars } from './quickExit';
import type { SearchWorker } from './workerCodebase';

async function serveParses(): Promise<void> {
  const { treeSitterOutliner } = await import('./treeSitter');
  await prepareForGrammars();
  const outline = treeSitterOutliner(path.join(__dirname, 'grammars'));
  let last: ReturnType<typeof outline> | undefined;
  // One file at a time, in order. After a failure the rest fail too, and the pool gives them to a new thread.
  serveCalls<ParserWorker>({
    parse: (file) => (last = Promise.resolve(last).then(() => outline(file.path, file.text))),
  });
}

async function serveIndexes(): Promise<void> {
  const [{ nameFor }, { IndexService }, { ParserPool }] = await Promise.all([
    import('./cache'),
    import('./indexService'),
    import('./parserPool'),
  ]);
  // Any change to how words are split or files are parsed changes this bundle, and so retires the cache.
  serveCalls(new IndexService(nameFor(fs.readFileSync(__filename)), new ParserPool(__filename), postNews));
}

async function serveSearches(): Promise<void> {
  const [{ findLines }, { gateFor }] = await Promise.all([
    import('../../core/codebase/lineSearch'),
    import('./projectState'),
  ]);
  serveCalls<SearchWorker>({ findLines: ({ project, search }, stop) => findLines(gateFor(project), search, stop) });
}

/** An editor may start its threads with unhandled rejections turned into warnings. */
function crash(error: unknown): void {
  setImmediate(() => {
    throw error;
  });
}

// This one bundle serves in three roles, and a thread sets up only the modules that its role needs.
const ROLES = { index: serveIndexes, parser: serveParses, search: serveSearches };
ROLES[(workerData as { role: keyof typeof ROLES }).role]().catch(crash);
