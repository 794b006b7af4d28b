import { takeJobs } from '../threadPool';
import { convertPage } from './markdown';

export interface PageJob {
  html: string;
  url: string;
  keepsAll: boolean;
}

takeJobs(({ html, url, keepsAll }: PageJob) => convertPage(html, new URL(url), keepsAll));
