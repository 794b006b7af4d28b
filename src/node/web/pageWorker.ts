import { parentPort, workerData } from 'node:worker_threads';
import { markdownOf } from './markdown';

const { html, url } = workerData as { html: string; url: string };

void markdownOf(html, new URL(url)).then((markdown) => parentPort?.postMessage(markdown));
