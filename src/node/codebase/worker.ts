import fs from 'node:fs';
import path from 'node:path';
import { workerData } from 'node:worker_threads';
import { findLines } from '../../core/codebase/lineSearch';
import { postNews, serveCalls } from '../thread';
import { digestOf } from './cache';
import { IndexService } from './indexService';
import { ParserPool, type ParserWorker } from './parserPool';
import { gateFor } from './projectState';
import { prepareForGrammars } from './quickExit';
import { StoredIndex } from './storedIndex';
import { treeSitterOutliner } from './treeSitter';
import type { SearchWorker } from './workerCodebase';

function serveParses(): void {
  prepareForGrammars();
  const outline = treeSitterOutliner(path.join(__dirname, 'grammars'));
  let last: ReturnType<typeof outline> | undefined;
  // One file at a time, in order. After a failure the rest fail too, and the pool gives them to a new thread.
  serveCalls<ParserWorker>({
    parse: (file) => (last = Promise.resolve(last).then(() => outline(file.path, file.text))),
  });
}

async function serveIndex(cacheFile: string): Promise<void> {
  // Any change to how words are split or files are parsed changes this bundle, and so retires the cache.
  const version = digestOf(fs.readFileSync(__filename)).toString('hex');
  const parsers = new ParserPool(__filename);
  serveCalls(new IndexService(await StoredIndex.open(cacheFile, version, parsers.outline), parsers, postNews));
}

/** An editor may start its threads with unhandled rejections turned into warnings. */
function crash(error: unknown): void {
  setImmediate(() => {
    throw error;
  });
}

// This one bundle serves as the index's thread, as its parsers' threads, and for a search by lines.
const setup = workerData as { role: 'parser' | 'search' } | { role: 'index'; cacheFile: string };
if (setup.role === 'index') serveIndex(setup.cacheFile).catch(crash);
else if (setup.role === 'parser') serveParses();
else serveCalls<SearchWorker>({ findLines: ({ project, search }, stop) => findLines(gateFor(project), search, stop) });
