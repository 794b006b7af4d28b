import { remember } from '../base/memoize';

export interface Decoded {
  /** With `\n` line ends and no byte order mark. */
  text: string;
  /** Set when the bytes were not Unicode. */
  fallbackEncoding?: string;
}

// As in git, a NUL byte this near the start means binary data.
const SNIFFED_BYTES = 8000;
const UTF_16_MARKS: Record<string, string> = { '255,254': 'utf-16le', '254,255': 'utf-16be' };
const strictUtf8 = new TextDecoder('utf-8', { fatal: true });

export const normalizeLineEnds = (text: string): string => (text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text);

const decoded = new WeakMap<Uint8Array, Promise<Decoded | undefined>>();

/** Undefined for binary data. Cached bytes give the very same string, which later lookups need not hash again. */
export function decodeText(bytes: Uint8Array): Promise<Decoded | undefined> {
  return remember(decoded, bytes, () => decode(bytes));
}

async function decode(bytes: Uint8Array): Promise<Decoded | undefined> {
  const utf16 = UTF_16_MARKS[bytes.subarray(0, 2).join()];
  if (!utf16 && bytes.subarray(0, SNIFFED_BYTES).includes(0)) return undefined;
  try {
    return { text: normalizeLineEnds((utf16 ? new TextDecoder(utf16) : strictUtf8).decode(bytes)) };
  } catch {
    // Node 20's own decoder gets this encoding's curly quotes wrong.
    const { default: iconv } = await import('iconv-lite');
    const text = iconv.decode(bytes, 'windows-1252').replace(/^ï»¿/, '');
    return { text: normalizeLineEnds(text), fallbackEncoding: 'Windows-1252' };
  }
}
