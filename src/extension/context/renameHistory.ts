import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import { pathAfterMoves, type Move } from '../../core/workspace/paths';
import type { Projects } from '../workspace/projects';

/** A file that a rename is about to rewrite. */
export interface TextBefore {
  file: string;
  text: string;
  /** One with unsaved edits of the user's is left for them to save. */
  isSaved: boolean;
}

/** What a rename does to a file, which is named by its path afterwards. */
interface Rewrite {
  file: string;
  before: string;
  after: string;
  isSaved: boolean;
}

/** How long the editor gets to undo a text by itself. It tells of the rename first, and never of giving up. */
const EDITOR_UNDO_MS = 1000;

const keyOf = (moves: Move[]): string => JSON.stringify(moves.map(({ from, to }) => [from, to]).sort());
const reversed = (moves: Move[]): Move[] => moves.map(({ from, to }) => ({ from: to, to: from }));
const textOf = (document: vscode.TextDocument): string => document.getText().replaceAll('\r\n', '\n');

/**
 * Takes a rename's rewrites along when it is undone or redone. The editor alone would leave them on disk: it saves
 * nothing that it undoes, and passes over a file that has changed since.
 */
export class RenameHistory {
  private readonly rewrites = new Map<string, Rewrite[]>();
  private replaying: Promise<unknown> = Promise.resolve();

  constructor(private readonly projects: Projects) {}

  textsOf(files: string[]): Promise<TextBefore[]> {
    return Promise.all(
      files.map(async (file) => {
        const document = await this.open(file);
        return { file, text: textOf(document), isSaved: !document.isDirty };
      }),
    );
  }

  /** For a rename whose edits have been made, or declined. */
  async saveAndRecord(moves: Move[], texts: TextBefore[]): Promise<void> {
    const forward: Rewrite[] = [];
    const back: Rewrite[] = [];
    const toSave: vscode.TextDocument[] = [];
    for (const { file, text: before, isSaved } of texts) {
      const moved = pathAfterMoves(moves, file, this.projects.workspace.ignoresCase);
      const document = await this.open(moved);
      const after = textOf(document);
      if (after === before) continue;
      forward.push({ file: moved, before, after, isSaved });
      back.push({ file, before: after, after: before, isSaved });
      if (isSaved) toSave.push(document);
    }
    this.rewrites.set(keyOf(moves), forward).set(keyOf(reversed(moves)), back);
    for (const document of toSave) await document.save();
  }

  /** For a rename that an undo or a redo has made. */
  replay(moves: Move[]): Promise<unknown> {
    const rewrites = this.rewrites.get(keyOf(moves)) ?? [];
    const run = () => Promise.all(rewrites.map((rewrite) => this.complete(rewrite)));
    return (this.replaying = this.replaying.then(run, run));
  }

  private async complete({ file, before, after, isSaved }: Rewrite): Promise<void> {
    const document = await this.open(file);
    for (const end = Date.now() + EDITOR_UNDO_MS; textOf(document) !== after && Date.now() < end;) await delay(20);
    const [now, { isDirty, version }] = [textOf(document), document];
    if (now !== after) {
      const { mergeChanges } = await import('../../core/base/merge');
      // The merge ends every line, the last one too.
      const { text } = await mergeChanges(`${before}\n`, `${after}\n`, `${now}\n`);
      const edit = new vscode.WorkspaceEdit();
      edit.replace(document.uri, new vscode.Range(0, 0, document.lineCount, 0), text.slice(0, -1));
      if (document.version !== version || !(await vscode.workspace.applyEdit(edit))) return;
    }
    if (now === after ? isSaved : !isDirty) await document.save();
  }

  private open(file: string): Thenable<vscode.TextDocument> {
    return vscode.workspace.openTextDocument(this.projects.uriOf(file));
  }
}
