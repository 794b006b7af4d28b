import { isSent } from '../../base/state';
import { remember } from '../../base/memoize';
import { pauses } from '../../base/pauses';
import { childOf, parentOf, relativeInside } from '../../workspace/paths';
import { splitFrontmatter } from '../formats/frontmatter';
import type { Assistant } from './assistant';
import type { FileFinder } from './fileFinder';
import { everySource, readAs, type AssistantSource, type Reading } from './reading';
import { ASSISTANTS } from './table';

/** A rule file of the project, and the directory that it governs. */
export interface RuleFile {
  file: string;
  directory: string;
}

export interface Use {
  assistant: Assistant;
  /** The path in the project's root that shows it. */
  sign: string;
  /** False where other assistants leave the same sign. */
  isSure: boolean;
}

export interface Cell extends Pick<AssistantSource, 'verdict' | 'reason' | 'isChosen' | 'rejections'> {
  /** The verdict is on a link to the file, or on the file that it links to. */
  isUnderOtherName?: boolean;
  /** The assistant does not know the file's name, so there is no more to say. */
  isUnknown?: boolean;
  /** Why a start in another folder does not load it. The verdict is then on a start in its own. */
  reasonElsewhere?: string;
}

/** The assistants that the project shows signs of using. */
export async function assistantsInUse(finder: FileFinder): Promise<Use[]> {
  const uses: Use[] = [];
  for (const assistant of ASSISTANTS) {
    const { signs, sharedSign } = assistant;
    const paths = [...signs, ...(sharedSign ? [sharedSign] : [])];
    const infos = await Promise.all(paths.map((path) => finder.stat(childOf(finder.gate.root, path))));
    const sign = paths[infos.findIndex(Boolean)];
    if (sign) uses.push({ assistant, sign, isSure: sign !== sharedSign });
  }
  return uses;
}

export function sourcesByRealPath(sources: AssistantSource[]): Map<string | undefined, AssistantSource[]> {
  const index = new Map<string | undefined, AssistantSource[]>();
  for (const source of everySource(sources)) remember(index, source.realPath, () => []).push(source);
  return index;
}

/** What one assistant makes of each rule file when it works where the file governs. */
export class Coverage {
  private readonly pause = pauses();
  private readonly bodies = new Map<string, Promise<string>>();
  private readonly readings = new Map<string, Promise<Reading>>();
  // The root's reading is asked about every rule, and may hold thousands.
  private readonly byRealPath = new WeakMap<Reading, Map<string | undefined, AssistantSource[]>>();
  private readonly loadedBodies = new WeakMap<Reading, Promise<{ source: AssistantSource; body: string }[]>>();

  constructor(
    private readonly finder: FileFinder,
    readonly assistant: Assistant,
  ) {}

  /** Started at the root, after reading a file in `directory`. */
  workingIn(directory: string): Promise<Reading> {
    return this.read(this.finder.gate.root, directory);
  }

  startedIn(directory: string): Promise<Reading> {
    return this.read(directory, directory);
  }

  async cellOf(rule: RuleFile): Promise<Cell> {
    await this.pause();
    const { root } = this.finder.gate;
    const reading = await this.workingIn(rule.directory);
    const fromRoot = await this.cellIn(reading, rule);
    if (fromRoot && fromRoot.verdict !== 'hidden') return fromRoot;
    // One of the root's scoped rules may import it.
    const imported = rule.directory === root ? undefined : await this.sentIn(await this.workingIn(root), rule);
    const known = imported ?? fromRoot;
    if (known) return known;
    const there = rule.directory === root ? undefined : await this.cellIn(await this.startedIn(rule.directory), rule);
    if (!there || there.verdict === 'notRead')
      return { verdict: 'notRead', reason: `${this.assistant.name} does not look for this file`, isUnknown: true };
    const reason = `Read only when ${this.assistant.name} starts in ${relativeInside(root, rule.directory)}`;
    const hasFault = ['cut', 'rejected', 'hidden'].includes(there.verdict);
    return hasFault ? { ...there, reasonElsewhere: reason } : { verdict: 'startedThere', reason };
  }

  private read(folder: string, directory: string): Promise<Reading> {
    return remember(this.readings, `${folder}\0${directory}`, () =>
      readAs(this.finder, this.assistant, {
        folder,
        filesRead: [childOf(directory, 'file')],
        isSurvey: true,
        skipsRootScopes: directory !== this.finder.gate.root,
      }),
    );
  }

  private async sourcesOf(reading: Reading, { file }: RuleFile): Promise<AssistantSource[]> {
    const realPath = (await this.finder.stat(file))?.realPath;
    return remember(this.byRealPath, reading, () => sourcesByRealPath(reading.sources)).get(realPath) ?? [];
  }

  private loadedIn(reading: Reading) {
    return remember(this.loadedBodies, reading, async () => {
      const loaded = [];
      for (const source of everySource(reading.sources))
        if (source.state === 'loaded') loaded.push({ source, body: await this.bodyOf(source.file) });
      return loaded;
    });
  }

  private async sentIn(reading: Reading, rule: RuleFile): Promise<Cell | undefined> {
    const sent = (await this.sourcesOf(reading, rule)).find(({ state }) => isSent(state));
    if (!sent) return undefined;
    const isUnderOtherName = sent.file !== rule.file;
    const reason = isUnderOtherName ? `${sent.reason} (as ${sent.path})` : sent.reason;
    return { verdict: sent.verdict, reason, isUnderOtherName };
  }

  private async cellIn(reading: Reading, rule: RuleFile): Promise<Cell | undefined> {
    const sent = await this.sentIn(reading, rule);
    if (sent) return sent;
    const [unsent] = (await this.sourcesOf(reading, rule)).filter(({ verdict }) => verdict !== 'leftAsText');
    const cell = unsent && { verdict: unsent.verdict, reason: unsent.reason, isChosen: unsent.isChosen };
    if (cell && unsent.rejections)
      return { ...cell, rejections: unsent.rejections, isUnderOtherName: unsent.file !== rule.file };
    if (unsent?.state === 'duplicate') return cell;
    const { file } = rule;
    const text = await this.bodyOf(file);
    // The same import leads to another file from another directory.
    const isAlike = (other: string) => !/^@/m.test(text) || parentOf(other) === parentOf(file);
    const same = (text ? await this.loadedIn(reading) : []).find(
      ({ source, body }) => body.includes(text) && `\n${body}\n`.includes(`\n${text}\n`) && isAlike(source.file),
    );
    return same ? { verdict: 'sameText', reason: `Not read, but ${same.source.path} holds the same text` } : cell;
  }

  bodyOf(file: string): Promise<string> {
    return remember(this.bodies, file, async () => {
      const read = await this.finder.read(file, false);
      return read.state === 'loaded' ? (await splitFrontmatter(read.text)).body.trim() : '';
    });
  }
}
