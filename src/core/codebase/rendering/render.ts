import { remember } from '../../base/memoize';
import { problem } from '../../base/problems';
import { fenced, printable, compareText, plural } from '../../base/text';
import type { CountTokens } from '../../base/tokens';
import type { RankedFile, RepositoryMap } from '../codebase';
import type { FileIndex } from '../index/fileIndex';
import type { IndexedFile } from '../index/indexedFile';
import type { ScoredFile, Ranking } from '../ranking/ranking';
import type { SourceTree } from '../source';
import type { RenderedExcerpt } from './excerpts';
import { packExcerpts } from './packing';
import { openToShow, range, type ShownFile } from './shownFile';
import { renderSignatures } from './signatures';

/** Shares of the budget. The map takes what the others leave. */
const EXCERPTS_SHARE = 0.82;
const FOLDERS_SHARE = { overview: 0.07, question: 0.025 };
/** Room for these files' paths is set aside first. */
const ALWAYS_NAMED = 10;
/** A file in the map may take this part of what is left, or the minimum if that is more. */
const FILE_SHARE = 1 / 10;
const FILE_MINIMUM = 70;

const HEADING = 'Top-level folders:\n';
const SUBFOLDERS = 6;

/** An index keeps its list of paths until a file comes or goes. */
const largestIn = new WeakMap<string[], ReturnType<typeof bySize>>();

/** Lays out one ranking: excerpts, the map and the folders. */
export class MapRenderer {
  private readonly opened = new Map<string, ShownFile | undefined>();
  private excerpts: RenderedExcerpt[] = [];
  private mapped: string[] = [];

  constructor(
    private readonly index: FileIndex,
    private readonly ranking: Ranking,
    private readonly source: SourceTree,
    private readonly count: CountTokens,
  ) {}

  async render(budget: number): Promise<RepositoryMap> {
    let text = await this.layOut(budget);
    // A fence grows with the backticks inside it, so the sum of the parts can fall a little short.
    for (let room = budget; this.count(text) > budget;) text = await this.layOut((room -= this.count(text) - budget));
    const problems = [...this.opened.values()].flatMap(
      (file) => file?.problems.filter(({ line }) => line && file.shown.has(line)) ?? [],
    );
    if (!text && this.ranking.files.length > 0)
      problems.push(problem('budget.exceeded', `No map fits in a budget of ${budget}. Allow more tokens.`));
    const files = this.ranking.files.map((file) => this.describe(file));
    const excerpts = this.excerpts.flatMap(({ path, runs }) => runs.map((run) => ({ path, ...run })));
    const shown = [...new Set([...this.excerpts.map(({ path }) => path), ...this.mapped])];
    return { text, tokens: this.count(text), files, shown, excerpts, problems };
  }

  private async layOut(budget: number): Promise<string> {
    const { count } = this;
    for (const file of this.opened.values()) file?.shown.clear();
    const isOverview = this.ranking.terms.size === 0;
    const order = isOverview ? 'most central' : 'best match';
    const heading = `Files, ${order} first, with the line of each definition:\n`;
    const frame = count(`${heading}${fenced('')}\n`) + 2;
    const spare = budget - frame - this.reservedFrom(0);
    const share = FOLDERS_SHARE[isOverview ? 'overview' : 'question'];
    const folders = renderFolders(this.index.paths, Math.min(spare, budget * share), count);
    const room = Math.min(spare - count(folders), budget * EXCERPTS_SHARE) - count(this.excerptsHeading());
    this.excerpts = await packExcerpts(this.ranking.passages, room, (file) => this.open(file), count);
    for (const { path, runs } of this.excerpts)
      for (const line of runs.flatMap(({ start, end }) => range(start, end))) this.opened.get(path)?.shown.add(line);
    const excerpts =
      this.excerpts.length > 0 ? this.excerptsHeading() + this.excerpts.map(({ text }) => text).join('') : '';
    const map = await this.map(budget - frame - count(folders) - count(excerpts));
    return [excerpts, map && `${heading}${fenced(map)}\n`, folders].filter(Boolean).join('\n');
  }

  private excerptsHeading(): string {
    const { calls } = this.ranking;
    if (!calls) return 'Best matches:\n';
    const shown = calls.sites.filter(({ path, line }) => this.opened.get(path)?.shown.has(line)).length;
    return `Uses of ${calls.name}, matched by name alone (${shown} of ${calls.sites.length} shown):\n`;
  }

  private async map(budget: number): Promise<string> {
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

  private reservedFrom(place: number): number {
    const files = this.ranking.files.slice(place, ALWAYS_NAMED);
    return this.count(files.map(({ file }) => `${printable(file.path)}\n`).join(''));
  }

  private async open(file: IndexedFile): Promise<ShownFile | undefined> {
    if (!this.opened.has(file.path)) this.opened.set(file.path, await openToShow(file, this.source));
    return this.opened.get(file.path);
  }

  private describe({ file, score }: ScoredFile): RankedFile {
    let line: number | undefined;
    let most = 0;
    for (const definition of file.outline?.definitions ?? []) {
      const relevance = this.ranking.relevance(definition);
      if (relevance > most) [line, most] = [definition.start, relevance];
    }
    line = this.excerpts.find(({ path }) => path === file.path)?.line ?? line;
    return { path: file.path, score: Number(score.toPrecision(4)), ...(line && { line }) };
  }
}

/** The largest folders, each with its largest subfolders. Empty when nothing fits. */
function renderFolders(paths: string[], budget: number, count: CountTokens): string {
  const largest = remember(largestIn, paths, () => bySize(paths));
  const moreLine = (left: number) => (left > 0 ? `- … ${plural(left, 'more folder')}\n` : '');
  const rows: string[] = [];
  let left = budget - count(HEADING) - count(moreLine(largest.length));
  for (const [name, { files, below }] of largest) {
    const names = [...below].sort(([a, x], [b, y]) => y - x || compareText(a, b)).map(([sub]) => `${printable(sub)}/`);
    if (names.length > SUBFOLDERS) names.splice(SUBFOLDERS, Infinity, '…');
    const row = `- ${printable(name)}/ (${plural(files, 'file')})${names.length > 0 ? `: ${names.join(' ')}` : ''}\n`;
    if ((left -= count(row)) < 0) break;
    rows.push(row);
  }
  return rows.length > 0 ? HEADING + rows.join('') + moreLine(largest.length - rows.length) : '';
}

function bySize(paths: string[]) {
  const folders = new Map<string, { files: number; below: Map<string, number> }>();
  for (const path of paths) {
    const [top = '', second = '', third] = path.split('/', 3);
    if (!second) continue;
    const folder = remember(folders, top, () => ({ files: 0, below: new Map<string, number>() }));
    folder.files++;
    if (third) folder.below.set(second, (folder.below.get(second) ?? 0) + 1);
  }
  return [...folders].sort(([a, first], [b, second]) => second.files - first.files || compareText(a, b));
}
