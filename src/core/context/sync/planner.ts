import { basename } from 'pathe';
import { isInside } from '../../workspace/paths';
import type { Assistant } from '../assistants/assistant';
import { assistantsInUse } from '../assistants/coverage';
import { formatOf } from '../formats/formats';
import { stampIn } from '../includes/copyStamp';
import { findAllCandidates } from '../inspection';
import type { TeamFile } from '../team/teamFile';
import { Arrivals, type Arrival } from './arrivals';
import { driftedCopiesAmong, driftMessage } from './copies';
import type { ProjectDraft, PlannedEdit } from './projectDraft';
import { withLineEdits } from './includedText';
import { remediesFor, roomFor, type SyncRemedy } from './remedies';
import { SHARED_NAME, sharedItemsAmong, type SharedItem } from './sharedRules';
import { unneededCopiesAmong, type UnneededCopy } from './unneededCopies';

export interface PlannerOptions {
  /** Those that are to get everything once. */
  assistants: Assistant[];
  excludes: TeamFile['excludes'];
  /** Whether to overwrite the copies that were edited by hand. */
  overwrites?: boolean;
  /** Mends only what concerns these files. */
  only?: string[];
  signal?: AbortSignal;
  onProgress?: (message: string) => void;
}

/** A remedy that was tried, and what it does to the sums over all assistants. */
interface Trial extends Arrival {
  arrivals: Arrivals;
  /** No assistant gets more repeats from it. */
  isClean: boolean;
}

/** The trial that was kept, with its remedy and that remedy's place in the order of preference. */
interface Choice extends Trial {
  remedy: SyncRemedy;
  rank: number;
}

/** A remedy, and the item that it is for. */
interface Step {
  item: SharedItem;
  remedy: SyncRemedy;
}

/** Each trial reads the project anew, so this many alike remedies are tried together. */
const SMALLEST_BATCH = 4;
/** Each round gains something, so only a fault in a profile could reach this. */
const MOST_ROUNDS = 200;
const NAMES = { always: 'rule', scoped: 'scoped rule', skill: 'skill' };

/** Tries remedies in their order of preference, and keeps those that the assistants' loaders confirm. */
export class Planner {
  items: SharedItem[] = [];
  arrivals: Arrivals;
  /** By assistant and item, the files that a remedy needed and that are not ours to write, each with the reason. */
  private readonly obstacles = new Map<string, Set<string>>();
  private files: string[] = [];
  /** The other assistants that the project seems to use. They must lose nothing. */
  private bystanders: Assistant[] = [];

  constructor(
    draft: ProjectDraft,
    private readonly options: PlannerOptions,
  ) {
    this.arrivals = new Arrivals(draft, [], options.assistants);
  }

  get draft(): ProjectDraft {
    return this.arrivals.draft;
  }

  async run(): Promise<void> {
    for (let round = 0; round < MOST_ROUNDS; round++) {
      await this.survey(this.draft);
      if (!(await this.refreshCopies()) && !(await this.closeNextGaps())) return;
    }
    throw new Error('The plan does not settle, so nothing is changed. Please report this layout of rule files.');
  }

  obstaclesTo(assistant: Assistant, item: SharedItem): string[] {
    return [...(this.obstacles.get(`${assistant.id} ${item.file}`) ?? [])];
  }

  /** The copies that are left as they are. */
  async driftLeft(): Promise<{ message: string; isEdited: boolean; missingInclude?: string }[]> {
    const drifted = await driftedCopiesAmong(this.draft, this.files, this.items);
    return drifted.map((copy) => ({
      message: driftMessage(this.draft.gate.display(copy.file), copy),
      isEdited: copy.isEdited && !!copy.edit,
      missingInclude: copy.isIncludeMissing ? copy.original : undefined,
    }));
  }

  /** A sentence for each `AGENTS.md` that cannot be read, and so is not shared. */
  async unreadRules(): Promise<string[]> {
    const told: string[] = [];
    for (const file of this.files.filter((each) => basename(each) === SHARED_NAME)) {
      const document = await this.draft.graph.read(file);
      if (document.state === 'unreadable' || document.state === 'blocked')
        told.push(
          `${this.draft.gate.display(file)} is not shared: it ${document.reason}. "hermes-context check" tells more.`,
        );
    }
    return told;
  }

  unneededCopies(): Promise<UnneededCopy[]> {
    return unneededCopiesAmong(this.arrivals, this.files, this.items, this.options.assistants);
  }

  concerns(item: SharedItem): boolean {
    const { only } = this.options;
    const parts = item.kind === 'skill' ? [] : item.parts;
    return !only || only.includes(item.file) || parts.some(({ realPath }) => only.includes(realPath));
  }

  private async survey(draft: ProjectDraft): Promise<void> {
    const { excludes, assistants } = this.options;
    const all = (await findAllCandidates(draft.gate)).map(({ file }) => file);
    this.files = all.filter((file) => !excludes(file));
    const uses = (await assistantsInUse(draft.finder)).filter(({ isSure }) => isSure);
    this.bystanders = uses.map(({ assistant }) => assistant).filter((assistant) => !assistants.includes(assistant));
    this.items = await sharedItemsAmong(draft, this.files);
    // A copy that is excluded from the checks is still sent, so it is kept up to date.
    for (const file of all.filter((each) => excludes(each))) {
      const original = stampIn((await draft.textOf(file)) ?? '')?.original;
      const folder = formatOf(file)?.directory;
      const isOurs = ({ path, kind, directory }: SharedItem): boolean =>
        path === original && folder === (kind === 'skill' ? directory : draft.gate.root);
      if (original && this.items.some(isOurs)) this.files.push(file);
    }
    this.arrivals = new Arrivals(draft, this.items, [...assistants, ...this.bystanders]);
  }

  private async refreshCopies(): Promise<boolean> {
    const { draft, options } = this;
    const due = (await driftedCopiesAmong(draft, this.files, this.items)).filter(
      ({ file, isEdited }) => (!isEdited || options.overwrites) && (!options.only || options.only.includes(file)),
    );
    const edits: PlannedEdit[] = [];
    for (const file of new Set(due.map((copy) => copy.file))) {
      const own = due.flatMap((copy) => (copy.file === file && copy.edit) || []);
      if (own.length === 0 || (await draft.whyUnwritable(file))) continue;
      const text = withLineEdits((await draft.textOf(file)) ?? '', own);
      edits.push(
        text.trim()
          ? { file, text, why: 'Brings a copy up to date' }
          : { file, text: undefined, why: 'What it copied is gone' },
      );
    }
    this.arrivals = this.arrivals.in(draft.with(edits));
    return edits.length > 0;
  }

  private async closeNextGaps(): Promise<boolean> {
    // Where the pointers belong depends on which always-on files each assistant ends up with.
    for (const kind of ['always', 'scoped', 'skill'] as const)
      // Missing a rule is worse than paying for it twice, but that price is paid last.
      for (const mayRepeat of [false, true]) if (await this.closeGaps(kind, mayRepeat)) return true;
    return false;
  }

  private async closeGaps(kind: SharedItem['kind'], mayRepeat: boolean): Promise<boolean> {
    const start = this.draft;
    const items = this.items.filter((each) => each.kind === kind && this.concerns(each));
    const batched = new Set<string>();
    for (const [done, item] of items.entries()) {
      this.options.onProgress?.(`${NAMES[kind]} ${done + 1} of ${items.length}`);
      for (const assistant of this.options.assistants) {
        const { missing, repeated } = await this.arrivals.of(assistant, item);
        if (missing === 0 && (repeated === 0 || mayRepeat)) continue;
        const chosen = await this.choose(assistant, item, mayRepeat);
        if (!chosen) continue;
        this.arrivals = chosen.arrivals;
        // The items are out of date once a rule has moved. After a repeat, a clean remedy may have become possible.
        if (mayRepeat || !(await this.draft.finder.stat(item.file))) return true;
        const key = `${assistant.id} ${chosen.rank}`;
        if (batched.has(key) || items.length - done <= SMALLEST_BATCH) continue;
        batched.add(key);
        await this.takeTogether(await this.stepsLike(chosen, assistant, item, items.slice(done + 1)), assistant);
      }
    }
    return this.draft !== start;
  }

  /** For each of `others` that the assistant lacks, the remedy that is like the one chosen for `item`. */
  private async stepsLike(
    chosen: Choice,
    assistant: Assistant,
    item: SharedItem,
    others: SharedItem[],
  ): Promise<Step[]> {
    const purpose = purposeOf({ item, remedy: chosen.remedy });
    const steps: Step[] = [];
    const edits = new Map<string, PlannedEdit>();
    for (const other of others) {
      this.options.signal?.throwIfAborted();
      if ((await this.arrivals.of(assistant, other)).missing === 0) continue;
      const remedyIn = (arrivals: Arrivals) =>
        remedyAt(remediesFor(arrivals, this.items, assistant, other), chosen.rank);
      let remedy = await remedyIn(this.arrivals);
      // An edit is a file's whole text, so it must start from the earlier edits of that file.
      if (remedy.some(({ file }) => edits.has(file)))
        remedy = await remedyIn(this.arrivals.in(this.draft.with([...edits.values()])));
      const step = { item: other, remedy };
      if (purposeOf(step) !== purpose || remedy.some(({ text }) => text === undefined)) continue;
      if (!(await this.isWritable(remedy, assistant, other))) continue;
      steps.push(step);
      for (const edit of remedy) edits.set(edit.file, edit);
    }
    return steps;
  }

  /** Keeps all the steps if each then brings its item whole and once. Otherwise they are left to be tried one by one. */
  private async takeTogether(steps: Step[], assistant: Assistant): Promise<void> {
    const trial = steps.length >= SMALLEST_BATCH ? await this.attempt(steps, assistant) : undefined;
    if (!trial?.isClean) return;
    for (const { item } of steps) {
      const { missing, repeated } = await trial.arrivals.of(assistant, item);
      if (missing + repeated > 0) return;
    }
    this.arrivals = trial.arrivals;
  }

  /** The first remedy that leaves the assistant with the item whole and once, or else the one that gains most. */
  private async choose(assistant: Assistant, item: SharedItem, mayRepeat: boolean): Promise<Choice | undefined> {
    let best: Choice | undefined;
    let rank = -1;
    for await (const remedy of remediesFor(this.arrivals, this.items, assistant, item)) {
      this.options.signal?.throwIfAborted();
      rank++;
      if (remedy.length === 0 || !(await this.isWritable(remedy, assistant, item))) continue;
      const trial = await this.attempt([{ item, remedy }], assistant);
      if (!trial || !(trial.isClean || mayRepeat)) continue;
      if ((trial.missing - (best?.missing ?? 0) || trial.repeated - (best?.repeated ?? 0)) >= 0) continue;
      best = { ...trial, remedy, rank };
      const { missing, repeated } = await trial.arrivals.of(assistant, item);
      if (trial.isClean && missing + repeated === 0) break;
    }
    return best;
  }

  /** Undefined if the steps do not help, or do harm. */
  private async attempt(steps: Step[], assistant: Assistant): Promise<Trial | undefined> {
    const { bystanders } = this;
    const { assistants } = this.options;
    const item = steps[0]?.item;
    if (!item) return undefined;
    const reaches = steps.flatMap((step) => step.remedy.map(({ file }) => reachOf(file, step.item)));
    const affected = this.items.filter((other) => reaches.some((isReached) => isReached(other)));
    const before = this.arrivals;
    let after = before.in(this.draft.with(steps.flatMap(({ remedy }) => remedy)));
    const [old, fresh] = [await before.of(assistant, item), await after.of(assistant, item)];
    const mayBeCut = assistant.sizeSetting && fresh.missing > 0;
    if (!mayBeCut && fresh.missing >= old.missing && fresh.repeated >= old.repeated) return undefined;
    for (const reader of assistants) {
      for (const other of affected) {
        const room = await roomFor(after, reader, other);
        if (room.length > 0 && (await this.isWritable(room, assistant, item))) after = after.in(after.draft.with(room));
      }
    }
    const trial = { arrivals: after, missing: 0, repeated: 0, isClean: true };
    for (const reader of [...assistants, ...bystanders]) {
      for (const other of affected) {
        const [was, is] = [await before.of(reader, other), await after.of(reader, other)];
        if (is.missing > was.missing) return undefined;
        if (other.kind === 'always' && !(await this.keepsOwnRules(after, reader, other))) return undefined;
        if (bystanders.includes(reader)) continue;
        trial.missing += is.missing - was.missing;
        trial.repeated += is.repeated - was.repeated;
        trial.isClean &&= is.repeated <= was.repeated;
      }
    }
    return trial;
  }

  private async isWritable(remedy: SyncRemedy, assistant: Assistant, item: SharedItem): Promise<boolean> {
    for (const { file } of remedy) {
      const why = await this.draft.whyUnwritable(file);
      if (!why) continue;
      const key = `${assistant.id} ${item.file}`;
      this.obstacles.set(
        key,
        (this.obstacles.get(key) ?? new Set<string>()).add(`${this.draft.gate.display(file)} ${why}`),
      );
      return false;
    }
    return true;
  }

  /** Whether the assistant keeps every line that it had in the folder, and gains none that is another tool's own. */
  private async keepsOwnRules(after: Arrivals, assistant: Assistant, item: SharedItem): Promise<boolean> {
    const before = this.arrivals;
    const [oldReading, newReading] = [await before.readingOf(assistant, item), await after.readingOf(assistant, item)];
    const [had, has] = [await before.linesIn(oldReading), await after.linesIn(newReading)];
    const gone = [...had.keys()].filter((line) => !has.has(line) && !line.startsWith('#'));
    // What a limit left of a line is no line of its own.
    const wasCut = oldReading.sources.some(({ verdict }) => verdict === 'cut');
    const isStump = (line: string): boolean => wasCut && [...has.keys()].some((whole) => whole.startsWith(line));
    if (!gone.every(isStump)) return false;
    const known = new Set([
      ...oldReading.sources.flatMap(({ realPath, verdict }) => (verdict === 'hidden' ? [] : (realPath ?? []))),
      ...this.items.flatMap((each) => (each.kind === 'skill' ? [] : each.parts.map(({ realPath }) => realPath))),
    ]);
    for (const { file, realPath = file, state } of newReading.sources) {
      const isOthers = state === 'loaded' && !known.has(realPath);
      const lines = isOthers ? await before.linesOf((await this.draft.textOf(file)) ?? '') : [];
      const isShared = (line: string): boolean =>
        this.items.some((each) => each.kind === 'always' && each.parts.some((part) => part.lines.includes(line)));
      if (lines.some((line) => !line.startsWith('#') && !had.has(line) && !isShared(line))) return false;
    }
    return true;
  }
}

/** Which items an edit for `item` may affect. It spares the loaders the other folders. A setting reaches all. */
function reachOf(file: string, item: SharedItem): (other: SharedItem) => boolean {
  const found = formatOf(file);
  if (item.kind === 'skill' || (item.kind === 'scoped' && found?.format.scope)) return (other) => other === item;
  return (other) => other.kind !== 'skill' && (!found || isInside(found.directory, other.directory));
}

/** The same for remedies that differ only in their item. */
const purposeOf = ({ item, remedy }: Step): string =>
  remedy.map(({ why }) => why.replace(item.kind === 'skill' ? ` ${item.name} ` : item.path, '')).join();

async function remedyAt(remedies: AsyncIterable<SyncRemedy>, rank: number): Promise<SyncRemedy> {
  let at = 0;
  for await (const remedy of remedies) if (at++ === rank) return remedy;
  return [];
}
