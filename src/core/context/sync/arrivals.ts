import { basename, dirname } from 'pathe';
import { remember } from '../../base/memoize';
import { isSent } from '../../base/state';
import { childOf, isInside } from '../../workspace/paths';
import type { Assistant } from '../assistants/assistant';
import { everySource, readAs, type Reading, type SentText } from '../assistants/reading';
import { Settings } from '../assistants/settings';
import { ruleLinesOf } from '../team/ruleLines';
import type { ProjectDraft } from './projectDraft';
import { withoutPointers } from './pointers';
import type { SharedItem, SharedRule, SharedSkill } from './sharedRules';

/** How many of an item's lines an assistant lacks, and how many it gets again. A skill is one line. */
export interface Arrival {
  missing: number;
  repeated: number;
}

/** Two files have a shorter line in common by chance. */
const SHORTEST_REPEAT = 40;

type Counts = Map<string, number>;

function countsOf(lines: string[]): Counts {
  const counts: Counts = new Map();
  for (const line of lines) counts.set(line, (counts.get(line) ?? 0) + 1);
  return counts;
}

/** Words will do only where there are no scopes, or where no other tool's globs can say the same. */
export const takesPointer = ({ scopedForms }: Assistant, item: SharedItem): boolean =>
  item.kind === 'scoped' && (!scopedForms || item.globs.some((glob) => glob.startsWith('!')));

/** What the assistants' own loaders make of one draft. */
export class Arrivals {
  private readonly readings = new Map<string, Promise<Reading>>();
  private readonly counts = new WeakMap<Reading, Promise<Counts>>();
  private readonly scopedCounts = new WeakMap<Reading, Promise<Counts[]>>();

  /** `lines` keeps the lines of each text from one draft to the next. */
  constructor(
    readonly draft: ProjectDraft,
    private readonly items: SharedItem[],
    /** All that the project uses. */
    readonly assistants: Assistant[],
    private readonly lines = new Map<string, Promise<string[]>>(),
  ) {}

  in(draft: ProjectDraft): Arrivals {
    return draft === this.draft ? this : new Arrivals(draft, this.items, this.assistants, this.lines);
  }

  /** An assistant that reads nothing below its start is started in the folder. */
  readingOf(assistant: Assistant, { kind, directory }: SharedItem): Promise<Reading> {
    const { finder, gate } = this.draft;
    return remember(this.readings, [assistant.id, kind === 'skill', directory].join('\0'), () => {
      if (kind === 'skill')
        return readAs(finder, assistant, { folder: directory, isProjectOnly: true, isListsOnly: true });
      const enters =
        assistant.nestedSetting ?? assistant.lookups(new Settings()).find(({ at }) => at.includes('entered'));
      const run = { folder: enters ? gate.root : directory, filesRead: [childOf(directory, 'file')], isSurvey: true };
      return readAs(finder, assistant, run);
    });
  }

  async of(assistant: Assistant, item: SharedItem): Promise<Arrival> {
    const reading = await this.readingOf(assistant, item);
    // An override is written to hide it, and a setting that leaves it out was chosen.
    if (reading.sources.some(({ file, isChosen }) => file === item.file && isChosen))
      return { missing: 0, repeated: 0 };
    if (item.kind === 'skill') return ofSkill(reading, item);
    return item.kind === 'always' ? this.ofAlwaysOn(reading, item) : this.ofScoped(assistant, reading, item);
  }

  /** How often each line arrives whatever file is read. */
  linesIn(reading: Reading): Promise<Counts> {
    return remember(this.counts, reading, () => this.linesAmong(reading.sentTexts.filter(({ globs }) => !globs)));
  }

  /** With its headings, which are all that some rules have. */
  linesOf(text: string): Promise<string[]> {
    return remember(this.lines, text, async () => {
      const own = await withoutPointers(text);
      return [...ruleLinesOf(own).map((line) => line.text), ...(own.match(/^#{1,6} .*\S/gm) ?? [])];
    });
  }

  /** The lines of each scoped rule that may arrive. */
  private scopedLinesIn(reading: Reading): Promise<Counts[]> {
    return remember(this.scopedCounts, reading, () => {
      const scoped = reading.sources.filter(({ verdict, state }) => verdict === 'matching' && isSent(state));
      return Promise.all(
        scoped.map((source) => {
          const files = new Set(
            everySource([source]).flatMap(({ file, verdict }) => (verdict === 'leftAsText' ? [] : file)),
          );
          return this.linesAmong(reading.sentTexts.filter(({ file }) => files.has(file)));
        }),
      );
    });
  }

  private async linesAmong(texts: SentText[]): Promise<Counts> {
    return countsOf((await Promise.all(texts.map(({ text }) => this.linesOf(text)))).flat());
  }

  private async ofAlwaysOn(reading: Reading, rule: SharedRule): Promise<Arrival> {
    const got = await this.linesIn(reading);
    const due = countsOf(
      this.items.flatMap((item) =>
        item.kind === 'always' && isInside(item.directory, rule.directory)
          ? item.parts.flatMap(({ lines }) => lines)
          : [],
      ),
    );
    const isRepeated = (line: string): boolean => (got.get(line) ?? 0) > (due.get(line) ?? 0);
    const arrival = { missing: 0, repeated: 0 };
    for (const { lines } of rule.parts) {
      const again = lines.filter(isRepeated);
      for (const [line, count] of countsOf(lines)) arrival.missing += Math.max(0, count - (got.get(line) ?? 0));
      arrival.repeated += again.filter(
        (line) => again.length === lines.length || line.length >= SHORTEST_REPEAT,
      ).length;
    }
    // An import of what a folder above has written in place brings that text again.
    const imported = new Set(
      [...rule.included.keys()].flatMap(({ closingLine, targets }) =>
        closingLine ? [] : targets.map(({ realPath }) => realPath),
      ),
    );
    const parts = this.items.flatMap((item) =>
      item.kind === 'always' && imported.size > 0 && item !== rule && isInside(item.directory, rule.directory)
        ? item.parts
        : [],
    );
    for (const { realPath, lines } of parts)
      if (imported.has(realPath) && lines.every(isRepeated)) arrival.repeated += lines.length;
    return arrival;
  }

  private async ofScoped(assistant: Assistant, reading: Reading, rule: SharedRule): Promise<Arrival> {
    const lines = rule.parts.flatMap((part) => part.lines);
    const always = await this.linesIn(reading);
    let copies = Number(lines.every((line) => always.has(line)));
    for (const got of await this.scopedLinesIn(reading))
      copies += Number(lines.every((line) => got.has(line) || always.has(line)) && lines.some((line) => got.has(line)));
    const isNamed = reading.sentTexts.some(({ text, globs }) => !globs && text.includes(rule.path));
    const isPointedTo = isNamed && takesPointer(assistant, rule);
    return { missing: copies > 0 || isPointedTo ? 0 : lines.length, repeated: Math.max(0, copies - 1) * lines.length };
  }
}

function ofSkill({ sources }: Reading, { name, document }: SharedSkill): Arrival {
  const { length } = sources.filter(
    ({ file, realPath, state, verdict }) =>
      (isSent(state) || verdict === 'matching') &&
      ((file.includes(name) && basename(dirname(file)) === name) || realPath === document.realPath),
  );
  return { missing: Number(length === 0), repeated: Math.max(0, length - 1) };
}
