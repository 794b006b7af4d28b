import type { Answer, Command, PromptBlock } from '../../protocol';
import { unlessStopped } from '../base/abort';
import { REJECTED } from '../conversation/reply';
import type { Files } from '../tools/fileChange';
import type { FileChange } from '../workspace/changes';
import type { Gate } from '../workspace/gate';
import type { TurnJob } from './turnJob';

/** The user's side, and the editor's, of the calls that change something. */
export interface Reviewer {
  files: Files;
  checker: Checker;
  shell: Shell;
  /** A new gate, with the ignore files and the user's switches as they are now. Undefined once the folder is closed. */
  gate(): Gate | undefined;
  /** The real paths that are pinned read-only now. */
  readOnly(): Promise<string[]>;
  /** Finds out which of the conversation's changes the user has undone or redone, and shows that. */
  refreshChanges(): Promise<void>;
  /** It need not settle once `signal` is aborted. `changes` are for the editor's diff. */
  ask(promptId: string, changes: FileChange[], signal: AbortSignal): Promise<Answer>;
}

/** What makes an editor's diagnostics current. */
export interface Checker {
  /** Has these files checked from now on, and waits for a first verdict on those that were not. */
  start(files: string[]): Promise<void>;
  /** Waits a little for the verdict on a change. */
  settle(files: string[]): Promise<void>;
}

export interface Shell {
  /** Whether the user has allowed exactly this line in this folder. */
  isAllowed(command: Command): boolean;
  allow(command: Command): Promise<void>;
  /** Gives the exit code. `signal` ends the command and all that it started. */
  run(command: Command, onOutput: (text: string) => void, signal: AbortSignal): Promise<number>;
}

/** Shows a prompt in the reply, and waits for its answer. Rejects on Stop. */
export async function askUser(job: TurnJob, reviewer: Reviewer, prompt: PromptBlock, changes: FileChange[] = []) {
  job.signal.throwIfAborted();
  const answering = reviewer.ask(prompt.id, changes, job.signal);
  job.turn.reply.push(prompt);
  job.onChange();
  return unlessStopped(answering, job.signal);
}

/** Ends a prompt. Returns the lines that pass on what the user typed there, whichever option they chose. */
export function noteAnswer(prompt: PromptBlock, outcome: string, { text = '' }: Answer): string[] {
  const correction = text.trim();
  prompt.outcome = correction ? `${outcome}: ${correction}` : outcome;
  return correction ? [`The user's correction: ${correction}`] : [];
}

/** Ends a prompt that was rejected. Returns the call's result, which opens with `news`. */
export function rejection(prompt: PromptBlock, answer: Answer, news: string) {
  const [next = 'Do not propose it again.'] = noteAnswer(prompt, REJECTED, answer);
  return { text: `${news} ${next}`, isError: true };
}
