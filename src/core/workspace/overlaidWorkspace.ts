import { basename } from 'pathe';
import { remember } from '../base/memoize';
import type { FileChange } from './changes';
import { childOf, parentOf, resolveFrom } from './paths';
import type { DirectoryEntry, FileInfo, Overlay, Workspace } from './workspace';

const MOST_LINKS_IN_A_ROW = 20;

/** The project as it would be after these changes. */
export function withChanges(base: Workspace, changes: FileChange[]): Workspace {
  const overlay: Overlay = new Map();
  for (const { file, from, after } of changes) {
    if (from) overlay.set(from, undefined);
    overlay.set(file, after === undefined ? undefined : { text: after });
  }
  return overlaid(base, overlay);
}

/** For one job, since it remembers what `base` answers. */
export function overlaid(base: Workspace, overlay: Overlay, commit = base.commit): Workspace {
  /** For each folder above an overlaid path, the names in it that lead there. */
  const touched = new Map<string, Set<string>>();
  for (let path of overlay.keys())
    for (let parent; (parent = parentOf(path)); path = parent)
      remember(touched, parent, () => new Set()).add(basename(path));
  const infos = new Map<string, Promise<FileInfo | undefined>>();
  const stat = (path: string): Promise<FileInfo | undefined> => remember(infos, path, () => follow(path, 0));
  const bytesOf = (path: string): Uint8Array | undefined => {
    const entry = overlay.get(path);
    return entry && 'text' in entry ? new TextEncoder().encode(entry.text) : undefined;
  };

  async function follow(written: string, links: number): Promise<FileInfo | undefined> {
    const parent = parentOf(written);
    if (!parent || touched.has(written)) return folderAt(written);
    const folder = await (links > 0 ? follow(parent, links) : stat(parent));
    if (folder?.kind !== 'directory' || links > MOST_LINKS_IN_A_ROW) return undefined;
    const path = childOf(folder.realPath, basename(written));
    const entry = overlay.get(path);
    if (entry && 'link' in entry) return follow(resolveFrom(folder.realPath, entry.link), links + 1);
    if (touched.has(path)) return folderAt(path);
    if (overlay.has(path))
      return entry && { realPath: path, kind: 'file', size: bytesOf(path)?.length ?? 0, modified: 0 };
    const info = await base.stat(path);
    return info && info.realPath !== path ? follow(info.realPath, links + 1) : info;
  }

  /** As in git, a folder is there only while it holds something. */
  async function folderAt(realPath: string): Promise<FileInfo | undefined> {
    if (!parentOf(realPath) || (await entriesOf(realPath)).length > 0)
      return { realPath, kind: 'directory', size: 0, modified: 0 };
    return undefined;
  }

  const listings = new Map<string, Promise<DirectoryEntry[]>>();
  function entriesOf(folder: string): Promise<DirectoryEntry[]> {
    return remember(listings, folder, async () => {
      const names = touched.get(folder) ?? new Set();
      const entries = (await base.readDirectory(folder)).filter(({ name }) => !names.has(name));
      for (const name of names) {
        const path = childOf(folder, name);
        const entry = overlay.get(path);
        if (entry) entries.push({ name, kind: 'link' in entry ? 'link' : 'file' });
        else if (touched.has(path) && (await folderAt(path))) entries.push({ name, kind: 'directory' });
      }
      return entries;
    });
  }

  const realPathOf = async (path: string): Promise<string> =>
    (await stat(path))?.realPath ?? Promise.reject(new Error('ENOENT'));
  return {
    home: base.home,
    hermesHome: base.hermesHome,
    ignoresCase: base.ignoresCase,
    git: base.git,
    commit,
    overlay: new Map([...(base.overlay ?? []), ...overlay]),
    variable: (name) => base.variable(name),
    unsavedText: (path) => (overlay.has(path) ? undefined : base.unsavedText(path)),
    stat,
    readBytes: (path) => realPathOf(path).then((real) => bytesOf(real) ?? base.readBytes(real)),
    readPart: (path, offset, length) =>
      realPathOf(path).then(
        (real) => bytesOf(real)?.subarray(offset, offset + length) ?? base.readPart(real, offset, length),
      ),
    readDirectory: (path) => realPathOf(path).then(entriesOf, () => []),
  };
}
