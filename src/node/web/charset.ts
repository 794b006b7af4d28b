import { decodeText, decodeWindows1252, normalizeLineEnds } from '../../core/workspace/decode';

const CHARSET = /charset\s*=\s*["']?([\w:.-]+)/i;
const DECLARATION = /<meta\s[^<>]*charset\s*=\s*["']?([\w:.-]+)|^<\?xml\s[^<>]*encoding\s*=\s*["']([\w:.-]+)/i;
const BYTE_ORDER_MARK = /^(\xef\xbb\xbf|\xff\xfe|\xfe\xff)/;

/** By its byte order mark, else its header, else what its markup declares, else by a guess. Undefined for binary data. */
export async function decodePage(bytes: Uint8Array, contentType: string): Promise<string | undefined> {
  const start = Buffer.from(bytes.subarray(0, 4096)).toString('latin1');
  const declared = /html|xml|^$/i.test(contentType) ? DECLARATION.exec(start)?.slice(1).join('') : undefined;
  // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
  const encoding = encodingNamed(CHARSET.exec(contentType)?.[1]) ?? encodingNamed(declared)?.replace(/16.*/, '8');
  if (!encoding || encoding === 'utf-8' || BYTE_ORDER_MARK.test(start)) return (await decodeText(bytes))?.text;
  if (encoding === 'windows-1252') return decodeWindows1252(bytes);
  return normalizeLineEnds(new TextDecoder(encoding).decode(bytes));
}

function encodingNamed(label: string | undefined): string | undefined {
  try {
    return label ? new TextDecoder(label).encoding : undefined;
  } catch {
    return undefined;
  }
}
