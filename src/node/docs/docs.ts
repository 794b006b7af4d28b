import path from 'node:path';
import { unlessStopped } from '../../core/base/abort';
import type { ContextRequest } from '../../core/context/projectContext';
import type { Docs } from '../../core/references/hostSources';
import { ThreadPool } from '../thread';
import { DiskDocsStore } from './docsStore';
import type { DocsWorker } from './docsWorker';

const IDLE_MS = 10 * 60_000;
const TIME_LIMIT_SECONDS = 60;

const pool = new ThreadPool<DocsWorker>(path.join(__dirname, 'docsWorker.js'), IDLE_MS);
let lastSearch: Promise<unknown> = Promise.resolve();

/** `request` tells which of the project's files apply. It is absent with no folder open. */
export function createDocs(
  request: ContextRequest | undefined,
  { agrees, withProgress = (_, work) => work(() => {}) }: Partial<Pick<Docs, 'withProgress' | 'agrees'>> = {},
): Docs {
  const store = new DiskDocsStore();
  return {
    store,
    agrees,
    withProgress,
    projectNames: async (gate) =>
      request ? (await import('../../core/context/loader')).loadDocsNames(gate, request) : [],

    // One at a time, so that one thread remembers what was read. A search that is cancelled under way runs on, since
    // each keystroke cancels one, and the next needs the same files.
    async search(query, signal) {
      const run = async () => {
        signal?.throwIfAborted();
        const deadline = AbortSignal.timeout(1000 * TIME_LIMIT_SECONDS);
        return pool.call('search', { query, storeFolder: store.folder }, deadline).catch((error) => {
          if (!deadline.aborted && (error as { code?: string }).code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
          const limit = deadline.aborted ? `${TIME_LIMIT_SECONDS} s` : 'the memory that a search may take';
          throw new Error(`it could not be searched within ${limit}. Attach a part with @file or @url`);
        });
      };
      const answer = lastSearch.then(run, run);
      lastSearch = answer;
      return unlessStopped(answer, signal);
    },
  };
}
