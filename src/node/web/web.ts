import path from 'node:path';
import { remember } from '../../core/base/memoize';
import { ExplainedError, messageOf } from '../../core/base/problems';
import { NO_TEXT, PageError, type Page, type Web } from '../../core/references/hostSources';
import { decodeText, normalizeLineEnds } from '../../core/workspace/decode';
import { ThreadPool } from '../thread';
import { lookUpName } from './addresses';
import { download, type Download } from './download';
import type { PageWorker } from './pageWorker';
import { TIME_LIMIT_MS, withinTime } from './timeLimit';

const IDLE_MS = 10_000;
const NOT_TEXT = /^(image\/(?!svg)|audio\/|video\/|font\/|application\/(pdf|zip|gzip))/;

const SIMPLER = 'Name a smaller page, or paste the part that you need';

type Convert = (html: string, url: string, signal: AbortSignal) => ReturnType<PageWorker['convert']>;

const converters = new Map<string, ThreadPool<PageWorker>>();

const CHARSET = /charset\s*=\s*["']?([\w:.-]+)/i;
// No text is in this encoding, so it can stand for "none declared".
const UNDECLARED = 'x-user-defined';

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
    read(url, cancelled, options) {
      const startedAt = performance.now();
      /** How long the network had taken when the conversion that is under way began. */
      let arrivedAfter = Infinity;
      const convert: Convert = async (html, address, signal) => {
        arrivedAfter = performance.now() - startedAt;
        const input = { html, url: address, keepsAll: options?.keepsAll ?? false };
        // Converting a page takes up to seconds, and a hostile one for ever.
        const converter = remember(converters, workerFile, () => new ThreadPool(workerFile, IDLE_MS));
        const converted = await converter.call('convert', input, signal).catch((error) => {
          if (signal.aborted || error instanceof ExplainedError) throw error;
          throw new ExplainedError(`it could not be converted to text (${messageOf(error)})`, SIMPLER);
        });
        arrivedAfter = Infinity;
        return converted;
      };
      const slowConversion = () =>
        arrivedAfter < timeLimit / 2
          ? new ExplainedError(`it arrived, but was not converted to text within ${timeLimit / 1000} s`, SIMPLER)
          : undefined;
      const request = (signal: AbortSignal) =>
        download(url, { ...options, isApproved, lookUp, hasProxy }, signal, (fetched) =>
          pageOf(fetched, options?.keepsAll ?? false, convert, signal),
        );
      return withinTime(timeLimit, cancelled, request, slowConversion);
    },
  };
}

async function pageOf(
  { url, contentType, bytes }: Download,
  keepsAll: boolean,
  convert: Convert,
  signal: AbortSignal,
): Promise<Page | { location: string }> {
  const type = /^[\w.+-]{1,30}\/[\w.+-]{1,80}/.exec(contentType.toLowerCase())?.[0] ?? '';
  const text = NOT_TEXT.test(type) ? undefined : await decodePage(bytes, contentType);
  if (text === undefined)
    throw new PageError(`it is ${type || 'binary data'}, not text`, 'Name a web page or a text file', 200);
  const isHtml = type ? /html/.test(type) : /^\s*<(!doctype html|html)/i.test(text);
  if (!isHtml) return { url: url.href, text, language: /json|xml|markdown/.exec(type)?.[0] ?? '' };
  const converted = await convert(text, url.href, signal);
  if ('location' in converted) return converted;
  if (!converted.markdown && !(keepsAll && converted.links.length > 0)) throw new PageError(...NO_TEXT, 200);
  return { url: url.href, text: converted.markdown, language: 'markdown', links: converted.links };
}

/** By its byte order mark, else its header, else what its markup declares, else as a file. Undefined for binary data. */
export async function decodePage(bytes: Uint8Array, contentType: string): Promise<string | undefined> {
  const { decodeBuffer, getEncoding } = await import('encoding-sniffer');
  const options = {
    transportLayerEncodingLabel: CHARSET.exec(contentType)?.[1],
    defaultEncoding: UNDECLARED,
    // In JSON or plain text a `<meta>` is only quoted, so just the byte order mark is read.
    maxBytes: /html|xml|^$/i.test(contentType) ? 4096 : 3,
  };
  // "replacement" is the library's name for the encodings that browsers refuse.
  if ([UNDECLARED, 'replacement'].includes(getEncoding(bytes, options))) return (await decodeText(bytes))?.text;
  const text = decodeBuffer(Buffer.from(bytes), options);
  return text.slice(0, 8000).includes('\0') ? undefined : normalizeLineEnds(text);
}
