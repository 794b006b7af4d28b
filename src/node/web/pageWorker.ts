import { takeJobs } from '../threadPool';
import { convertPage } from './markdown';

takeJobs(({ html, url }: { html: string; url: string }) => convertPage(html, new URL(url)));
