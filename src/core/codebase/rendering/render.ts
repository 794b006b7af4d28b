import { problem } from '../../base/problems';
import { fenced, printable } from '../../base/text';
import type { CountTokens } from '../../base/tokens';
import { FILES_WITH_LINE, mapTokensFor, MOST_ASKED_TOKENS, type RankedFile, type RepositoryMap } from '../codebase';
import type { FileIndex } from '../index/fileIndex';
import type { IndexedFile } from '../index/indexedFile';
import type { Definition } from '../outline';
import type { Question } from '../ranking/question';
import type { ScoredFile, Ranking } from '../ranking/ranking';
import type { SourceTree } from '../source';
import { shownNameOf, type RenderedExcerpt } from './excerpts';
import { renderFolders } from './folders';
import { leadsIn, type Lead } from './leads';
import { packExcerpts, plausible } from './packing';
import { matchesPoorly } from './poorMatch';
import { openToShow, range, type ShownFile } from './shownFile';
import { renderSignatures } from './signatures';
import { FIRST_STEP, ONLY_ANSWER } from './spending';

/** Shares of the budget. The list of files may take what these leave. */
const EXCERPTS_SHARE = 0.82;
const FOLDERS_SHARE = 0.07;
/** Room for these files' paths is set aside first. */
const ALWAYS_NAMED = 10;
/** A file in an overview may take this part of what is left, or the minimum if that is more. */
const FILE_SHARE = 1 / 10;
const FILE_MINIMUM = 70;
const POOR_MATCH_TOKENS = 300;
/** A smaller budget has no room for advice. */
const LEAST_WITH_ADVICE = 250;

const OVERVIEW_HEADING = 'Files, most central first, with the line of each definition:\n';
const FILES_HEADING = 'Files, best match first, with the lines of other matches:\n';
const NO_MATCH =
  "Nothing matches: no searched file holds a word of the question. Try the code's own words, or no question for an overview.\n";
const POOR_MATCH = "Nothing matches well: the best files lack the question's rarer words. The nearest:\n";

export interface AskedRanking extends Ranking {
  question: Question;
}

/** Lays out one ranking: excerpts and a list of files for a question, and else an overview. */
export class MapRenderer {
  private readonly opened = new Map<string, ShownFile | undefined>();
  private readonly isPoor: boolean;
  private excerpts: RenderedExcerpt[] = [];
  private mapped: string[] = [];

  constructor(
    private readonly index: FileIndex,
    private readonly ranking: AskedRanking,
    private readonly source: SourceTree,
    private readonly count: CountTokens,
    private readonly canReadOn = false,
  ) {
    this.isPoor = matchesPoorly(ranking, ranking.question);
  }

  /** The arguments are a request's `tokens` and `askedTokens`. */
  async render(tokens: number, asked = tokens): Promise<RepositoryMap> {
    const { terms, passages, question } = this.ranking;
    const isOverview = terms.size === 0 && passages.length === 0;
    const budget = isOverview || isReport(question) ? tokens : Math.min(tokens, asked);
    const layOut = (room: number) => {
      for (const file of this.opened.values()) file?.shown.clear();
      return isOverview ? this.overview(room) : this.answer(room, budget, asked);
    };
    let text = await layOut(budget);
    // A fence grows with the backticks inside it, so the sum of the parts can fall a little short.
    for (let room = budget; this.count(text) > budget;) text = await layOut((room -= this.count(text) - budget));
    const problems = [...this.opened.values()].flatMap(
      (file) => file?.problems.filter(({ line }) => line && file.shown.has(line)) ?? [],
    );
    if (!text && this.index.files.length > 0)
      problems.push(problem('budget.exceeded', `No map fits in a budget of ${budget}. Allow more tokens.`));
    const files = this.ranking.files.map((file, place) => this.describe(file, place));
    const excerpts = this.excerpts.flatMap(({ path, runs }) => runs.map((run) => ({ path, ...run })));
    const shown = [...new Set([...this.excerpts.map(({ path }) => path), ...this.mapped])];
    return { text, tokens: this.count(text), files, shown, excerpts, problems };
  }

  private async overview(budget: number): Promise<string> {
    const { count } = this;
    const frame = this.frameOf(OVERVIEW_HEADING);
    const spare = budget - frame - this.reservedFrom(0);
    const folders = renderFolders(this.index.paths, Math.min(spare, budget * FOLDERS_SHARE), count);
    const map = await this.signatures(budget - frame - count(folders));
    return [map && `${OVERVIEW_HEADING}${fenced(map)}\n`, folders].filter(Boolean).join('\n');
  }

  private async answer(room: number, budget: number, asked: number): Promise<string> {
    const { count, ranking } = this;
    if (ranking.files.length === 0) return count(NO_MATCH) <= room && this.index.files.length > 0 ? NO_MATCH : '';
    /** The part of the budget that was asked for beyond the default. */
    const extra = Math.max(0, 1 - mapTokensFor() / asked);
    const advice = budget < LEAST_WITH_ADVICE ? '' : adviceAfter(Math.max(budget, asked));
    const left = room - this.frameOf(FILES_HEADING) - count(advice);
    const most = Math.min(left - this.reservedFrom(0), room * EXCERPTS_SHARE) - count(this.excerptsHeading());
    const isCurt = this.isPoor && extra === 0;
    // A report's fault may lie in any passage that it touches, and a list of calls should be whole.
    const wantsAll = isReport(ranking.question) || !!ranking.calls;
    const spending = this.canReadOn && !wantsAll && extra === 0 ? FIRST_STEP : ONLY_ANSWER;
    const spare = wantsAll ? most : extra * most;
    const allowance = { ...spending, most: isCurt ? Math.min(most, POOR_MATCH_TOKENS) : most, spare };
    this.excerpts = await packExcerpts(ranking.passages, allowance, (file) => this.open(file), count);
    for (const { path, runs } of this.excerpts)
      for (const line of runs.flatMap(({ start, end }) => range(start, end))) this.opened.get(path)?.shown.add(line);
    const quoted = this.excerpts.map(({ text }) => text).join('');
    const excerpts = quoted || (this.isPoor && advice) ? this.excerptsHeading() + quoted : '';
    const hasMore = plausible(ranking.passages).some(({ passage: { page, start, end } }) =>
      range(start, end).every((line) => !this.isShown(page.file.path, line)),
    );
    const files = await this.files(left - count(excerpts), isCurt ? 0 : spending.leads / (1 - extra));
    return [excerpts, files && `${FILES_HEADING}${fenced(files)}\n`, hasMore && advice].filter(Boolean).join('\n');
  }

  private excerptsHeading(): string {
    const { calls } = this.ranking;
    if (!calls) return this.isPoor ? POOR_MATCH : 'Best matches:\n';
    const shown = calls.sites.filter(({ path, line }) => this.isShown(path, line)).length;
    return `Uses of ${calls.name}, matched by name alone (${shown} of ${calls.sites.length} shown):\n`;
  }

  /** The best files, and any other that has a lead. */
  private async files(budget: number, mostLeads: number): Promise<string> {
    const { ranking, count } = this;
    const isShown = ({ file, definition }: Lead) =>
      this.isShown(file.path, Math.max(definition.line, definition.start));
    const leads = leadsIn(ranking, mostLeads, isShown);
    let text = '';
    this.mapped = [];
    for (const [place, { file }] of ranking.files.entries()) {
      if (place >= ALWAYS_NAMED && !leads.has(file)) continue;
      const room = budget - count(text) - this.reservedFrom(place + 1);
      const heading = `${printable(file.path)}\n`;
      if (count(text + heading) > budget) break;
      text += heading + (await this.leadRows(file, leads.get(file) ?? [], room - count(heading)));
      this.mapped.push(file.path);
    }
    return text;
  }

  /** Those of `definitions` that fit, in the order of the source. */
  private async leadRows(indexed: IndexedFile, definitions: Definition[], budget: number): Promise<string> {
    const file = definitions.length > 0 && budget > 0 && (await this.open(indexed));
    if (!file) return '';
    let left = budget;
    return definitions
      .map((each) => ({ start: each.start, text: `  ${each.start}-${each.end}: ${shownNameOf(file, each)}\n` }))
      .filter(({ text }) => (left -= this.count(text)) >= 0)
      .sort((a, b) => a.start - b.start)
      .map(({ text }) => text)
      .join('');
  }

  private async signatures(budget: number): Promise<string> {
    const { ranking, count } = this;
    let text = '';
    let left = budget;
    this.mapped = [];
    for (const [place, candidate] of ranking.files.entries()) {
      const heading = `${printable(candidate.file.path)}\n`;
      if (count(heading) > left) break;
      const share = Math.max(FILE_SHARE, 1 / (ranking.files.length - place));
      const room = Math.min(left - this.reservedFrom(place + 1), Math.max(left * share, FILE_MINIMUM));
      const hasSignatures = room > count(heading) + 10 && candidate.file.outline?.definitions.length;
      const file = hasSignatures ? await this.open(candidate.file) : undefined;
      const entry = file ? renderSignatures(file, ranking, room, count) : heading;
      text += entry;
      this.mapped.push(candidate.file.path);
      left -= count(entry);
    }
    return text;
  }

  private frameOf(heading: string): number {
    return this.count(`${heading}${fenced('')}\n`) + 2;
  }

  private isShown(path: string, line: number): boolean {
    return this.opened.get(path)?.shown.has(line) ?? false;
  }

  private reservedFrom(place: number): number {
    const files = this.ranking.files.slice(place, ALWAYS_NAMED);
    return this.count(files.map(({ file }) => `${printable(file.path)}\n`).join(''));
  }

  private async open(file: IndexedFile): Promise<ShownFile | undefined> {
    if (!this.opened.has(file.path)) this.opened.set(file.path, await openToShow(file, this.source));
    return this.opened.get(file.path);
  }

  private describe({ file, score }: ScoredFile, place: number): RankedFile {
    let line = this.excerpts.find(({ path }) => path === file.path)?.line;
    const definitions = !line && place < FILES_WITH_LINE ? file.outline?.definitions : undefined;
    let most = 0;
    for (const definition of definitions ?? []) {
      const relevance = this.ranking.relevance(definition);
      if (relevance > most) [line, most] = [definition.start, relevance];
    }
    return { path: file.path, score: Number(score.toPrecision(4)), ...(line && { line }) };
  }
}

/** A pasted traceback is one too, however few its words. */
const isReport = ({ isShort, text }: Question) => !isShort || text.split('\n').length > 2;

/** How to get more than `tokens` gave. */
function adviceAfter(tokens: number): string {
  const more = Math.min(2 * Math.max(tokens, mapTokensFor()), MOST_ASKED_TOKENS);
  const again = more > tokens ? `, or search again with tokens=${more}` : '';
  return `Weaker matches are left out. For more, read the files listed${again}.\n`;
}
