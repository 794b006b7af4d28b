import { remember } from '../base/memoize';

export interface Decoded {
  /** With `\n` line ends and no byte order mark. */
  text: string;
  /** The first line with bytes that are invalid in the file's encoding. Each became U+FFFD, so the text cannot be saved. */
  invalidLine?: number;
}

// As in git, a NUL this near the start means binary data.
const SNIFFED_CHARACTERS = 8000;
/** Only a byte order mark overrides it, so no more than that is looked at. */
const AS_UTF_8 = { transportLayerEncodingLabel: 'utf-8', maxBytes: 4 };

export const normalizeLineEnds = (text: string): string => (text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text);

const decoded = new WeakMap<Uint8Array, Promise<Decoded | undefined>>();

/** Undefined for binary data. Cached bytes give the very same string, which later lookups need not hash again. */
export function decodeText(bytes: Uint8Array): Promise<Decoded | undefined> {
  return remember(decoded, bytes, async () => {
    const text = await decodeWithLineEnds(bytes);
    if (text.slice(0, SNIFFED_CHARACTERS).includes('\0')) return undefined;
    // A valid file may hold that character too.
    const invalidLine = text.includes('\ufffd') ? await firstInvalidLine(bytes, text) : undefined;
    return { text: normalizeLineEnds(text), ...(invalidLine && { invalidLine }) };
  });
}

// A bundle copies a package's exports at each `import()`, which takes as long as decoding a file.
const loadSniffer = () => import('encoding-sniffer');
let sniffer: ReturnType<typeof loadSniffer> | undefined;

const utf8 = new TextDecoder();

export async function decodeWithLineEnds(bytes: Uint8Array): Promise<string> {
  // The marks of UTF-16 start with one of the two highest bytes. The sniffer is slow to load and to run.
  if ((bytes[0] ?? 0) < 0xfe) return utf8.decode(bytes);
  return (await (sniffer ??= loadSniffer())).decodeBuffer(bytes as Buffer, AS_UTF_8);
}

/** `text` in the encoding of `model`, with a byte order mark if that has one. */
export async function encodeAs(model: Uint8Array, text: string): Promise<Uint8Array> {
  const [{ getEncoding }, { default: iconv }] = await Promise.all([import('encoding-sniffer'), import('iconv-lite')]);
  const encoding = getEncoding(model, AS_UTF_8);
  const mark = iconv.encode('\ufeff', encoding);
  return iconv.encode(text, encoding, { addBOM: mark.every((byte, at) => byte === model[at]) });
}

async function firstInvalidLine(bytes: Uint8Array, text: string): Promise<number | undefined> {
  const valid = await encodeAs(bytes, text);
  const differs = valid.findIndex((byte, at) => byte !== bytes[at]);
  return differs < 0 ? undefined : (await decodeWithLineEnds(bytes.subarray(0, differs))).split(/\r\n?|\n/).length;
}
