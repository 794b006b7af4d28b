import { scanForInjection } from '../../core/context/scanner/scanner';
import { DocsSearch, type DocsQuery } from '../../core/docs/search';
import { createDiskWorkspace } from '../diskWorkspace';
import { serveCalls } from '../thread';
import { DiskDocsStore } from './docsStore';

const search = new DocsSearch(createDiskWorkspace({ blocking: true }), scanForInjection);

const api = {
  search: ({ query, storeFolder }: { query: DocsQuery; storeFolder: string }) =>
    search.answer(query, (address) => new DiskDocsStore(storeFolder).pagesOf(address)),
};
export type DocsWorker = typeof api;
serveCalls(api);
