import { tokensOf, type CountTokens } from '../../base/tokens';
import type { IndexedFile } from '../index/indexedFile';
import type { Passage, LineSpan } from '../passages/passage';
import { LEADERS, type RankedPassage } from '../ranking/ranking';
import { adjoins, linesShowing, renderExcerpt, type RenderedExcerpt } from './excerpts';
import { range, type ShownFile } from './shownFile';
import type { Spending } from './spending';

/** Passages whose odds are smaller than the best one's by this factor are never shown. */
const LEAST_ODDS = 1 / 1000;
/** The files whose best passage has the opening price. */
const OPENING_FILES = 5;
/** How much a passage loses for those of its file that are ahead of it, so that one file does not take everything. */
const CROWDING = 0.6;
/** Code takes about this many characters a token, and an excerpt's heading about this many tokens. */
const CHARACTERS_A_TOKEN = 4;
const HEADING_TOKENS = 25;
/** Lines on each side of the best one, when a passage must be cut to fit. */
const MOST_AROUND = 20;
const LEAST_AROUND = 2;

interface Chosen {
  /** Best first. */
  passages: Placed[];
  excerpt: RenderedExcerpt;
  tokens: number;
}

type Placed = { passage: Passage; place: number; isNeeded: boolean };

export interface Allowance extends Spending {
  /** The excerpts never take more. */
  most: number;
  /** Of that, the passages that are not needed may take so much. */
  spare: number;
}

const estimateOf = ({ characters }: Passage) => HEADING_TOKENS + characters / CHARACTERS_A_TOKEN;

const placeOf = ({ passages }: Chosen) => passages[0]?.place ?? 0;

/** The excerpts that are worth their tokens, best first. Neighbours, and the parts of one definition, share an excerpt. */
export async function packExcerpts(
  ranked: RankedPassage[],
  { most: budget, spare, ...spending }: Allowance,
  open: (file: IndexedFile) => Promise<ShownFile | undefined>,
  count: CountTokens,
): Promise<RenderedExcerpt[]> {
  let chosen: Chosen[] = [];
  let left = budget;

  const add = (file: ShownFile, placed: Placed, span: LineSpan, room: number): boolean => {
    const { definition } = placed.passage;
    const wanted = linesShowing(placed.passage, span);
    const joined = chosen.filter(
      ({ excerpt, passages }) =>
        excerpt.path === file.path &&
        (passages.some(({ passage }) => definition && passage.definition === definition) ||
          excerpt.runs.some((run) => adjoins(file, run, { start: wanted[0] ?? 0, end: span.end }))),
    );
    const passages = [placed, ...joined.flatMap((each) => each.passages)].sort((a, b) => a.place - b.place);
    const shown = joined.flatMap(({ excerpt }) => excerpt.runs).flatMap(({ start, end }) => range(start, end));
    const excerpt = renderExcerpt(
      file,
      passages.map(({ passage }) => passage),
      [...new Set([...shown, ...wanted])].sort((a, b) => a - b),
    );
    const tokens = count(excerpt.text);
    const cost = tokens - tokensOf(joined);
    if (cost > Math.min(room, left)) return false;
    left -= cost;
    if (!placed.isNeeded) spare -= cost;
    chosen = [...chosen.filter((each) => !joined.includes(each)), { passages, excerpt, tokens }];
    return true;
  };

  for (const placed of inOrderOfWorth(ranked, spending)) {
    const { passage, place, isNeeded } = placed;
    const room = isNeeded ? left : Math.min(left, spare);
    if (place > 0 && estimateOf(passage) > room) continue;
    const file = await open(passage.page.file);
    // A file may have changed since it was ranked.
    if (file?.lines.length !== passage.page.lines.length) continue;
    const whole = place < LEADERS && passage.whole;
    if (whole && add(file, placed, whole, Math.min(room, (budget * spending.wholeShare) / (place + 1)))) continue;
    (place === 0 ? narrowing(passage) : [passage]).some((span) => add(file, placed, span, room));
  }
  return chosen.sort((a, b) => placeOf(a) - placeOf(b)).map(({ excerpt }) => excerpt);
}

/** The passages that any budget could show. */
export function plausible(ranked: RankedPassage[]): RankedPassage[] {
  const least = (ranked[0]?.score ?? 0) + Math.log(LEAST_ODDS);
  return ranked.filter(({ score }) => score >= least);
}

/** The leaders, and then the rest by their price. Only the scores' differences count, so new weights need no new limits. */
function inOrderOfWorth(ranked: RankedPassage[], spending: Spending): Placed[] {
  const best = ranked[0]?.score ?? 0;
  const candidates = plausible(ranked);
  const allOdds = candidates.reduce((sum, { score }) => sum + Math.exp(score - best), 0);
  const seen = new Map<IndexedFile, number>();
  const all = candidates.map(({ passage, score }, place) => {
    const before = seen.get(passage.page.file) ?? 0;
    seen.set(passage.page.file, before + 1);
    const chance = Math.exp(score - best) / allOdds;
    const price = (estimateOf(passage) / chance) * (1 + before) ** CROWDING;
    const limit = before === 0 && seen.size <= OPENING_FILES ? spending.openingPrice : spending.price;
    // What an alias stands for follows it with the same score. Further ties are copies, and pay like the rest.
    return { passage, place, price, isNeeded: (place <= 1 && score === best) || price <= limit };
  });
  return [...all.splice(0, LEADERS), ...all.sort((a, b) => a.price - b.price)];
}

/** The passage, and then ever less of it around its best line. */
function narrowing({ start, end, focus = start }: Passage): LineSpan[] {
  const spans = [{ start, end }];
  for (let reach = Math.min(MOST_AROUND, end - start); reach >= LEAST_AROUND; reach = Math.floor(reach * 0.7))
    spans.push({ start: Math.max(start, focus - reach), end: Math.min(end, focus + reach) });
  return spans;
}
