import { overlaid } from '../../workspace/overlaidWorkspace';
import type { Overlay, Workspace } from '../../workspace/workspace';
import { fileOf, LINK_MODE, SUBMODULE_MODE, type Change, type Side } from './changes';
import { inBatches, readSides } from './contents';
import { listChanges } from './listChanges';
import type { Repository } from './repository';

/**
 * The project as it was in a commit: the disk, with what differs laid over it. Files that git ignores stay as they are.
 * Pass the changes from the commit to the disk if they are at hand.
 */
export async function workspaceAt(repository: Repository, commit: string, listed?: Change[]): Promise<Workspace> {
  const overlay: Overlay = new Map();
  const add = async (sides: Side[]): Promise<void> => {
    // A binary file is there, and has no text to read.
    for (const [side, { text = '\0' }] of await readSides(sides))
      overlay.set(fileOf(side), side.mode === LINK_MODE ? { link: text } : { text });
  };
  const all = listed ?? (await listChanges(repository, { from: commit, to: 'disk' }));
  const changes = all.filter(
    ({ before, after, note }) => !note && ![before, after].some((side) => side?.mode === SUBMODULE_MODE),
  );
  for (const { after } of changes) if (after) overlay.set(fileOf(after), undefined);
  for await (const batch of inBatches(changes)) await add(batch.flatMap(({ before }) => before ?? []));
  // The disk cannot tell where a link led whose target is gone.
  const tree = await repository.run(['ls-tree', '-r', '-z', commit]);
  const links = tree.matchAll(/(?<=^|\0)120000 blob ([\da-f]+)\t([^\0]+)/g);
  await add(Array.from(links, ([, blob, path = '']) => ({ repository, path, mode: LINK_MODE, blob })));
  return overlaid(repository.gate.workspace, overlay, commit);
}
