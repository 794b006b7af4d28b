import type { PromptBlock } from '../../protocol';
import { unlessStopped } from '../base/abort';
import { withRemedy } from '../base/problems';
import { plural } from '../base/text';
import { formatOf } from '../context/formats/formats';
import { inverseOf, noteChange } from '../conversation/changes';
import { diffView } from '../conversation/diffView';
import { ACCEPT, REJECT } from '../conversation/reply';
import { nameOfPath } from '../references/locate';
import { whyNotWritable } from '../tools/editFile';
import { applyChange, kindOf, obstacleTo, textsShown } from '../tools/fileChange';
import type { FileChange } from '../workspace/changes';
import type { ToolHost } from '../tools/tool';
import { isNotebook } from '../workspace/notebook';
import { uncoversSecret } from '../workspace/uncoversSecret';
import type { NewErrors } from './newErrors';
import { askUser, noteAnswer, rejection, type Reviewer } from './reviewer';
import type { TurnJob } from './turnJob';

const ACCEPT_FOR_TURN = 'acceptForTurn';
const VERBS = {
  created: ['Create', 'Created'],
  edited: ['Change', 'Edited'],
  renamed: ['Rename', 'Renamed'],
  deleted: ['Delete', 'Deleted'],
};
// Ignore files, the settings of editors and assistants, and hooks all have a name or a folder with a leading dot.
const SETTINGS = /(^|\/)\.(?!\.\/)|\.code-workspace$/i;
const NONE_MADE = 'None of the edits was made.';
const UNSAVED =
  'This is not on disk yet, since the file has unsaved edits: commands see the old text until it is saved.';

export type ReviewHost = Omit<ToolHost, 'readOnly'> & {
  /** The real paths of the rule files, and of what they include. */
  ruleFiles: string[];
};

/** Puts the changes of a turn to the user, one call at a time, and makes those that are accepted. */
export class ChangeReview {
  private acceptsRest = false;

  constructor(
    private readonly job: TurnJob,
    private readonly reviewer: Reviewer,
    private readonly errors: NewErrors,
  ) {}

  /** Returns what the model is told. Rejects on Stop, and then nothing has changed. */
  async review(id: string, changes: FileChange[], host: ReviewHost): Promise<{ text: string; isError?: boolean }> {
    const items = await Promise.all(changes.map((change) => itemOf(change, host)));
    const isGuarded = items.some((item) => item.isGuarded);
    const [only] = items.length === 1 ? items : [];
    const prompt: PromptBlock = {
      type: 'prompt',
      id,
      title: only ? `${only.verb} ${only.name}?` : `Change ${plural(items.length, 'file')}?`,
      detail: this.acceptsRest && isGuarded ? 'Rules, ignore files, settings and secrets always ask.' : undefined,
      diffs: items.map(({ diff }) => diff),
      options: [
        { id: ACCEPT, name: only ? 'Accept' : 'Accept all', isPrimary: true },
        ...(this.acceptsRest ? [] : [{ id: ACCEPT_FOR_TURN, name: 'Accept for this turn' }]),
        { id: REJECT, name: 'Reject' },
      ],
      opensDiff: true,
      correctsWith: REJECT,
    };

    let chosen = items;
    let correction: string[] = [];
    if (this.acceptsRest && !isGuarded) {
      prompt.outcome = 'Accepted for this turn';
      this.job.turn.reply.push(prompt);
    } else {
      const answer = await askUser(this.job, this.reviewer, prompt, changes);
      chosen = items.filter((_, index) => !answer.declined?.includes(index));
      if (![ACCEPT, ACCEPT_FOR_TURN].includes(answer.optionId) || chosen.length === 0)
        return rejection(prompt, answer, 'The user rejected this edit, and nothing has changed.');
      this.acceptsRest ||= answer.optionId === ACCEPT_FOR_TURN;
      const outcome = chosen.length < items.length ? `Accepted ${chosen.length} of ${items.length}` : 'Accepted';
      correction = noteAnswer(prompt, outcome, answer);
    }
    this.job.onChange();

    const { lines, faults } = await this.make(chosen, host).catch((error) => {
      prompt.outcome = 'Stopped before it was made';
      throw error;
    });
    if (faults.length > 0) prompt.outcome = faults.join(' ');
    const declined = items.filter((item) => !chosen.includes(item));
    const refusals = declined.map(({ name }) => `The user rejected the change to ${name}, which is as it was.`);
    return {
      text: [...lines, ...faults, ...refusals, ...correction].join('\n'),
      isError: faults.length > 0 || undefined,
    };
  }

  private async make(items: Item[], host: ReviewHost): Promise<{ lines: string[]; faults: string[] }> {
    const { job, reviewer } = this;
    await unlessStopped(
      this.errors.watch(
        items.map(({ change }) => change),
        host,
      ),
      job.signal,
    );
    const faults = await this.obstaclesTo(items);
    if (faults.length > 0) return { lines: [], faults: [...faults, NONE_MADE] };

    const lines: string[] = [];
    for (const [index, { change, name, done, diff }] of items.entries()) {
      const applied = await applyChange(change, reviewer.files);
      if (applied.refusal !== undefined)
        return { lines: [], faults: [`${name}: ${applied.refusal}`, ...(await this.rollBack(items.slice(0, index)))] };
      noteChange(job.conversation, job.turn, { ...change, ...applied, diff });
      job.onChange();
      lines.push(`${done} ${name}.${applied.isUnsaved ? ` ${UNSAVED}` : ''}`);
    }
    return { lines, faults };
  }

  /** Takes back the changes that were just made, and says what is left. One that stays can be undone later. */
  private async rollBack(made: Item[]): Promise<string[]> {
    const { turn } = this.job;
    const left: string[] = [];
    for (const { change, name, diff } of made.toReversed()) {
      const noted = turn.changes?.find((each) => each.diff === diff);
      const { refusal } = await applyChange(inverseOf(change), this.reviewer.files, noted?.form);
      if (refusal === undefined) turn.changes = turn.changes?.filter((each) => each !== noted);
      else left.push(`The change to ${name} was made, and could not be taken back.`);
    }
    this.job.onChange();
    return left.length > 0 ? [...left, 'No other edit was made.'] : [NONE_MADE];
  }

  /** An ignore rule, a switch, a pin or the user's own edit may have come while the change waited. */
  private async obstaclesTo(items: Item[]): Promise<string[]> {
    const readOnly = await this.reviewer.readOnly();
    const gate = this.reviewer.gate();
    if (!gate) return ['The folder is no longer open.'];
    const obstacles = items.map(async ({ change, name }) => {
      for (const file of [change.from ?? [], change.file].flat()) {
        const verdict = await gate.judge(file);
        const isAllowed = verdict.state === 'allowed' || verdict.state === 'missing';
        const reason = isAllowed ? whyNotWritable(gate, file, readOnly) : withRemedy(verdict);
        if (reason) return `${gate.display(file)} ${reason}.`;
      }
      const obstacle = await obstacleTo(change, this.reviewer.files.workspace);
      return obstacle ? `${name}: ${obstacle}` : [];
    });
    return (await Promise.all(obstacles)).flat();
  }
}

type Item = Awaited<ReturnType<typeof itemOf>>;

async function itemOf(change: FileChange, host: ReviewHost) {
  const path = nameOfPath(host, change.file);
  const from = change.from && nameOfPath(host, change.from);
  const kind = kindOf(change);
  const [verb, done] = VERBS[kind];
  const { before, after } = textsShown(change);
  const diff = { ...(await diffView(path, before, after)), kind, from };
  return {
    change,
    name: from ? `${from} to ${path}` : path,
    verb,
    done,
    diff,
    isGuarded: await isGuarded(change, host),
  };
}

/** Whether it changes what a model is told or may read, or what the editor does. */
async function isGuarded({ file, from = file, before, after }: FileChange, { gate, ruleFiles }: ReviewHost) {
  const steers = (path: string) => ruleFiles.includes(path) || formatOf(path) || SETTINGS.test(gate.display(path));
  if (steers(file) || steers(from)) return true;
  if (before === undefined || after === undefined) return false;
  // Under another name, a notebook is sent with its outputs.
  if (isNotebook(from) && !isNotebook(file)) return true;
  return uncoversSecret({ text: before, path: from }, { text: after, path: file });
}
