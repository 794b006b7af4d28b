import path from 'node:path';
import { remember } from '../../core/base/memoize';
import { NO_TEXT, PageError, type Page, type Web } from '../../core/references/hostSources';
import { ThreadPool } from '../thread';
import { lookUpName } from './addresses';
import { decodePage } from './charset';
import { download, type Download } from './download';
import type { PageWorker } from './pageWorker';
import { TIME_LIMIT_MS, withinTime } from './timeLimit';

const IDLE_MS = 10_000;
const NOT_TEXT = /^(image\/(?!svg)|audio\/|video\/|font\/|application\/(pdf|zip|gzip))/;

const converters = new Map<string, ThreadPool<PageWorker>>();

export function createWeb(
  isApproved: (origin: string) => boolean,
  {
    lookUp = lookUpName,
    hasProxy = false,
    timeLimit = TIME_LIMIT_MS,
    workerFile = path.join(__dirname, 'pageWorker.js'),
  } = {},
): Web {
  return {
    read: (url, cancelled, options) =>
      withinTime(timeLimit, cancelled, (signal) =>
        download(url, { ...options, isApproved, lookUp, hasProxy }, signal, (fetched) =>
          pageOf(fetched, options?.keepsAll ?? false, workerFile, signal),
        ),
      ),
  };
}

async function pageOf(
  { url, contentType, bytes }: Download,
  keepsAll: boolean,
  workerFile: string,
  signal: AbortSignal,
): Promise<Page | { location: string }> {
  const type = /^[\w.+-]{1,30}\/[\w.+-]{1,80}/.exec(contentType.toLowerCase())?.[0] ?? '';
  const text = NOT_TEXT.test(type) ? undefined : await decodePage(bytes, contentType);
  if (text === undefined)
    throw new PageError(`it is ${type || 'binary data'}, not text`, 'Name a web page or a text file', 200);
  const isHtml = type ? /html/.test(type) : /^\s*<(!doctype html|html)/i.test(text);
  if (!isHtml) return { url: url.href, text, language: /json|xml|markdown/.exec(type)?.[0] ?? '' };
  // Converting a page takes up to seconds, and a hostile one for ever.
  const converter = remember(converters, workerFile, () => new ThreadPool(workerFile, IDLE_MS));
  const converted = await converter.call('convert', { html: text, url: url.href, keepsAll }, signal);
  if ('location' in converted) return converted;
  if (!converted.markdown && !(keepsAll && converted.links.length > 0)) throw new PageError(...NO_TEXT, 200);
  return { url: url.href, text: converted.markdown, language: 'markdown', links: converted.links };
}
