import { isAbsolute } from 'pathe';
import { noteChange } from '../conversation/changes';
import { diffView } from '../conversation/diffView';
import { showActivity } from '../conversation/reply';
import { FileRefusal, type AgentFiles } from '../model/agentSession';
import { noticeOf } from '../request/notices';
import { addsMarker, whyNotWritable } from '../tools/editFile';
import { applyChange, kindOf } from '../tools/fileChange';
import { normalizeLineEnds } from '../workspace/decode';
import { refusalProblem, type Gate } from '../workspace/gate';
import { toCorePath } from '../workspace/paths';
import { withSecretsRestored } from '../workspace/restoreSecrets';
import type { Reviewer } from './reviewer';
import { notify, type TurnJob } from './turnJob';

/**
 * The reads and writes that an agent asks of us in one turn. A write is not put to the user, since the agent asks for
 * permission itself, as its mode says. Each one is shown in the reply, and so is each refusal.
 */
export function filesForAgent(job: TurnJob, { workspace }: Gate, reviewer: Reviewer): AgentFiles {
  const { turn, signal } = job;
  /** The real text of each file as the agent last had it. */
  const seen = new Map<string, string>();
  let writing = Promise.resolve();

  /** With a new gate, since a file may have been forbidden or switched off in the turn. */
  async function open(written: string) {
    if (!isAbsolute(written)) throw new FileRefusal(`${written} is not an absolute path.`);
    const [gate, path] = [reviewer.gate(), toCorePath(written)];
    if (!gate) throw new FileRefusal('The folder is no longer open.');
    return { gate, path, name: gate.display(path), read: await gate.read(path) };
  }

  async function read(written: string): Promise<string> {
    const { name, read } = await open(written);
    if (read.state === 'missing') throw new FileRefusal(`${name} ${read.reason}.`, true);
    const problems = read.state === 'loaded' ? read.problems : [refusalProblem(read, name)];
    notify(turn, ...problems.map((problem) => noticeOf(problem, 'The agent')));
    if (problems.length > 0) job.onChange();
    if (read.state !== 'loaded') throw new FileRefusal(`${name} ${read.reason}.`);
    seen.set(read.realPath, read.unredacted);
    return read.text;
  }

  async function write(written: string, content: string): Promise<void> {
    const { gate, path, name, read } = await open(written);
    const call = {
      type: 'call' as const,
      id: crypto.randomUUID(),
      kind: 'edit',
      title: `Write ${name}`,
      locations: [],
    };
    const refusal = (reason: string) => {
      showActivity(turn, { ...call, status: 'failed', output: reason, diffs: [] });
      job.onChange();
      return new FileRefusal(reason);
    };
    if (read.state !== 'loaded' && read.state !== 'missing') throw refusal(`${name} ${read.reason}.`);
    const present = read.state === 'loaded' ? read : undefined;
    const file = present?.realPath ?? (await gate.realPathOfMissing(path));
    const before = present?.unredacted;
    const text = normalizeLineEnds(content).replace(/^\ufeff/, '');
    if (text === before) return;

    const reason = whyNotWritable(gate, file, await reviewer.readOnly());
    if (reason) throw refusal(`${name} ${reason}.`);
    if (present?.problems.some(({ code }) => code === 'file.encoding'))
      throw refusal(`${name} is not UTF-8, so a write could damage it. Ask the user to save it as UTF-8.`);
    if (seen.has(file) ? seen.get(file) !== before : workspace.unsavedText(file) !== undefined)
      throw refusal(`${name} has changes that you have not read. Read it again, or ask the user to save it.`);
    const after = present ? await withSecretsRestored(present, text) : text;
    if (after === undefined || addsMarker(before ?? '', after))
      throw refusal(`This would change, move or copy a redacted line of ${name}. Leave each such line as it is.`);

    if (signal.aborted) throw new FileRefusal('The user stopped the turn.');
    const change = { file, before, after };
    const diff = { ...(await diffView(name, before, after)), kind: kindOf(change) };
    const applied = await applyChange(change, reviewer.files);
    if (applied.refusal !== undefined) throw refusal(applied.refusal);
    noteChange(job.conversation, turn, { ...change, ...applied, diff });
    seen.set(file, after);
    showActivity(turn, { ...call, status: 'done', output: '', diffs: [diff] });
    job.onChange();
  }

  // One write at a time, so that each is judged against the text that the last one left.
  return { read, write: (...args) => (writing = writing.catch(() => {}).then(() => write(...args))) };
}
