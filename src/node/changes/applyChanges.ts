import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { messageOf } from '../../core/base/problems';
import type { FileChange } from '../../core/workspace/changes';
import { unlessMissing, whyStorageFailed } from '../storedFile';
import { retryWhileBusy } from '../whileBusy';
import { byteChangesOf, isAsBefore, StaleChangeError, type ByteChange } from './byteChanges';
import { missingFoldersOf, removeEmptyFolders, writeTargetOf } from './diskFiles';

/** A change that is ready on the disk, and that no reader sees yet. */
interface StagedChange {
  change: ByteChange;
  /** The file's permissions before the change. */
  mode: number;
  commit(): Promise<void>;
  /** Removes the draft, and the folders that were made for it and are empty. */
  cleanUp(): Promise<void>;
}

/**
 * Changes all the files or none, and names the one that failed. Encodings, line ends, links, owners and
 * permissions stay. A new file gets `newFileMode`, less the umask.
 */
export async function applyChanges(changes: FileChange[], newFileMode = 0o666): Promise<void> {
  const staged: StagedChange[] = [];
  const committed: StagedChange[] = [];
  let file = '';
  try {
    for (const change of changes) {
      file = change.file;
      for (const step of await byteChangesOf(change)) staged.push(await stage(step, step.mode ?? newFileMode));
    }
    for (const { change } of staged) {
      file = change.file;
      if (!(await isAsBefore(change))) throw new StaleChangeError(file);
    }
    for (const each of staged) {
      file = each.change.file;
      committed.push(each);
      await each.commit();
    }
  } catch (error) {
    if (error instanceof StaleChangeError) throw error;
    const outcome = (await rollBack(committed)).join(' ') || 'Nothing was changed.';
    throw new Error(`${file} cannot be written. ${whyStorageFailed(error, 'it or its folder')}. ${outcome}`, {
      cause: error,
    });
  } finally {
    for (const each of staged.reverse()) await each.cleanUp();
  }
}

async function stage(change: ByteChange, newFileMode: number): Promise<StagedChange> {
  const { after } = change;
  const target = writeTargetOf(change.file);
  const old = await fs.stat(target).catch(unlessMissing);
  // A rename would replace a file that its owner has made read-only.
  if (old) await fs.access(target, fs.constants.W_OK);
  const folders = missingFoldersOf(target);
  const draft = path.join(path.dirname(target), `.hermes-draft-${randomUUID()}`);
  const cleanUp = async (): Promise<void> => {
    await fs.unlink(draft).catch(() => {});
    await removeEmptyFolders(folders);
  };
  const ready = (commit: () => Promise<void>): StagedChange => ({
    change,
    mode: old?.mode ?? newFileMode,
    commit: () => retryWhileBusy(commit),
    cleanUp,
  });
  if (after === undefined) return ready(() => fs.unlink(target));
  try {
    await fs.mkdir(path.dirname(target), { recursive: true });
    await fs.writeFile(draft, after, { mode: old ? 0o600 : newFileMode, flag: 'wx', flush: true });
    if (old) await fs.chmod(draft, old.mode);
  } catch (error) {
    await cleanUp();
    throw error;
  }
  const hasOwner = async (): Promise<boolean> =>
    !old ||
    fs.chown(draft, old.uid, old.gid).then(
      () => true,
      () => false,
    );
  // A rename would part the file from its other hard links, or from an owner that we cannot give to the draft.
  if ((old?.nlink ?? 1) === 1 && (await hasOwner())) return ready(() => fs.rename(draft, target));
  return ready(async () => {
    // The draft has shown that there is room, and gives that room up.
    await fs.rm(draft, { force: true });
    await fs.writeFile(target, after, { flush: true });
  });
}

/** Returns a sentence for each file that could not be put back. */
async function rollBack(committed: StagedChange[]): Promise<string[]> {
  const failures: string[] = [];
  for (const { change, mode } of committed.toReversed()) {
    try {
      // The one that failed is either untouched or, if it was written in place, half done.
      if (await isAsBefore(change).catch(() => false)) continue;
      const undoing = await stage({ file: change.file, before: change.after, after: change.before }, mode);
      await undoing.commit().finally(() => undoing.cleanUp());
    } catch (error) {
      failures.push(`${change.file} was changed, and could not be put back (${messageOf(error)}).`);
    }
  }
  return failures;
}
