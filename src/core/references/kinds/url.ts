import { problem } from '../../base/problems';
import { failed, invalid } from '../failures';
import { redacted } from '../redaction';
import type { Reference, Resolved, Resolver } from '../reference';

export const resolveUrl: Resolver = async (reference, { gate, web, isDraft, signal }) => {
  const url = urlOf(reference.value);
  if (!url) return invalid(reference, 'is not a web address. Start it with https:// or http://');
  if (url.username || url.password) return invalid(reference, 'holds a user name or password. Remove it');
  if (!web) return failed(reference, 'cannot be fetched here. Paste the text instead');
  if (isDraft) return FETCHED_ON_SENDING;

  url.hash = '';
  const page = await web.read(url, signal);
  if ('unapprovedOrigin' in page) return unapproved(reference, page.unapprovedOrigin);
  return { ...(await redacted(gate, reference, page.text)), key: `url:${page.url}`, language: page.language };
};

export const FETCHED_ON_SENDING: Resolved = { state: 'inactive', note: 'Fetched on sending' };

export function unapproved({ text }: Reference, origin: string): Resolved {
  const message = `${text} leads to ${origin}, which is not a public address. Approve it to let it load.`;
  return { state: 'untrusted', problems: [problem('file.untrusted', message, {}, [{ kind: 'approveUrl', origin }])] };
}

/** A bare host means https, or http for `localhost` and numeric addresses, which seldom have a certificate. */
export function urlOf(written: string): URL | undefined {
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))/i.test(written);
  if (!hasScheme && /^[/\\.]/.test(written)) return undefined;
  const scheme = /^(localhost|[\d.]+|\[.*\])([:/?#]|$)/i.test(written) ? 'http' : 'https';
  const whole = hasScheme ? written : `${scheme}://${written}`;
  return /^https?:/i.test(whole) && URL.canParse(whole) ? new URL(whole) : undefined;
}
