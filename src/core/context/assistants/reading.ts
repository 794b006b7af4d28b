import { dirname } from 'pathe';
import { remember } from '../../base/memoize';
import { distinctProblems, withRemedy, type Place, type Problem } from '../../base/problems';
import { isSent } from '../../base/state';
import { positionsIn, printable, SEPARATOR } from '../../base/text';
import type { CountTokens } from '../../base/tokens';
import { refusalProblem, type Refusal } from '../../workspace/gate';
import { isInside, relativeInside } from '../../workspace/paths';
import { splitFrontmatter } from '../formats/frontmatter';
import type { Header } from '../formats/header';
import { MAX_INCLUDED_FILES } from '../limits';
import type { Include, Source } from '../projectContext';
import type { Assistant, ImportStyle, Lookup, Rejection } from './assistant';
import { Cutter } from './cutting';
import type { FileFinder, FoundImport, ReadFile } from './fileFinder';
import { importsInProse, withoutCommentBlocks } from './imports';
import { isAfterRead, isExcludedBy, search, type Found, type Run } from './search';

/** When an assistant gets a file, or why it does not. */
export type Verdict =
  | 'always'
  | 'matching'
  | 'inFolder'
  | 'startedThere'
  | 'onRequest'
  | 'sameText'
  | 'cut'
  | 'rejected'
  | 'hidden'
  | 'leftAsText'
  | 'notRead';

export interface AssistantSource extends Source {
  verdict: Verdict;
  /** A setting or an override keeps it out, so that is meant. */
  isChosen?: boolean;
  rejections?: Rejection[];
  /** Set if its end is cut off. */
  lostFromLine?: number;
  /** Set for a scoped rule in a survey. */
  globs?: string[];
  includes: (AssistantSource & Include)[];
}

/** One copy of a file's own text that reaches the model, with its imports and comments as they are written. */
export interface SentText extends Pick<Source, 'path' | 'file'> {
  text: string;
  /** The file's line on which `text` starts. */
  line: number;
  dropsComments: boolean;
  verdict: Verdict;
  /** Set for a scoped rule. */
  globs?: string[];
  /** The first import in the chain that brings it. */
  importedAt?: Place;
}

export interface Reading {
  text: string;
  sentTexts: SentText[];
  sources: AssistantSource[];
  problems: Problem[];
}

type Outcome = Pick<
  AssistantSource,
  'state' | 'verdict' | 'reason' | 'isChosen' | 'rejections' | 'globs' | 'lostFromLine'
>;

/** A file's source, its own text with what is imported into it, and the imported files that follow it. */
interface Written {
  source: AssistantSource;
  text: string;
  following: string[];
  sentTexts: SentText[];
}

const left = (reason: string, verdict: Verdict = 'notRead'): Outcome => ({ state: 'inactive', verdict, reason });
const excluded = (setting: string): Outcome => ({ ...left(`The setting ${setting} leaves it out`), isChosen: true });
const duplicate = (reason: string): Outcome => ({ state: 'duplicate', verdict: 'sameText', reason });
const LISTED = 'Listed, and read when the model asks for it';
const MAX_IMPORTED_CHARACTERS = 20_000_000;

export const everySource = (sources: AssistantSource[]): AssistantSource[] =>
  sources.flatMap((source) => [source, ...everySource(source.includes)]);

/** The instructions that an assistant would load in one run. */
export async function readAs(
  finder: FileFinder,
  assistant: Assistant,
  run: Run,
  count: CountTokens = () => 0,
): Promise<Reading> {
  const { found, lookups, problems } = await search(finder, assistant, run);
  const reader = new Reader(finder, assistant, run, count);
  const written: Written[] = [];
  for (const one of found.filter(({ lookup }) => !lookup.lists)) written.push(await reader.rule(one));
  for (const lookup of lookups.filter(({ lists }) => lists)) {
    const deepestFirst = found
      .filter((one) => one.lookup === lookup)
      .sort((a, b) => b.directory.length - a.directory.length);
    for (const one of deepestFirst) written.push(await reader.offer(one));
  }
  const list = reader.listed.length > 0 ? [`# Listed for the model to ask for\n\n${reader.listed.join('\n')}`] : [];
  const sources = written.map(({ source }) => source);
  const sent = new Set(everySource(sources).flatMap(({ state, file }) => (isSent(state) ? file : [])));
  return {
    text: [...written.flatMap(({ text, following }) => [text, ...following]), ...list].filter(Boolean).join(SEPARATOR),
    sentTexts: written.flatMap(({ sentTexts }) => sentTexts),
    // An import brings a hidden file back.
    sources: sources.filter(({ verdict, file }) => verdict !== 'hidden' || !sent.has(file)),
    problems: distinctProblems([...problems, ...reader.problems]),
  };
}

const keyOf = ({ realPath }: ReadFile, { group = '' }: Lookup): string => `${group} ${realPath}`;

async function rejected({ unredacted }: ReadFile, { rejects, removes }: Lookup): Promise<Outcome | undefined> {
  if (!rejects) return undefined;
  const { body, bodyLine } = await bodyOf(unredacted, removes);
  const rejections = rejects(body).map(({ line, wording }) => ({ line: line + bodyLine - 1, wording }));
  if (!rejections[0]) return undefined;
  const reason = `Its scanner drops the whole file, since line ${rejections[0].line} has ${rejections[0].wording}`;
  return { state: 'blocked', verdict: 'rejected', reason, rejections };
}

async function bodyOf(text: string, removes: Lookup['removes']): Promise<{ body: string; bodyLine: number }> {
  return removes?.includes('header') ? splitFrontmatter(text) : { body: text, bodyLine: 1 };
}

class Reader {
  readonly problems: Problem[] = [];
  readonly listed: string[] = [];
  /** By `keyOf`. */
  private readonly loaded = new Map<string, { name: string; found: Found }>();
  /** From `identityOf` to the first file that has it. */
  private readonly originals = new Map<string, string>();
  /** From a skill's name to its file. */
  private readonly offered = new Map<string, string>();
  private readonly cutter: Cutter;
  /** The real paths that the rule file which is being written has imported. */
  private imported: string[] = [];
  private importedCharacters = 0;

  constructor(
    private readonly finder: FileFinder,
    private readonly assistant: Assistant,
    private readonly run: Run,
    private readonly count: CountTokens,
  ) {
    this.cutter = new Cutter(finder);
  }

  async rule(found: Found): Promise<Written> {
    const { file, lookup, hiddenBy, excludedBy } = found;
    if (excludedBy) return this.unwritten(file, excluded(excludedBy));
    if (hiddenBy) {
      const [own, other] = await Promise.all([this.finder.stat(file), this.finder.stat(hiddenBy)]);
      if (own?.realPath === other?.realPath)
        return this.unwritten(file, duplicate(`It is the same file as ${this.display(hiddenBy)}`));
      const isChosen = hiddenBy.endsWith('.override.md');
      return this.unwritten(file, { ...left(`Hidden by ${this.display(hiddenBy)}`, 'hidden'), isChosen });
    }
    const read = await this.finder.read(file, found.isUsers);
    if (read.state !== 'loaded') return this.refused(file, read, this.finder.gate.placeOf(file));
    const outcome =
      (await rejected(read, lookup)) ??
      this.repeated(file, read, found) ??
      this.scoped(found, (await splitFrontmatter(read.text)).header);
    const mayImport = outcome.verdict === 'matching' && lookup.imports?.scopesEachFile;
    if (outcome.state !== 'loaded' && !mayImport) return this.unwritten(file, outcome);
    this.imported = [];
    const written = await this.write(file, read, outcome, found, []);
    const mayBeCopy = lookup.skipsCopies && written.source.state === 'loaded';
    const original = mayBeCopy ? remember(this.originals, await this.identityOf(read), () => file) : file;
    if (original === file) return { ...written, text: this.headed(file, written.text) };
    const reason = `Read, but sent only as ${this.display(original)}, which has the same text`;
    return this.unwritten(file, { ...outcome, state: 'duplicate', reason });
  }

  /** A skill or a command. */
  async offer(found: Found): Promise<Written> {
    const { file, isUsers, lookup, excludedBy } = found;
    if (excludedBy) return this.unwritten(file, excluded(excludedBy));
    const read = await this.finder.read(file, isUsers);
    if (read.state !== 'loaded') return this.refused(file, read, this.finder.gate.placeOf(file));
    const split = await splitFrontmatter(read.text);
    const entry = lookup.lists?.entry({ ...split, path: file, text: read.text });
    if (!entry) return this.unwritten(file, left('Its header keeps it off the list that the model gets'));
    const scoped = this.scoped(found, split.header);
    if (scoped.state !== 'loaded') return this.unwritten(file, scoped);
    const winner = lookup.lists?.repeatsNames ? file : remember(this.offered, entry.name, () => file);
    if (winner !== file)
      return this.unwritten(file, left(`Hidden by ${this.display(winner)}, which has the same name`, 'hidden'));
    const written = await this.unwritten(file, { state: 'loaded', verdict: 'onRequest', reason: LISTED });
    written.source.tokens = this.list(`${entry.name} (${this.display(file)})`, entry.description);
    return written;
  }

  /** Line ends count, and a byte order mark does not. */
  private async identityOf(read: ReadFile): Promise<string> {
    return [new TextDecoder().decode(await this.finder.savedBytes(read)), ...this.imported].join('\0');
  }

  private list(name: string, description?: string): number {
    const line = `- ${printable(name)}${description ? `: ${description}` : ''}`;
    this.listed.push(line);
    return this.count(line);
  }

  /** A file counts as loaded only if it was treated alike, since one name may expand its imports and another not. */
  private repeated(file: string, read: ReadFile, found: Found): Outcome | undefined {
    const { lookup, directory } = found;
    const first = this.loaded.get(keyOf(read, lookup));
    const isNestedLink = isAfterRead(found) && file !== read.realPath && first?.found.directory !== directory;
    if (isNestedLink && lookup.repeatsNestedLinks) return undefined;
    const isRepeat = first && (first.found.lookup.imports || !lookup.imports) && lookup.group !== 'none';
    return isRepeat ? duplicate(`Already loaded as ${first.name}`) : undefined;
  }

  private scoped(found: Found, header: Header): Outcome {
    const { file, lookup, directory, positions } = found;
    const scope = lookup.scope?.(header) ?? { applies: 'always' };
    if (scope.applies === 'never') return left(scope.reason);
    if (scope.applies === 'always') {
      return isAfterRead(found)
        ? { state: 'loaded', verdict: 'inFolder', reason: `Loaded when a file in ${this.display(directory)} is read` }
        : { state: 'loaded', verdict: 'always', reason: 'Loaded at the start' };
    }
    if (scope.isListed && !isAfterRead(found)) this.list(this.display(file), header.text('description'));
    if (scope.applies === 'onRequest') return left(scope.isListed ? LISTED : 'Read when you mention it', 'onRequest');

    const { folder, filesRead } = this.run;
    const base = lookup.matchesFromRoot ? this.finder.gate.root : positions.includes('home') ? folder : directory;
    const matches = filesRead && scope.syntax(scope.globs, this.finder.gate.workspace);
    const match = filesRead?.find((path) => {
      const relative = isInside(folder, path) && relativeInside(base, path);
      return relative && matches?.(relative);
    });
    const reason = `Loaded when a file that matches ${scope.globs.join(', ')} is read`;
    if (this.run.isSurvey) return { state: 'loaded', verdict: 'matching', reason, globs: scope.globs };
    if (!match) return left(reason, 'matching');
    return { state: 'loaded', verdict: 'matching', reason: `${this.display(match)} matches ${scope.globs.join(', ')}` };
  }

  /** `chain` holds the real paths of the files that import this one. */
  private async write(file: string, read: ReadFile, outcome: Outcome, found: Found, chain: string[]): Promise<Written> {
    const { removes = [], imports, limit } = found.lookup;
    const split = await bodyOf(read.text, removes);
    if (!split.body.trim()) return this.unwritten(file, left('It is empty'));
    const cut = limit && (await this.cutter.cut(read, split.body, limit));
    if (cut) {
      const { text, ...why } = cut;
      outcome = { state: text ? 'truncated' : 'over-budget', verdict: 'cut', ...why };
    }
    const body = cut?.text ?? split.body;
    // What is written into another file's text is sent again where the assistant finds it by itself.
    const standsAlone = chain.length === 0 || imports?.goes === 'afterFile';
    if (isSent(outcome.state) && standsAlone)
      this.loaded.set(keyOf(read, found.lookup), { name: this.display(file), found });
    this.problems.push(...read.problems);

    const isFromLink = imports?.countsFromLink === 'all' || (imports?.countsFromLink && chain.length === 0);
    const from = dirname(isFromLink ? file : read.realPath);
    const mentions = await this.finder.importsIn(body, from, imports?.find ?? importsInProse);
    const positionOf = positionsIn(mentions.length > 0 ? body : '');
    const includes: AssistantSource['includes'] = [];
    const following: string[] = [];
    const { verdict, globs } = outcome;
    const dropsComments = removes.includes('comments');
    const sentTexts: SentText[] = isSent(outcome.state)
      ? [{ ...this.finder.gate.placeOf(file), text: body, line: split.bodyLine, dropsComments, verdict, globs }]
      : [];
    let [text, done] = ['', 0];
    for (const mention of mentions) {
      const { line, column } = positionOf(mention.start);
      const columns: [number, number] = [column, column + mention.end - mention.start];
      const at = { path: this.display(file), file, line: line + split.bodyLine - 1, columns };
      const imported = await this.import(mention, at, verdict, found, [...chain, read.realPath]);
      includes.push({ ...imported.source, written: mention.path, at });
      sentTexts.push(...imported.sentTexts.map((sent) => ({ ...sent, importedAt: at })));
      if (imports?.goes === 'afterFile')
        following.push(this.headed(imported.source.file, imported.text), ...imported.following);
      else if (isSent(imported.source.state)) {
        const kept =
          imports?.goes === 'inPlace' ? body.slice(done, mention.start) : body.slice(done, mention.end) + SEPARATOR;
        [text, done] = [text + kept + imported.text, mention.end];
      }
    }
    text = isSent(outcome.state) && !this.run.isSurvey ? text + body.slice(done) : '';
    text = (dropsComments ? await withoutCommentBlocks(text) : text).trim();
    const { source } = await this.unwritten(file, outcome);
    return {
      source: { ...source, includes, tokens: this.count([text, ...following].filter(Boolean).join(SEPARATOR)) },
      text,
      following,
      sentTexts,
    };
  }

  private async import(
    mention: FoundImport,
    at: Required<Place>,
    verdict: Verdict,
    found: Found,
    chain: string[],
  ): Promise<Written> {
    const { gate } = this.finder;
    const { file } = mention;
    const style = found.lookup.imports;
    const why = style
      ? this.whyLeft(style, mention, found, chain)
      : `${this.assistant.name} is not known to expand imports in this file`;
    if (why) return this.unwritten(file, left(`Left as text. ${why}`, 'leftAsText'));

    if (found.lookup.excludes && isExcludedBy(found.lookup, file))
      return this.unwritten(file, excluded(found.lookup.excludes.setting));
    const isUsers = found.isUsers && found.positions.includes('home') && !chain.some((one) => gate.rootOf(one));
    const read = await this.finder.read(file, isUsers);
    if (read.state !== 'loaded') return this.refused(file, read, at);
    if (chain.includes(read.realPath)) return this.unwritten(file, duplicate('It imports itself in a circle'));
    if (style?.goes === 'afterMention' && this.imported.includes(read.realPath))
      return this.unwritten(file, duplicate(`Already imported into ${this.display(found.file)}`));
    const repeated = style?.goes === 'afterFile' && this.repeated(read.realPath, read, found);
    if (repeated) return this.unwritten(file, repeated);
    this.importedCharacters += read.text.length + SEPARATOR.length;
    if (this.imported.push(read.realPath) > MAX_INCLUDED_FILES || this.importedCharacters > MAX_IMPORTED_CHARACTERS)
      return this.unwritten(file, { ...left('Too much is imported to show it all'), state: 'over-budget' });
    const own =
      style?.scopesEachFile && found.lookup.scope && this.scoped(found, (await splitFrontmatter(read.text)).header);
    const outcome = own || { state: 'loaded' as const, verdict };
    const reason = own && own.state !== 'loaded' ? own.reason : `Imported by ${at.path}`;
    return this.write(file, read, { ...outcome, reason }, found, chain);
  }

  private whyLeft(
    style: ImportStyle,
    { path, file, realPath }: FoundImport,
    found: Found,
    chain: string[],
  ): string | undefined {
    if (chain.length > style.depth) return `A chain of imports ends after ${style.depth}`;
    if (this.imported.length === style.most) return `One file brings in ${style.most} others at most`;
    const bounds = found.positions.includes('home')
      ? { root: dirname(chain[0] ?? found.file), start: undefined }
      : { root: this.finder.gate.root, start: this.run.folder };
    const bound = bounds[style.within];
    const paths = style.within === 'start' ? [file, realPath] : [realPath];
    if (!bound || paths.every((one) => isInside(bound, one))) return style.refuses?.(path);
    return style.within === 'start'
      ? `It is outside the starting folder, so ${this.assistant.name} needs your approval for it`
      : `It is outside ${bound === this.finder.gate.root ? 'the repository' : this.display(bound)}`;
  }

  private refused(file: string, refusal: Refusal, place: Place): Promise<Written> {
    this.problems.push(refusalProblem(refusal, this.display(file), place));
    const reason = `${this.assistant.name} would read it, but it is not shown: it ${withRemedy(refusal)}`;
    return this.unwritten(file, { state: refusal.state, verdict: 'always', reason });
  }

  private async unwritten(file: string, outcome: Outcome): Promise<Written> {
    const realPath = (await this.finder.stat(file))?.realPath;
    return {
      source: { path: this.display(file), file, realPath, ...outcome, tokens: 0, includes: [] },
      text: '',
      following: [],
      sentTexts: [],
    };
  }

  private headed(file: string, text: string): string {
    return text && `# ${printable(this.display(file))}${SEPARATOR}${text}`;
  }

  private display(file: string): string {
    return this.finder.gate.display(file);
  }
}
