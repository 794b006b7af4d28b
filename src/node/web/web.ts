import { messageOf } from '../../core/problems';
import type { Page, Web } from '../../core/references/sources';
import { lookUpName } from './addresses';
import { decodePage } from './charset';
import { download, type Download } from './download';
import { markdownOf } from './markdown';

const TIME_LIMIT_MS = 15_000;
const NOT_TEXT = /^(image\/(?!svg)|audio\/|video\/|font\/|application\/(pdf|zip|gzip))/;

export function createWeb(
  isApproved: (origin: string) => boolean,
  { lookUp = lookUpName, hasProxy = false, timeLimit = TIME_LIMIT_MS } = {},
): Web {
  return {
    async read(url, cancelled) {
      const signal = AbortSignal.any([AbortSignal.timeout(timeLimit), ...(cancelled ? [cancelled] : [])]);
      let result;
      try {
        signal.throwIfAborted();
        // A name lookup cannot be cancelled.
        result = await Promise.race([download(url, { isApproved, lookUp, hasProxy }, signal), rejectionOn(signal)]);
      } catch (error) {
        const reason = signal.aborted
          ? `it did not arrive within ${timeLimit / 1000} s. Try again later`
          : explain(error);
        throw new Error(reason, { cause: error });
      }
      return 'unapprovedOrigin' in result ? result : pageOf(result);
    },
  };
}

async function pageOf({ url, contentType, bytes }: Download): Promise<Page> {
  const type = /^[\w.+-]{1,30}\/[\w.+-]{1,80}/.exec(contentType.toLowerCase())?.[0] ?? '';
  const text = NOT_TEXT.test(type) ? undefined : await decodePage(bytes, contentType);
  if (text === undefined) throw new Error(`it is ${type || 'binary data'}, not text. Name a web page or a text file`);
  const isHtml = type ? /html/.test(type) : /^\s*<(!doctype html|html)/i.test(text);
  if (!isHtml) return { url: url.href, text, language: /json|xml|markdown/.exec(type)?.[0] ?? '' };
  const markdown = await markdownOf(text, url);
  if (!markdown) throw new Error('the page has no text until its scripts run. Paste the text instead');
  return { url: url.href, text: markdown, language: 'markdown' };
}

function rejectionOn(signal: AbortSignal): Promise<never> {
  return new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason as Error)));
}

function explain(error: unknown): string {
  const cause = error instanceof Error && error.cause ? error.cause : error;
  const { code } = cause as { code?: string };
  if (code === 'ENOTFOUND' || code === 'EAI_AGAIN')
    return 'its host name was not found. Check the address and your connection';
  if (!code && cause === error) return messageOf(error);
  return `the connection failed (${code ?? messageOf(cause)}). Check the address, the server and your proxy`;
}
