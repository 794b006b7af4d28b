export interface Decoded {
  /** With `\n` line ends and no byte order mark. */
  text: string;
  /** Set when the bytes were not Unicode. */
  fallbackEncoding?: string;
}

const SNIFFED_BYTES = 8000;
const strictUtf8 = new TextDecoder('utf-8', { fatal: true });

export const normalizeLineEnds = (text: string): string => (text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text);

const decoded = new WeakMap<Uint8Array, Promise<Decoded | undefined>>();

/** Undefined for binary data. Cached bytes give the very same string, which later lookups need not hash again. */
export function decodeText(bytes: Uint8Array): Promise<Decoded | undefined> {
  let result = decoded.get(bytes);
  if (!result) decoded.set(bytes, (result = decode(bytes)));
  return result;
}

async function decode(bytes: Uint8Array): Promise<Decoded | undefined> {
  const utf16 = utf16Order(bytes);
  if (utf16) return { text: normalizeLineEnds(new TextDecoder(utf16).decode(bytes)) };
  const start = bytes.subarray(0, SNIFFED_BYTES);
  if (start.includes(0)) return undefined;
  try {
    return { text: normalizeLineEnds(strictUtf8.decode(bytes)) };
  } catch {
    return hasManyControlBytes(start) ? undefined : decodeLegacy(bytes);
  }
}

function utf16Order([first, second]: Uint8Array): string | undefined {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  return first === 0xfe && second === 0xff ? 'utf-16be' : undefined;
}

function hasManyControlBytes(bytes: Uint8Array): boolean {
  return bytes.filter((byte) => byte < 9 || (byte > 13 && byte < 32 && byte !== 27)).length > bytes.length / 50;
}

async function decodeLegacy(bytes: Uint8Array): Promise<Decoded> {
  // One damaged byte should not garble every other letter of a UTF-8 file.
  const lenient = new TextDecoder().decode(bytes);
  const damaged = lenient.match(/\ufffd/g)?.length ?? 0;
  const intact = lenient.match(/[\u0080-\ufffc]/g)?.length ?? 0;
  if (intact > damaged || bytes[0] === 0xef) {
    return { text: normalizeLineEnds(lenient), fallbackEncoding: 'UTF-8 with damaged bytes' };
  }
  return { text: await decodeWindows1252(bytes), fallbackEncoding: 'Windows-1252' };
}

/** Node 20's own decoder gets this encoding's curly quotes wrong. */
export async function decodeWindows1252(bytes: Uint8Array): Promise<string> {
  const { default: iconv } = await import('iconv-lite');
  return normalizeLineEnds(iconv.decode(bytes, 'windows-1252'));
}
