import type { Command, PromptBlock } from '../../protocol';
import { unlessStopped } from '../base/abort';
import { headOf, PIECES } from '../base/headOf';
import { TRUNCATION_MARKER } from '../base/markers';
import { plural } from '../base/text';
import { ACCEPT, REJECT } from '../conversation/reply';
import { redactedOutput } from '../references/redaction';
import { TerminalOutput } from '../references/terminalOutput';
import { noticeOf } from '../request/notices';
import { linesWithin, MARKER_TOKENS, type ToolHost } from '../tools/tool';
import { SECRET_MARGIN } from '../workspace/lineRange';
import { gateForModel } from '../workspace/release';
import { askUser, noteAnswer, rejection, type Reviewer } from './reviewer';
import { notify, type TurnJob } from './turnJob';

const ALLOW = 'allow';
const OPTIONS: PromptBlock['options'] = [
  { id: ACCEPT, name: 'Run', isPrimary: true },
  { id: ALLOW, name: 'Always allow in this workspace' },
  { id: REJECT, name: 'Reject' },
];
const REDRAW_MILLISECONDS = 400;
const SHOWN_WHILE_RUNNING = 4000;

type Limits = Pick<ToolHost, 'resultTokens' | 'count' | 'gate'>;

/** Asks, unless the user has allowed the command, and runs it. */
export async function runCommandCall(job: TurnJob, id: string, command: Command, limits: Limits, reviewer: Reviewer) {
  const prompt: PromptBlock = {
    type: 'prompt',
    id,
    title: 'Run this command?',
    command,
    diffs: [],
    options: OPTIONS,
    correctsWith: REJECT,
  };
  const isAllowed = reviewer.shell.isAllowed(command);
  if (isAllowed) job.turn.reply.push(prompt);
  const answer = isAllowed ? { optionId: ALLOW } : await askUser(job, reviewer, prompt);
  if (![ACCEPT, ALLOW].includes(answer.optionId))
    return rejection(prompt, answer, 'The user rejected this command, and it did not run.');
  const correction = noteAnswer(
    prompt,
    answer.optionId === ALLOW ? 'Allowed in this workspace' : 'Allowed once',
    answer,
  );
  if (!isAllowed && answer.optionId === ALLOW) await reviewer.shell.allow(command);
  job.signal.throwIfAborted();
  // After a reload, this tells that it had begun.
  prompt.output = '';
  job.onChange();
  const { text, isError } = await run(job, prompt, command, limits, reviewer);
  prompt.output = text;
  return { text: [...correction, text].join('\n'), isError };
}

async function run(job: TurnJob, prompt: PromptBlock, command: Command, limits: Limits, { shell }: Reviewer) {
  const output = new TerminalOutput();
  const timeLimit = new AbortController();
  const signal = AbortSignal.any([job.signal, timeLimit.signal]);
  const timer = setTimeout(() => timeLimit.abort(), command.seconds * 1000);
  // Only the end is drawn, so a flood costs no more to show.
  let [recent, drawn] = ['', ''];
  let drawing = Promise.resolve();
  const draw = async () => {
    if (recent === drawn) return;
    const end = new TerminalOutput();
    end.add((drawn = recent));
    prompt.output = (await limits.gate.redact(end.text)).text.slice(-SHOWN_WHILE_RUNNING).toWellFormed();
    job.onChange();
  };
  const redraw = setInterval(() => void (drawing = drawing.then(draw)), REDRAW_MILLISECONDS);
  const onOutput = (text: string) => {
    output.add(text);
    recent = (recent + text).slice(-SECRET_MARGIN);
  };

  let code: number | undefined;
  try {
    code = await unlessStopped(shell.run(command, onOutput, signal), signal);
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    clearTimeout(timer);
    clearInterval(redraw);
    await drawing;
  }
  const cause = job.signal.aborted ? 'by the user' : `at the time limit of ${plural(command.seconds, 'second')}`;
  const ending = code === undefined ? `Stopped ${cause}, so there is no exit code.` : `Exit code ${code}.`;
  const name = "The command's output";
  // A new gate, since the command may have written a credential file or an ignore file.
  const gate = gateForModel(limits.gate);
  const {
    content = '',
    problems = [],
    drawnFrom = [],
  } = await redactedOutput(gate, { text: name }, command, output.text);
  if (drawnFrom.length > 0) job.turn.drawnFrom = { ...job.turn.drawnFrom, [prompt.id]: drawnFrom };
  notify(job.turn, ...problems.map((problem) => noticeOf(problem, name)));
  const text = [...bounded(content, output.isCut, limits), ending].join('\n');
  return { text, isError: code !== 0 };
}

/** A little of the start, and more of the end, where the failures are. */
function bounded(text: string, lacksStart: boolean, { resultTokens, count }: Limits): string[] {
  const room = resultTokens - MARKER_TOKENS;
  if (!lacksStart && headOf(text, room, count) === text) return text ? [text] : [];
  const head = lacksStart ? '' : headOf(text, Math.floor(room / 4), count);
  // Only so much of the end could fit.
  const pieces =
    text
      .slice(head.length)
      .slice(-room * 16)
      .toWellFormed()
      .match(PIECES) ?? [];
  const tail = linesWithin(pieces.toReversed(), room - count(head), count)
    .reverse()
    .join('');
  const gap = `${TRUNCATION_MARKER}: the ${lacksStart ? 'start' : 'middle'} of the output is left out]`;
  return [head.trimEnd(), gap, tail].filter(Boolean);
}
