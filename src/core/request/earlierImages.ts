import { LONGEST_IMAGE_SIDE, longestSideOf } from '../base/imageSize';
import { remember } from '../base/memoize';
import { grouped } from '../base/text';
import type { Part } from '../model/messages';
import type { Section } from '../model/sections';
import type { Gathered } from './gather';

// With more images than this in a request, Anthropic takes only much smaller ones.
const MANY = 20;
const LONGEST_SIDE_OF_MANY = 2000;

const sides = new WeakMap<Part, number>();

/** Why each of the history's images that would fail the whole request cannot go again. */
export function refusedImages(history: Section[], { chosen, pinned, mentioned }: Gathered): Map<Section, string> {
  const images = history.filter(({ part }) => part.type === 'image');
  if (!chosen?.model.takesImages) return new Map(images.map((image) => [image, 'this model takes no images']));
  const fresh = [...pinned, ...mentioned].flatMap(({ image }) => image ?? []);
  const tooLarge = images.filter(({ part }) => sideOf(part) > LONGEST_IMAGE_SIDE);
  const rest = images.filter((image) => !tooLarge.includes(image));
  const excess = rest.length + fresh.length - MANY;
  const all = [...rest.map(({ part }) => part), ...fresh.map((image): Part => ({ type: 'image', ...image }))];
  const oldest = excess > 0 && all.some((part) => sideOf(part) > LONGEST_SIDE_OF_MANY) ? rest.slice(0, excess) : [];
  return new Map([
    ...tooLarge.map((image) => [image, `it is over ${grouped(LONGEST_IMAGE_SIDE)} pixels a side`] as const),
    ...oldest.map((image) => [image, `a request takes at most ${MANY} images when some are large`] as const),
  ]);
}

function sideOf(part: Part): number {
  if (part.type !== 'image') return 0;
  return remember(sides, part, () => {
    const letters = atob(part.base64);
    const bytes = new Uint8Array(letters.length);
    for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
    return longestSideOf(bytes);
  });
}
