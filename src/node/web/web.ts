import path from 'node:path';
import { remember } from '../../core/base/memoize';
import { PageError, type Page, type Web } from '../../core/references/hostSources';
import { ThreadPool } from '../threadPool';
import { lookUpName } from './addresses';
import { decodePage } from './charset';
import { download, type Download } from './download';
import type { Converted } from './markdown';
import { TIME_LIMIT_MS, withinTime } from './timeLimit';

const IDLE_MS = 10_000;
const NOT_TEXT = /^(image\/(?!svg)|audio\/|video\/|font\/|application\/(pdf|zip|gzip))/;

const converters = new Map<string, ThreadPool<{ html: string; url: string }, Converted>>();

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
    read: (url, cancelled, checkHop) =>
      withinTime(timeLimit, cancelled, (signal) =>
        download(url, { isApproved, lookUp, hasProxy, checkHop }, signal, (fetched) =>
          pageOf(fetched, workerFile, signal),
        ),
      ),
  };
}

async function pageOf(
  { url, contentType, bytes }: Download,
  workerFile: string,
  signal: AbortSignal,
): Promise<Page | { location: string }> {
  const type = /^[\w.+-]{1,30}\/[\w.+-]{1,80}/.exec(contentType.toLowerCase())?.[0] ?? '';
  const text = NOT_TEXT.test(type) ? undefined : await decodePage(bytes, contentType);
  if (text === undefined)
    throw new PageError(`it is ${type || 'binary data'}, not text. Name a web page or a text file`, 200);
  const isHtml = type ? /html/.test(type) : /^\s*<(!doctype html|html)/i.test(text);
  const whole = { url: url.href, bytes: bytes.length };
  if (!isHtml) return { ...whole, text, language: /json|xml|markdown/.exec(type)?.[0] ?? '' };
  // Converting a page takes up to seconds, and a hostile one for ever.
  const converter = remember(converters, workerFile, () => new ThreadPool(workerFile, IDLE_MS));
  const converted = await converter.run({ html: text, url: url.href }, signal);
  if ('location' in converted) return converted;
  if (!converted.markdown)
    throw new PageError('the page has no text until its scripts run. Paste the text instead', 200);
  return { ...whole, text: converted.markdown, language: 'markdown', links: converted.links };
}
