import { scanForInjection } from '../../core/context/scanner/scanner';
import { DocsSearch, type DocsQuery } from '../../core/docs/search';
import { createDiskWorkspace } from '../diskWorkspace';
import { takeJobs } from '../threadPool';
import { DiskDocsStore } from './docsStore';

export interface DocsJob {
  query: DocsQuery;
  storeFolder: string;
}

const search = new DocsSearch(createDiskWorkspace({ blocking: true }), scanForInjection);

takeJobs(({ query, storeFolder }: DocsJob) =>
  search.answer(query, (address) => new DiskDocsStore(storeFolder).pagesOf(address)),
);
