import { remember } from '../base/memoize';
import { printable, SEPARATOR } from '../base/text';
import type { CountTokens } from '../base/tokens';
import type { Terms } from '../codebase/ranking/bm25';
import { passageTextOf, passageTitlesOf, type CountedPassage, type Document } from './document';
import { MAX_LENGTH, USUAL_LENGTH } from './passage';
import { nearnessIn, type Ranked } from './ranking';

/** A document as it may be shown: redacted, and with as many lines as the original. */
export interface Shown {
  name: string;
  lines: string[];
}

export interface DocsExcerpt {
  document: Document;
  /** The name of its document. */
  name: string;
  /** With its source. */
  text: string;
}

/** Once so many in a row did not fit, the rest are not read. */
const MOST_MISSES = 4;
/** Short passages would otherwise fill the room with weak matches. */
const TOKENS_A_PASSAGE = 200;
const LEAST_PASSAGES = 5;
const PIECE = new RegExp(`[^]{1,${USUAL_LENGTH}}(?:\\s|$)|[^]{1,${USUAL_LENGTH}}`, 'gu');

/** The best passages that fit `tokens`, best first. Neighbours are joined, and a repeated text is shown once. */
export async function excerptsOf(
  { passages, terms }: Ranked,
  show: (document: Document) => Promise<Shown | undefined>,
  tokens: number,
  count: CountTokens,
): Promise<DocsExcerpt[]> {
  const files = new Map<Document, Promise<Shown | undefined>>();
  const chosen = new Map<CountedPassage, Shown>();
  const seen = new Set<string>();
  let [room, misses] = [tokens, 0];
  for (const passage of passages) {
    if (chosen.size >= Math.max(LEAST_PASSAGES, tokens / TOKENS_A_PASSAGE)) break;
    const { document } = passage;
    if (seen.size === seen.add(passageTextOf(passage, document.lines).replace(/\s+/g, '')).size) continue;
    const shown = await remember(files, document, () => show(document));
    if (!shown) continue;
    const cost = count(render([passage], shown, terms) + SEPARATOR);
    if (cost <= room) {
      chosen.set(passage, shown);
      [room, misses] = [room - cost, 0];
    } else if (++misses >= MOST_MISSES && chosen.size > 0) break;
  }

  const excerpts: DocsExcerpt[] = [];
  for (const [passage, shown] of chosen) {
    const run = runAround(passage, chosen);
    for (const each of run) chosen.delete(each);
    excerpts.push({ document: passage.document, name: shown.name, text: render(run, shown, terms) });
  }
  return excerpts;
}

/** The chosen parts of the same section that adjoin it. */
function runAround(passage: CountedPassage, chosen: Map<CountedPassage, Shown>): CountedPassage[] {
  const { passages, form } = passage.document;
  const belongs = (other?: CountedPassage) =>
    form === 'prose' && other && chosen.has(other) && other.trail === passage.trail;
  let first = passages.indexOf(passage);
  let last = first;
  while (belongs(passages[first - 1])) first--;
  while (belongs(passages[last + 1])) last++;
  return passages.slice(first, last + 1);
}

function render([first, ...rest]: CountedPassage[], { name, lines }: Shown, terms: Terms): string {
  if (!first) return '';
  const { start, document } = first;
  const { end } = rest.at(-1) ?? first;
  const titles = passageTitlesOf(first, document.form, lines).join(document.form === 'prose' ? ' > ' : '.');
  const place = printable(name) + (document.isFile ? `:${start}-${end}` : '');
  const body = lines.slice(start - 1, end).map((line) => (line.length > MAX_LENGTH ? bestPartOf(line, terms) : line));
  return `Source: ${place}${titles && ` (${titles})`}\n${body.join('\n')}`;
}

function bestPartOf(line: string, terms: Terms): string {
  const pieces = line.match(PIECE) ?? [];
  const worths = pieces.map((piece) => nearnessIn(piece, terms));
  const best = worths.indexOf(worths.reduce((a, b) => Math.max(a, b)));
  return `${best > 0 ? '[…] ' : ''}${pieces[best]}${best < pieces.length - 1 ? '[…]' : ''}`;
}
