/** One GET request. Not `fetch`: the editor replaces its dispatcher, which is the only way to tell it an address. */

import http from 'node:http';
import https from 'node:https';
import { isIP, type LookupFunction } from 'node:net';
import { pipeline, type Readable, type Transform } from 'node:stream';
import zlib from 'node:zlib';
import type { LookUp } from './addresses';

const HEADERS = { 'accept-encoding': 'gzip, br', 'user-agent': 'hermes-context' };
const MARKDOWN_FIRST = 'text/markdown, text/html;q=0.9, text/*;q=0.8, application/json;q=0.8, */*;q=0.1';
// Some servers send Markdown whenever it is named, whatever its weight.
const HTML_FIRST = 'text/html, */*;q=0.8';

/** Connects to an address that `lookUp` gives, unless the editor sends the request through its proxy. */
export function get(url: URL, lookUp: LookUp, signal: AbortSignal, prefersHtml = false): Promise<http.IncomingMessage> {
  const headers = { ...HEADERS, accept: prefersHtml ? HTML_FIRST : MARKDOWN_FIRST };
  const lookup: LookupFunction = (name, { all }, done) =>
    void lookUp(name).then(
      (found) => {
        const addresses = found.map((address) => ({ address, family: isIP(address) }));
        if (all) done(null, addresses);
        else done(null, addresses[0]?.address ?? '', addresses[0]?.family);
      },
      (error: Error) => done(error, []),
    );
  return new Promise((resolve, reject) => {
    const client = url.protocol === 'https:' ? https : http;
    client.get(url, { headers, lookup, signal }, resolve).on('error', reject);
  });
}

function decompressorOf(encoding: string): Transform | undefined {
  // As in a browser, a stream may lack its last bytes.
  if (/^(?:(?:x-)?gzip|deflate)$/.test(encoding)) return zlib.createUnzip({ finishFlush: zlib.constants.Z_SYNC_FLUSH });
  return encoding === 'br' ? zlib.createBrotliDecompress() : undefined;
}

export function decompressed(response: http.IncomingMessage): Readable {
  const decompressor = decompressorOf(response.headers['content-encoding']?.toLowerCase() ?? '');
  // An error of either stream reaches whoever reads the last.
  return decompressor ? pipeline(response, decompressor, () => {}) : response;
}
