import iconv from 'iconv-lite';
import { expect, it } from 'vitest';
import { decodePage } from '../../../src/node/web/web';

it.each([
  ['an undeclared UTF-8 page', 'text/html', '<p>é — 電車', 'utf8'],
  ['JSON that quotes a declaration', 'application/json', '["<meta charset=koi8-r>é"]', 'utf8'],
  ['text that quotes a declaration', 'text/plain', '<meta charset=koi8-r>é', 'utf8'],
  ['a declaration in a comment', 'text/html', '<!-- <meta charset=koi8-r> -->é', 'utf8'],
  ['a late declaration', 'text/html', `<!--${' '.repeat(2000)}--><meta charset=koi8-r>Привет`, 'koi8-r'],
  ['the header over the page', 'text/html; charset="koi8-r"', '<meta charset=utf-8>Привет', 'koi8-r'],
  ['an XML declaration', 'application/xml', '<?xml version="1.0" encoding="Shift_JIS"?><a>電車</a>', 'sjis'],
  ['a page that wrongly says UTF-16', 'text/html', '<meta charset=utf-16>é', 'utf8'],
  ['UTF-16 by its header', 'text/plain; charset=utf-16le', 'é', 'utf16le'],
  ['an encoding that browsers refuse', 'text/plain; charset=iso-2022-kr', 'plain', 'utf8'],
])('reads %s', async (_, type, text, encoding) =>
  expect(await decodePage(iconv.encode(text, encoding), type)).toBe(text),
);

it.each(['text/html; charset=utf-8', 'text/html'])('a damaged byte in %s costs one letter', async (type) =>
  expect(await decodePage(Buffer.from([0xc3, 0xa9, 0xff, 13, 10]), type)).toBe('é\ufffd\n'),
);

it.each(['application/octet-stream', 'application/octet-stream; charset=utf-8'])('%s may be binary', async (type) =>
  expect(await decodePage(Buffer.from([1, 0, 2]), type)).toBeUndefined(),
);
