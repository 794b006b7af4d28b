import { printable } from '../../../src/core/base/text';
import { loadTokenCounter } from '../../../src/core/base/tokens';
import { parseQuestion } from '../../../src/core/codebase/ranking/question';
import { factorOf } from '../../../src/core/codebase/ranking/shortlist';
import { MapRenderer } from '../../../src/core/codebase/rendering/render';
import { groupBy, mean, ndcgOf, within } from './results';

export const BUDGETS = [4096, 16_384];
/** The rest have next to no odds, and would only slow the fit. */
const PASSAGES_KEPT = 150;

/** Whether the span overlaps a run that the fix changed, or holds a line of the answer. */
function isRight({ lines, answer }, path, text, { start, end }) {
  if (lines) return (lines[path] ?? []).some(([first, last]) => first <= end && last >= start);
  const pattern = new RegExp(answer);
  return text.slice(start - 1, end).some((line) => pattern.test(line));
}

export async function judge(known, ranking, index, source, budgets) {
  const paths = ranking.files.map(({ file }) => file.path);
  const isGold = paths.map((path) => known.gold.includes(path));
  const hasLines = known.lines ?? known.answer;
  const [shown, unshown, spent] = [[], [], []];
  for (const budget of budgets.slice(0, hasLines ? undefined : 1)) {
    const renderer = new MapRenderer(index, ranking, source, await loadTokenCounter());
    const { text, tokens, excerpts } = await renderer.render(budget);
    spent.push({ tokens, quotesGold: excerpts.some(({ path }) => known.gold.includes(path)) });
    unshown.push(...paths.slice(0, 10).filter((path) => !text.includes(`\n${printable(path)}\n`)));
    const linesOf = async (path) => (known.answer ? (await source.read(path)).split('\n') : []);
    const judged = excerpts.map(async (each) => isRight(known, each.path, await linesOf(each.path), each));
    if (hasLines) shown.push((await Promise.all(judged)).includes(true));
  }
  return { place: isGold.indexOf(true) + 1, ndcg: ndcgOf(isGold, known.gold.length), shown, unshown, ...spent[0] };
}

/** What `retrievalFit` reads. Call sites are ranked without weights, and give nothing. */
export function signalsOf(known, text, { files, passages, calls }) {
  const question = parseQuestion(text);
  const fitted = (known.lines ?? known.answer) ? passages.filter(({ signals }) => signals) : [];
  return {
    gold: known.gold,
    isShort: question.isShort,
    candidates: (calls ? [] : files).map((candidate) => ({
      isGold: known.gold.includes(candidate.file.path),
      factor: factorOf(candidate, question),
      signals: candidate.signals,
    })),
    passages: fitted.slice(0, PASSAGES_KEPT).map(({ passage, signals }) => ({
      isGold: isRight(known, passage.page.file.path, passage.page.lines, passage),
      signals: signals(),
    })),
  };
}

/** NDCG is averaged within each repository, and then over them. */
export function cellsOf(results) {
  const places = results.map(({ place }) => place);
  const repos = [...groupBy(results, ({ repo }) => repo).values()];
  const ndcg = mean(repos.map((own) => mean(own.map((result) => result.ndcg))));
  const lines = results[0].shown.map((_, at) => (100 * mean(results.map(({ shown }) => Number(shown[at])))).toFixed(1));
  return [results.length, ...[1, 5, 10].map((k) => within(places, k)), ndcg.toFixed(3), ...lines];
}
