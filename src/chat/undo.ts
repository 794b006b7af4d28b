import { messageOf } from '../core/base/problems';
import { listOf } from '../core/base/text';
import {
  changedFilesOf,
  changesIn,
  everyTurn,
  refreshChanges,
  reversalOf,
  textReader,
} from '../core/conversation/changes';
import type { Conversation, MadeChange, Turn } from '../core/conversation/conversation';
import { applyChange } from '../core/tools/fileChange';
import type { Gate } from '../core/workspace/gate';
import type { ChatHost } from './host';
import type { OpenConversation } from './openConversation';

const CONFLICT = 'It has changed in the same place since, so it was left as it is.';
const GONE = 'It has been moved or deleted since.';
const OVERTAKEN = 'A later turn has replaced this change. Undo that turn first.';
const [UNDO, KEEP] = ['Undo the Edits', 'Keep the Edits'];
const REFRESH_MILLISECONDS = 300;

/** Takes back what turns did to files, and follows what the user takes back in the editor. */
export class Undo {
  /** One job at a time, or a look at the files would see an undo half done. */
  private queue: Promise<unknown> = Promise.resolve();
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly host: ChatHost,
    private readonly open: OpenConversation,
  ) {}

  async undo(turnId: string): Promise<void> {
    this.open.assertIdle();
    const turn = this.open.turn(turnId);
    if (turn) await this.takeBack(this.open.conversation, [turn]);
  }

  /** Before a turn and those after it are replaced. False if the user thinks better of it. */
  async offerFrom(turnId: string): Promise<boolean> {
    const { conversation } = this.open;
    const at = conversation.turns.findIndex(({ id }) => id === turnId);
    const turns = at < 0 ? [] : conversation.turns.slice(at);
    await this.refresh(conversation);
    const names = standingIn(turns);
    if (!names) return true;
    const question = `Undo the edits of this turn${turns.length > 1 ? ' and the later ones' : ''} first?`;
    const detail = `They changed ${names}. If you keep them, the model is told that they stand.`;
    const answer = await this.host.choose(question, detail, UNDO, KEEP);
    if (answer !== UNDO) return answer === KEEP;
    await this.takeBack(conversation, turns);
    const left = standingIn(turns);
    if (left) this.host.warn(`The edits to ${left} could not be undone. The model is told that they stand.`);
    return true;
  }

  refresh(conversation: Conversation = this.open.conversation): Promise<void> {
    return this.enqueue(conversation, (gate) => this.look(conversation, gate));
  }

  /** A refresh that nothing waits for. */
  follow(conversation?: Conversation): void {
    this.refresh(conversation).catch(this.host.logFailure('Following an edit'));
  }

  /** Call it when a file changes, on disk or in the editor. */
  fileChanged(path: string): void {
    const { conversation } = this.open;
    if (!changesIn(everyTurn(conversation)).some(({ file, from }) => file === path || from === path)) return;
    clearTimeout(this.timer);
    // A running turn looks for itself, between its steps and at its end.
    this.timer = setTimeout(() => this.open.isRunning || this.follow(), REFRESH_MILLISECONDS);
  }

  private takeBack(conversation: Conversation, turns: Turn[]): Promise<void> {
    return this.enqueue(conversation, async (gate) => {
      await this.look(conversation, gate);
      for (const change of changesIn(turns).reverse())
        if (!change.isUndone) change.fault = await this.reverse(change, gate).catch(messageOf);
      for (const turn of turns) this.open.update(conversation, turn);
    });
  }

  /** Returns why it could not, if so. */
  private async reverse(change: MadeChange, gate: Gate): Promise<string | undefined> {
    const reversal = await reversalOf(change, textReader(gate));
    // It was just found to stand, which it does only beneath a later change.
    if (reversal === 'undone') return OVERTAKEN;
    if (reversal === 'conflict') return (await gate.workspace.stat(change.file)) ? CONFLICT : GONE;
    const applied = await applyChange(reversal, this.host, change.form);
    if (applied.refusal !== undefined) return applied.refusal;
    change.isUnsaved = applied.isUnsaved;
    change.isUndone = true;
    return undefined;
  }

  private async look(conversation: Conversation, gate: Gate): Promise<void> {
    for (const turn of await refreshChanges(conversation, gate)) this.open.update(conversation, turn);
  }

  private enqueue(conversation: Conversation, work: (gate: Gate) => Promise<void>): Promise<void> {
    const done = this.queue.then(() => {
      const project = this.host.project(conversation.folder);
      return project && work(project.referenceHost().gate);
    });
    this.queue = done.catch(() => {});
    return done;
  }
}

function standingIn(turns: Turn[]): string {
  return listOf(changedFilesOf(turns).flatMap(({ state, path }) => (state === 'undone' ? [] : path)));
}
