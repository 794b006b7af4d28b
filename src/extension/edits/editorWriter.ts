import fs from 'node:fs/promises';
import { dirname } from 'pathe';
import * as vscode from 'vscode';
import type { FileWriter } from '../../core/tools/fileChange';
import { isNotebook } from '../../core/workspace/notebook';
import { decodeText, normalizeLineEnds } from '../../core/workspace/decode';
import { pathOf } from '../workspace/buffers';
import type { Projects } from '../workspace/projects';
import { waitFor } from './waitFor';

const RELOAD_MILLISECONDS = 2000;

/** It writes to the disk itself: the editor's save would even out line ends, trim other lines and run formatters. */
export function editorWriter(projects: Projects): FileWriter {
  return {
    async write(file, bytes) {
      assertSavedAsNotebook(file);
      // An open document follows the disk in a step that Ctrl+Z takes back.
      const document = isNotebook(file) ? undefined : await vscode.workspace.openTextDocument(projects.uriOf(file));
      const text = (await decodeText(bytes))?.text;
      await fs.writeFile(file, bytes);
      projects.report(file, 'changed');
      const hasFollowed = () => !document || normalizeLineEnds(document.getText()) === text;
      if (!hasFollowed()) await waitFor(vscode.workspace.onDidChangeTextDocument, hasFollowed, RELOAD_MILLISECONDS);
    },

    async create(file, bytes, mode) {
      await fs.mkdir(dirname(file), { recursive: true });
      // Nor is a dangling link followed.
      const handle = await fs.open(file, 'wx', mode);
      try {
        await handle.writeFile(bytes).finally(() => handle.close());
      } catch (error) {
        await fs.rm(file);
        throw error;
      }
      projects.report(file, 'created');
    },

    async editUnsaved(file, before, after) {
      const edit = new vscode.WorkspaceEdit();
      edit.replace(projects.uriOf(file), ...changedLines(before, after));
      if (!(await vscode.workspace.applyEdit(edit))) throw new Error('the editor refused');
    },

    // Unlike a workspace edit, this lets no extension add edits of its own, such as to imports.
    async rename(from, to) {
      assertSavedAsNotebook(from);
      await vscode.workspace.fs.rename(projects.uriOf(from), projects.uriOf(to));
      await projects.choices.follow([{ from, to }]);
      projects.report(from, 'deleted');
      projects.report(to, 'created');
    },

    async delete(file) {
      assertSavedAsNotebook(file);
      const { mode } = await fs.stat(file);
      await vscode.workspace.fs.delete(projects.uriOf(file));
      projects.report(file, 'deleted');
      return mode;
    },

    removeEmptyFolder: (folder) => fs.rmdir(folder).catch(() => {}),
  };
}

/** A notebook's unsaved cells are no text that the gate could lay over the disk. */
function assertSavedAsNotebook(file: string): void {
  if (vscode.workspace.notebookDocuments.some(({ uri, isDirty }) => isDirty && pathOf(uri) === file))
    throw new Error('the notebook has unsaved changes');
}

/** Only the lines that differ, so that cursors and folds elsewhere stay. */
function changedLines(before: string, after: string): [vscode.Range, string] {
  const [old, next] = [before.split('\n'), after.split('\n')];
  const shortest = Math.min(old.length, next.length) - 1;
  let head = 0;
  while (head < shortest && old[head] === next[head]) head++;
  let tail = 0;
  while (head + tail < shortest && old.at(-1 - tail) === next.at(-1 - tail)) tail++;
  const last = old.length - tail - 1;
  return [new vscode.Range(head, 0, last, old[last]?.length ?? 0), next.slice(head, next.length - tail).join('\n')];
}
