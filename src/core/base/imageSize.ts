import { imageMeta } from 'image-meta';

/** In pixels. Anthropic refuses a request with a larger image, by whichever service it comes. */
export const LONGEST_IMAGE_SIDE = 8000;

/** In pixels. Zero where the header does not tell. */
export function longestSideOf(bytes: Uint8Array): number {
  try {
    const { width, height } = imageMeta(bytes);
    return Math.max(width, height);
  } catch {
    return 0;
  }
}
