import { isAbsolute } from 'pathe';
import { messageOf } from '../base/problems';
import { noteChange } from '../conversation/changes';
import { diffView } from '../conversation/diffView';
import { showActivity } from '../conversation/reply';
import { FileRefusal, type AgentFiles } from '../model/agentSession';
import { noticeOf } from '../request/notices';
import { addsMarker, whyNotWritable } from '../tools/editFile';
import { applyChange, kindOf } from '../tools/fileChange';
import { withCells } from '../tools/notebookCells';
import { normalizeLineEnds } from '../workspace/decode';
import { refusalMessage, refusalProblem, type Gate } from '../workspace/gate';
import { cellsOf, isNotebook } from '../workspace/notebook';
import { toCorePath } from '../workspace/paths';
import { gateForModel } from '../workspace/release';
import { withSecretsRestored } from '../workspace/restoreSecrets';
import type { Reviewer } from './reviewer';
import { notify, type TurnJob } from './turnJob';

/**
 * The reads and writes that an agent asks of us in one turn. A write is not put to the user, since the agent asks for
 * permission itself, as its mode says. Each one is shown in the reply, and so is each refusal.
 */
export function filesForAgent(job: TurnJob, first: Gate, reviewer: Reviewer): AgentFiles {
  const { workspace } = first;
  const { turn, signal } = job;
  /** The real text of each file as the agent last had it. */
  const seen = new Map<string, string>();
  let writing = Promise.resolve();

  /** With a new gate, since a file may have been forbidden or switched off in the turn. */
  async function open(written: string) {
    if (!isAbsolute(written)) throw new FileRefusal(`${written} is not an absolute path.`);
    const now = reviewer.gate();
    if (!now) throw new FileRefusal('The folder is no longer open.');
    const [gate, path] = [gateForModel(now, first.credentials?.known), toCorePath(written)];
    return { gate, path, name: gate.display(path), read: await gate.read(path) };
  }

  async function read(written: string): Promise<string> {
    const { name, read } = await open(written);
    if (read.state === 'missing') throw new FileRefusal(refusalMessage(name, read), true);
    const problems = read.state === 'loaded' ? read.problems : [refusalProblem(read, name)];
    notify(turn, ...problems.map((problem) => noticeOf(problem, 'The agent')));
    if (problems.length > 0) job.onChange();
    if (read.state !== 'loaded') throw new FileRefusal(refusalMessage(name, read));
    seen.set(read.realPath, read.stored);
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
    if (read.state !== 'loaded' && read.state !== 'missing') throw refusal(refusalMessage(name, read));
    const present = read.state === 'loaded' ? read : undefined;
    const file = present?.realPath ?? (await gate.realPathOfMissing(path));
    const before = present?.stored;
    const text = normalizeLineEnds(content).replace(/^\ufeff/, '');
    if (text === before) return;

    const reason = whyNotWritable(gate, file, await reviewer.readOnly());
    if (reason) throw refusal(`${name} ${reason}.`);
    if (present?.problems.some(({ code }) => code === 'file.encoding'))
      throw refusal(`${name} is not UTF-8, so a write could damage it. Ask the user to save it as UTF-8.`);
    if (seen.has(file) ? seen.get(file) !== before : workspace.unsavedText(file) !== undefined)
      throw refusal(`${name} has changes that you have not read. Read it again, or ask the user to save it.`);
    // An agent reads a notebook as its cells, and may write it so or as JSON.
    const isJson = isNotebook(file) && cellsOf(text) !== undefined;
    const restored = present && !isJson ? await withSecretsRestored(present, text) : text;
    if (restored === undefined || addsMarker(before ?? '', restored))
      throw refusal(`This would change, move or copy a redacted line of ${name}. Leave each such line as it is.`);
    const after =
      isNotebook(file) && !isJson
        ? await withCells(before, restored).catch((error) => Promise.reject(refusal(messageOf(error))))
        : restored;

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
