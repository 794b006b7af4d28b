import { basename } from 'pathe';
import { mergeChanges } from '../core/base/merge';
import { messageOf } from '../core/base/problems';
import { plural } from '../core/base/text';
import { DocumentReader } from '../core/context/document';
import { candidatesIn } from '../core/context/formats/discovery';
import { THEORY } from '../core/context/formats/formats';
import { applyChange } from '../core/tools/fileChange';
import type { ProposedEdit } from '../core/tools/tool';
import { decodeText } from '../core/workspace/decode';
import { refusalMessage, type Gate } from '../core/workspace/gate';
import { childOf } from '../core/workspace/paths';
import type { ChatHost, ChatProject } from './host';

interface TheoryText {
  file: string;
  /** With unsaved edits. Absent while there is no file. */
  text?: string;
  /** What a model may see of it. */
  redacted: string;
}

/** Reads and writes a project's THEORY.MD, and never loses what the user wrote in it. */
export class TheoryFile {
  constructor(
    private readonly host: ChatHost,
    private readonly project: ChatProject,
  ) {}

  /** Throws when the gate or the scanner holds the file back, or the user has switched it off. */
  async readForModel(): Promise<TheoryText> {
    const choices = this.project.contextRequest([]);
    const scanned = await new DocumentReader(this.gate, choices).read(await this.path());
    if (scanned.state === 'blocked') throw new Error(refusalMessage('THEORY.MD', scanned));
    return this.read();
  }

  /** Writes a rewrite, with the edits that were made since it began. Returns what became of it, in words, or throws. */
  async write(rewrite: ProposedEdit, isAuto: boolean): Promise<string> {
    const isDeleted = rewrite.before !== undefined && (await this.read()).text === undefined;
    if (isDeleted && isAuto) throw new Error('THEORY.MD was deleted meanwhile. Accepting creates it anew.');
    const { edit, conflicts } = await this.merge(
      isDeleted ? { ...rewrite, before: undefined } : rewrite,
      'the rewrite',
    );
    this.followUp(edit, isAuto && edit.after !== edit.before && 'Hermes rewrote THEORY.MD.');
    if (isDeleted) return 'THEORY.MD had been deleted, and is created anew.';
    if (conflicts > 0)
      return `THEORY.MD is rewritten, except for ${plural(conflicts, 'passage')} that changed meanwhile. It is open beside the rewrite's wording, which the arrows copy over.`;
    return edit.before === rewrite.before
      ? 'THEORY.MD is rewritten.'
      : 'THEORY.MD is rewritten, and keeps your own edits.';
  }

  /** Call before an outside agent's turn, and the result after it. That tells whether the agent wrote the file. */
  async watch(): Promise<() => Promise<boolean>> {
    const start = await this.onDisk();
    const saves: { before: string; after: string }[] = [];
    const stop = this.host.watchSaves((file, before, after) => file === start?.file && saves.push({ before, after }));
    return async () => {
      stop();
      const end = await this.onDisk();
      if (!start || end?.text === undefined) return false;
      // The file as the user's saves alone would have left it.
      let users = start.text;
      for (const { before, after } of saves) users = (await mergeChanges(before, users ?? '', after)).text;
      if (users?.trimEnd() === end.text.trimEnd()) return false;
      this.followUp({ file: end.file, before: users, after: end.text }, "THEORY.MD changed during the agent's turn.");
      return true;
    };
  }

  /** Applies a change to the file as it is now. Where they conflict the file wins, and the user gets both to compare. */
  private async merge(change: ProposedEdit, name: string): Promise<{ edit: ProposedEdit; conflicts: number }> {
    const { file, text: before } = await this.read();
    if (before === undefined && change.before !== undefined) throw new Error('It has been deleted since.');
    const { text, alternative, conflicts } = await mergeChanges(change.before ?? '', change.after, before ?? '');
    const edit = { file, before, after: text };
    const refusal = text === before ? undefined : (await applyChange(edit, this.host)).refusal;
    if (refusal) throw new Error(refusal);
    if (conflicts > 0) await this.host.compareWithFile(file, alternative, `${name} ↔ yours`);
    return { edit, conflicts };
  }

  /** An agent sees no unsaved text. Undefined for a file that cannot be read. */
  private async onDisk(): Promise<{ file: string; text?: string } | undefined> {
    const [gate, path] = [this.gate, await this.path()];
    const verdict = await gate.judge(path);
    if (verdict.state !== 'allowed') return verdict.state === 'missing' ? { file: path } : undefined;
    const bytes = await gate.readBytes(path);
    const decoded = 'state' in bytes ? undefined : await decodeText(bytes);
    return decoded && { file: verdict.realPath, text: decoded.text };
  }

  private get gate(): Gate {
    return this.project.referenceHost().gate;
  }

  private async path(): Promise<string> {
    const [found] = await candidatesIn(this.gate, this.project.root, [THEORY]);
    return found?.file ?? childOf(this.project.root, THEORY.path);
  }

  private async read(): Promise<TheoryText> {
    const file = await this.path();
    const read = await this.gate.read(file);
    if (read.state === 'missing') return { file, redacted: '' };
    if (read.state !== 'loaded') throw new Error(refusalMessage('THEORY.MD', read));
    return { file: read.realPath, text: read.stored, redacted: read.text };
  }

  /** Notifications wait for the user, so nothing waits for them. */
  private followUp(edit: ProposedEdit, news: string | false): void {
    if (edit.before === undefined)
      this.project.askWhetherToTrack(basename(edit.file)).catch(this.host.logFailure('Tracking THEORY.MD'));
    if (news) this.offerRevert(edit, news).catch(this.host.logFailure('Reverting THEORY.MD'));
  }

  private async offerRevert(edit: ProposedEdit, news: string): Promise<void> {
    let answer = await this.host.inform(news, 'Review', 'Revert');
    if (answer === 'Review') {
      await this.host.showDiff(edit, 'rewritten');
      answer = await this.host.inform(news, 'Revert');
    }
    if (!answer) return;
    try {
      const undoing = { file: edit.file, before: edit.after, after: edit.before ?? '' };
      const { after } = (await this.merge(undoing, 'as it was')).edit;
      const isSaved = this.host.workspace.unsavedText(edit.file) === undefined;
      if (edit.before === undefined && !after && isSaved) await this.host.writer.delete(edit.file);
    } catch (error) {
      this.host.warn(`THEORY.MD was not reverted. ${messageOf(error)}`);
    }
  }
}
