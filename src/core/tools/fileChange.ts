import { dirname } from 'pathe';
import type { ChangeKind } from '../../protocol';
import { messageOf } from '../base/problems';
import { cellsOf, isNotebook } from '../workspace/notebook';
import type { FileChange } from '../workspace/changes';
import { decodeText, normalizeLineEnds } from '../workspace/decode';
import { encodeLike } from '../workspace/encode';
import type { Workspace } from '../workspace/workspace';

/** What a file was besides its text, so that it can be put back. */
export interface FileForm {
  /** Its bytes, one to a character, unless its text and what is left of the file give them. */
  bytes?: string;
  /** The permissions of a deleted file. */
  mode?: number;
  /** The folders that were made for its new path, the innermost first. */
  newFolders?: string[];
}

/** An editor's ways to change files. Each rejects with the cause. */
export interface FileWriter {
  /** Exactly these bytes, as a step that the editor can undo. */
  write(file: string, bytes: Uint8Array): Promise<void>;
  create(file: string, bytes: Uint8Array, mode?: number): Promise<void>;
  /** Changes the editor's text of a file with unsaved edits, and does not save it. */
  editUnsaved(file: string, before: string, after: string): Promise<void>;
  rename(from: string, to: string): Promise<void>;
  /** Returns the file's permissions. */
  delete(file: string): Promise<number | undefined>;
  /** Leaves one that holds anything, and never rejects. */
  removeEmptyFolder(folder: string): Promise<void>;
}

export interface Files {
  /** The disk, with unsaved text laid over it. */
  readonly workspace: Workspace;
  readonly writer: FileWriter;
}

export type Applied = { refusal: string } | { refusal?: undefined; form: FileForm; isUnsaved: boolean };

const CHANGED = 'The file changed since the edit was proposed, so it was not applied.';

/** Why a change no longer fits its file, if it does not. */
export async function obstacleTo({ file, from, before, after }: FileChange, workspace: Workspace) {
  const source = from ?? file;
  const info = await workspace.stat(source);
  if (from && (await workspace.stat(file))) return 'Its new name is taken, so it was not renamed.';
  if (!info || before === undefined) return !info && before === undefined ? undefined : CHANGED;
  const unsaved = workspace.unsavedText(source);
  if (unsaved !== undefined && (from || after === undefined)) return 'The file has unsaved edits, so it stays.';
  const onDisk = async () => (await workspace.readBytes(source).then(decodeText, () => undefined))?.text;
  const text = unsaved === undefined ? await onDisk() : normalizeLineEnds(unsaved);
  return info.realPath === source && text === before ? undefined : CHANGED;
}

/** Changes nothing but the lines that differ. `restored` is the form of a file that is being put back. */
export async function applyChange(change: FileChange, files: Files, restored: FileForm = {}): Promise<Applied> {
  let newFolders: string[] = [];
  try {
    const refusal = await obstacleTo(change, files.workspace);
    if (refusal) return { refusal };
    newFolders = await missingFoldersAbove(change.file, files.workspace);
    const { form, isUnsaved } = await write(change, files, restored);
    for (const folder of restored.newFolders ?? []) await files.writer.removeEmptyFolder(folder);
    return { form: newFolders.length > 0 ? { ...form, newFolders } : form, isUnsaved };
  } catch (error) {
    for (const folder of newFolders) await files.writer.removeEmptyFolder(folder);
    return {
      refusal: `The file could not be written (${messageOf(error)}). Check that it is saved, and not read-only.`,
    };
  }
}

async function missingFoldersAbove(path: string, workspace: Workspace): Promise<string[]> {
  const folder = dirname(path);
  if (folder === path || (await workspace.stat(folder))) return [];
  return [folder, ...(await missingFoldersAbove(folder, workspace))];
}

async function write(change: FileChange, { workspace, writer }: Files, restored: FileForm) {
  const { file, from, before, after } = change;
  const original = restored.bytes === undefined ? undefined : Uint8Array.from(restored.bytes, (b) => b.charCodeAt(0));
  if (before === undefined) {
    await writer.create(file, await encodeLike(original ?? new Uint8Array(), after ?? ''), restored.mode);
    return { form: {}, isUnsaved: false };
  }
  if (after !== undefined && workspace.unsavedText(file) !== undefined) {
    await writer.editUnsaved(file, before, after);
    return { form: {}, isUnsaved: true };
  }

  const bytes = await workspace.readBytes(from ?? file);
  // Most files are given back by their old text in the form that they keep, so their bytes need not be stored.
  const formBeside = async (left: Uint8Array): Promise<FileForm> => {
    const rebuilt = await encodeLike(left, before);
    return areSame(bytes, rebuilt) ? {} : { bytes: asCharacters(bytes) };
  };
  if (after === undefined)
    return { form: { ...(await formBeside(new Uint8Array())), mode: await writer.delete(file) }, isUnsaved: false };
  // Only the original knows how a deleted line ended. It serves unless the user has changed the file's form since.
  const isAsLeft = original && areSame(bytes, await encodeLike(original, before));
  const encoded = await encodeLike(isAsLeft ? original : bytes, after);
  const form = await formBeside(encoded);
  if (from) await writer.rename(from, file);
  try {
    if (after !== before) await writer.write(file, encoded);
  } catch (error) {
    // A write that fails half way, as on a full disk, has already emptied the file.
    if (!areSame(bytes, await workspace.readBytes(file)))
      await writer.write(file, bytes).catch(() => {
        throw new Error(`${messageOf(error)}, and only a part of it is left`);
      });
    if (from) await writer.rename(file, from);
    throw error;
  }
  return { form, isUnsaved: false };
}

const areSame = (a: Uint8Array, b: Uint8Array) => a.length === b.length && a.every((byte, at) => byte === b[at]);

const asCharacters = (bytes: Uint8Array) => Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');

export function kindOf({ from, before, after }: FileChange): ChangeKind {
  return after === undefined ? 'deleted' : before === undefined ? 'created' : from ? 'renamed' : 'edited';
}

/** The two sides of its diff. A notebook shows as its cells. */
export function textsShown({ file, before = '', after = '' }: FileChange): { before: string; after: string } {
  const shown = (text: string) => (isNotebook(file) ? (cellsOf(text) ?? text) : text);
  return { before: shown(before), after: shown(after) };
}
