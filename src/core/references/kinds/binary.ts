import { LONGEST_IMAGE_SIDE, longestSideOf } from '../../base/imageSize';
import { problem } from '../../base/problems';
import { grouped, plural } from '../../base/text';
import type { FileInfo } from '../../workspace/workspace';
import type { ReferenceHost, Resolved } from '../reference';
import { shownPath } from '../roots';

/** The formats that every provider takes, by their first bytes. */
const SIGNATURES: [string, RegExp][] = [
  ['image/png', /^\x89PNG\r\n/],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/gif', /^GIF8[79]a/],
  ['image/webp', /^RIFF.{4}WEBP/s],
];
// It makes 5 MB as base64.
const MAX_IMAGE_BYTES = 3.75 * 1024 * 1024;

/** An image where the model takes one. Otherwise a line that describes the file. */
export async function resolveBinary(host: ReferenceHost, { realPath, size }: FileInfo): Promise<Resolved> {
  const { gate, takesImages } = host;
  const name = shownPath(host, realPath);
  const common = { state: 'loaded' as const, key: `file:${realPath}`, files: [realPath] };
  const described = (what: string, remedy: string): Resolved => ({
    ...common,
    content: `${name} is a binary file of ${plural(size, 'byte')}. Its content is not attached.`,
    problems: [
      problem(
        'file.encoding',
        `${name} is ${what}, so only its name and size are sent. ${remedy}.`,
        gate.placeOf(realPath),
      ),
    ],
  });

  const bytes = await gate.readBytes(realPath);
  const start = 'state' in bytes ? '' : String.fromCharCode(...bytes.subarray(0, 12));
  const mediaType = SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
  if (!mediaType || 'state' in bytes) return described('a binary file', 'Name a text file instead');
  if (!takesImages) return described('an image', 'Choose a model that takes images');
  if (size > MAX_IMAGE_BYTES) return described('an image of over 3.75 MB', 'Scale it down');
  if (longestSideOf(bytes) > LONGEST_IMAGE_SIDE)
    return described(`an image of over ${grouped(LONGEST_IMAGE_SIDE)} pixels a side`, 'Scale it down, or crop it');
  const image = { mediaType, base64: base64Of(bytes) };
  return { ...common, content: `${name} is attached as an image.`, image };
}

function base64Of(bytes: Uint8Array): string {
  let letters = '';
  for (let at = 0; at < bytes.length; at += 8192) {
    letters += Reflect.apply(String.fromCharCode, undefined, bytes.subarray(at, at + 8192)) as string;
  }
  return btoa(letters);
}
