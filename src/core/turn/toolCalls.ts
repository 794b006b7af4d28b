import { unlessStopped } from '../base/abort';
import { messageOf } from '../base/problems';
import { loadSelection, openGraph, selectContext } from '../context/loader';
import { flattenSources } from '../context/projectContext';
import { resultOf, type ToolCall } from '../conversation/reply';
import type { ToolSchema } from '../model/messages';
import { changeNews } from '../request/changeNews';
import type { Gathered } from '../request/gather';
import { noticeOf } from '../request/notices';
import { resultKeyOf } from '../request/withholding';
import { pathFrom, type ToolHost } from '../tools/tool';
import { labelOfCall, namesOfTools, runTool, toolsFor, pathsOfCall } from '../tools/tools';
import { release } from '../workspace/release';
import type { GatedText } from '../workspace/secrets';
import { ChangeReview } from './changeReview';
import { runCommandCall } from './commandCall';
import { NewErrors } from './newErrors';
import type { Reviewer } from './reviewer';
import { notify, turnsBefore, type TurnJob } from './turnJob';

/** What holds for the calls of one reply. */
export interface CallSetting {
  /** Those that the model was offered. */
  tools: ToolSchema[];
  host: Omit<ToolHost, 'readOnly'>;
  gathered: Gathered;
  /** The reply did not end by itself. */
  isCutShort: boolean;
}

/** Runs the calls of one turn, and does what their results ask for. */
export class ToolCalls {
  private readonly errors: NewErrors;
  private readonly changes: ChangeReview;

  constructor(
    private readonly job: TurnJob,
    private readonly reviewer: Reviewer,
  ) {
    this.errors = new NewErrors(reviewer.checker);
    this.changes = new ChangeReview(job, reviewer, this.errors);
  }

  /** Rejects only on Stop. */
  async answer(call: ToolCall, setting: CallSetting): Promise<{ text: GatedText; isError?: boolean }> {
    const { turn } = this.job;
    const result = await this.run(call, setting);
    if (result.isError && labelOfCall(call).kind === 'edit') await noteFailedEdit(this.job, call, setting.host);
    const whole = { text: result.text, drawnFrom: turn.drawnFrom?.[call.id] };
    const { text, problems } = await release(setting.host.gate, whole, `The result of ${call.name}`);
    notify(turn, ...problems.map((problem) => noticeOf(problem, call.name)));
    return { ...result, text };
  }

  private async run(call: ToolCall, setting: CallSetting): Promise<{ text: string; isError?: boolean }> {
    const { job, reviewer } = this;
    const { conversation, turn, signal } = job;
    const { tools, host, isCutShort } = setting;
    const { request, gate } = host;
    try {
      const running = runTool({ ...call, isCutShort }, tools, { ...host, readOnly: await reviewer.readOnly() });
      const result = await unlessStopped(running, signal);
      const { text, isError, files = [], drawnFrom = files, problems = [], changes, command, theoryReason } = result;
      if (drawnFrom.length > 0) turn.drawnFrom = { ...turn.drawnFrom, [call.id]: drawnFrom };
      conversation.filesInPlay = [...new Set([...conversation.filesInPlay, ...files])];
      // A call has changed nothing yet, and the files that it names may bring in a `tools:` that rules it out.
      const inPlay = { ...request, filesInPlay: conversation.filesInPlay };
      const selection = await selectContext(await openGraph(gate, request), inPlay);
      const allowed = toolsFor(selection.config, gate.policy);
      if (!isError && !allowed.some(({ name }) => name === call.name))
        return {
          text: `The project does not allow ${call.name} here. It allows: ${namesOfTools(allowed)}.`,
          isError: true,
        };
      // A model's wrong guess at a path is shown in its call, and is nothing for the user to mend.
      const notices = problems.map((problem) => noticeOf(problem, call.name));
      notify(turn, ...notices.filter(({ approval }) => approval || !isError));
      if (theoryReason !== undefined) turn.theoryReason = theoryReason;
      if (command) return await runCommandCall(job, call.id, command, host, reviewer);
      if (!changes) return { text, isError };

      // With the rules of these files' own folders, and the includes that are yet to be created.
      const { sources } = await loadSelection(selection);
      const ruleFiles = flattenSources(sources).map(({ realPath, file }) => realPath ?? file);
      const outcome = await this.changes.review(call.id, changes, { ...host, ruleFiles });
      return outcome.isError || !text ? outcome : { text: `${outcome.text}\n${text}` };
    } catch (error) {
      if (signal.aborted) throw error;
      return { text: `The tool failed: ${messageOf(error)}`, isError: true };
    }
  }

  /** Adds to the result of a reply's last call what the editor has seen meanwhile: new errors, and undone changes. */
  async addEditorNews(last: ToolCall, { host, gathered }: CallSetting): Promise<void> {
    const { conversation, turn, signal } = this.job;
    const errors = await unlessStopped(this.errors.take(host), signal);
    await this.reviewer.refreshChanges();
    const changes = changeNews(conversation, [...turnsBefore(this.job), turn], gathered);
    if (changes) turn.toldUndone = { ...turn.toldUndone, ...changes.told };
    const result = resultOf(turn.reply, last);
    for (const news of [errors, changes]) {
      if (!news || !result) continue;
      result.text += `\n\n${news.text}`;
      const drawnFrom = [...new Set([...gathered.withholding.filesOfCall(turn, last), ...news.drawnFrom])];
      turn.drawnFrom = { ...turn.drawnFrom, [last.id]: drawnFrom };
      turn.drawnFrom[resultKeyOf(last)]?.push(...news.drawnFrom);
    }
  }
}

/**
 * Notes which files a failed edit draws on. Its arguments may quote those that the model could read. Its result quotes
 * none, so the model learns what happened even where a file is forbidden.
 */
async function noteFailedEdit(
  { conversation, turn }: TurnJob,
  call: ToolCall,
  host: Omit<ToolHost, 'readOnly'>,
): Promise<void> {
  const quoted = new Set(turn.drawnFrom?.[call.id]);
  for (const name of pathsOfCall(call)) {
    const path = await pathFrom(name, { ...host, readOnly: [] });
    const verdict = await host.gate.judge(path);
    if (verdict.state === 'allowed') quoted.add(verdict.realPath);
    else if (conversation.filesInPlay.includes(path)) quoted.add(path);
  }
  turn.drawnFrom = { ...turn.drawnFrom, [call.id]: [...quoted], [resultKeyOf(call)]: [] };
}
