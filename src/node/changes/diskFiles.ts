import fs from 'node:fs';
import path from 'node:path';
import { normalizeLineEnds } from '../../core/workspace/decode';
import { unlessMissing } from '../storedFile';

/** The text with its byte order mark and line ends, so that it gives the same bytes again. Rejects unless it is UTF-8. */
export async function exactTextOf(file: string): Promise<string | undefined> {
  const bytes = await fs.promises.readFile(file).catch(unlessMissing);
  return bytes && new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
}

/** An exact text as a `FileChange` holds it. */
export const asChangeText = (exact: string | undefined): string | undefined =>
  exact && normalizeLineEnds(exact.replace(/^\uFEFF/, ''));

/** Where a write to `file` lands. Unlike a real path, it follows a link whose target does not exist yet. */
export function writeTargetOf(file: string): string {
  try {
    return fs.realpathSync.native(file);
  } catch (error) {
    unlessMissing(error);
    if (path.dirname(file) === file) throw error;
  }
  const folder = writeTargetOf(path.dirname(file));
  const target = path.join(folder, path.basename(file));
  const isLink = fs.lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? writeTargetOf(path.resolve(folder, fs.readlinkSync(target))) : target;
}

/** The folders that a write to `file` would make, innermost first. */
export function missingFoldersOf(file: string): string[] {
  const folder = path.dirname(writeTargetOf(file));
  return fs.existsSync(folder) ? [] : [folder, ...missingFoldersOf(folder)];
}

/** Leaves any that holds something. */
export async function removeEmptyFolders(folders: string[]): Promise<void> {
  for (const folder of folders.toSorted((a, b) => b.length - a.length)) await fs.promises.rmdir(folder).catch(() => {});
}
