import fs from 'node:fs';
import path from 'node:path';
import { workerData } from 'node:worker_threads';
import { findLines } from '../../core/codebase/lineSearch';
import { postNews, serveCalls } from '../thread';
import { nameFor } from './cache';
import { IndexService } from './indexService';
import { ParserPool, type ParserWorker } from './parserPool';
import { gateFor } from './projectState';
import { prepareForGrammars } from './quickExit';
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

function serveIndexes(): void {
  // Any change to how words are split or files are parsed changes this bundle, and so retires the cache.
  serveCalls(new IndexService(nameFor(fs.readFileSync(__filename)), new ParserPool(__filename), postNews));
}

// This one bundle serves as the index's thread, as its parsers' threads, and for a search by lines.
const setup = workerData as { role: 'index' | 'parser' | 'search' };
if (setup.role === 'index') serveIndexes();
else if (setup.role === 'parser') serveParses();
else serveCalls<SearchWorker>({ findLines: ({ project, search }, stop) => findLines(gateFor(project), search, stop) });
