import { serveCalls } from '../thread';
import { convertPage } from './markdown';

const api = {
  convert: ({ html, url, keepsAll }: { html: string; url: string; keepsAll: boolean }) =>
    convertPage(html, new URL(url), keepsAll),
};
export type PageWorker = typeof api;
serveCalls(api);
