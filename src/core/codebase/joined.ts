import pMap from 'p-map';
import { relative } from 'pathe';
import type { Problem } from '../base/problems';
import { printable } from '../base/text';
import { loadTokenCounter } from '../base/tokens';
import { isInside, resolveFrom } from '../workspace/paths';
import { UNPARSED, type Codebase, type MapRequest, type RepositoryMap, type SymbolLocation } from './codebase';
import { termIdsIn } from './index/words';
import type { LineSearch } from './lineSearch';
import type { LookupRequest } from './lookup/found';
import { parseQuestion } from './ranking/question';
import { RANKED_FILES } from './ranking/ranking';
import { standingOf } from './symbols';

/** One project root of a workspace. */
export interface RootCodebase {
  root: string;
  /** What goes before its paths in a reference: empty, or ending in a slash. */
  prefix: string;
  codebase: Codebase;
}

interface Answer {
  part: RootCodebase;
  request: MapRequest;
  map: RepositoryMap;
}

/** A smaller map shows next to nothing. */
const LEAST_TOKENS = 250;
/** Each may start several git processes, and dozens of those at once starve the parsers. */
const A_FEW_AT_ONCE = { concurrency: 3 };

/** Several indexes, asked as one. Paths in results are relative to the first root. */
export class JoinedCodebase implements Codebase {
  constructor(private readonly parts: [RootCodebase, ...RootCodebase[]]) {}

  async map(request: MapRequest, signal?: AbortSignal): Promise<RepositoryMap> {
    const count = await loadTokenCounter();
    const ask = async (part: RootCodebase, request: MapRequest) => ({
      part,
      request,
      map: await part.codebase.map(request, signal),
    });
    const asked = await pMap(this.requestsFor(request), ([part, own]) => ask(part, own), A_FEW_AT_ONCE);
    const searched = asked.filter((answer) => !asked.some((other) => covers(other, answer)));
    const found = searched.filter(({ map }) => map.files.length > 0);
    // The text of an answer without files says that nothing matches.
    const unmatched = searched.filter(({ map }) => map.files.length === 0 && map.text);

    const shares = sharesOf(found, request.question, request.tokens);
    const others = [...found, ...unmatched].filter((answer) => !shares.has(answer)).map(({ part }) => nameOf(part));
    const note = others.length > 0 ? `Also searched, and not shown: ${others.join(', ')}\n` : '';
    const room = request.tokens - count(note);
    const shown = await Promise.all(
      [...shares].map(async ([{ part, request }, share]) => {
        const heading = headingOf(part);
        const { map } = await ask(part, { ...request, tokens: room * share - count(heading) - 2 });
        return { part, share, map, text: map.text && heading + map.text };
      }),
    );

    const texts = shown.map(({ text }) => text).filter(Boolean);
    const noMatch = found.length === 0 ? unmatched[0]?.map.text : undefined;
    const text = texts.length > 0 ? [...texts, note].filter(Boolean).join('\n') : (noMatch ?? '');
    const files = shown.flatMap(({ part, share, map }) =>
      map.files.map((file) => ({
        ...this.rebased(part, file),
        score: (share * file.score) / (map.files[0]?.score ?? 1),
      })),
    );
    // Of a map that is not shown, only what its index left out matters.
    const problems = asked.flatMap(({ part, map }) =>
      (shown.find((each) => each.part === part)?.map.problems ?? map.problems.filter(isOfIndex)).map((each) =>
        this.placed(part, each),
      ),
    );
    return {
      text,
      tokens: count(text),
      files: files.sort((a, b) => b.score - a.score).slice(0, RANKED_FILES),
      shown: shown.flatMap(({ part, map }) => map.shown.map((path) => this.rebased(part, { path }).path)),
      excerpts: shown.flatMap(({ part, map }) => map.excerpts.map((excerpt) => this.rebased(part, excerpt))),
      problems,
    };
  }

  async findSymbol(name: string, signal?: AbortSignal): Promise<SymbolLocation[]> {
    const found = await this.symbols(
      (codebase) => codebase.findSymbol(name, signal),
      ({ path }) => standingOf(path),
    );
    const defined = found.filter(({ kind }) => kind !== UNPARSED);
    return defined.length > 0 ? defined : found;
  }

  async searchSymbols(typed: string, limit: number, signal?: AbortSignal): Promise<SymbolLocation[]> {
    const found = await this.symbols(
      (codebase) => codebase.searchSymbols(typed, limit, signal),
      (_, place) => place,
    );
    return found.slice(0, limit);
  }

  async lookUp(request: LookupRequest, signal?: AbortSignal) {
    return (await pMap(this.parts, ({ codebase }) => codebase.lookUp(request, signal), A_FEW_AT_ONCE)).flat();
  }

  /** A search names its folders itself. */
  findLines(search: LineSearch, signal?: AbortSignal) {
    return this.parts[0].codebase.findLines(search, signal);
  }

  private requestsFor(request: MapRequest): [RootCodebase, MapRequest][] {
    const { folders = [], askedTokens = request.tokens } = request;
    return this.parts.flatMap((part) => {
      const own = folders.flatMap((folder) =>
        isInside(part.root, folder) ? folder : isInside(folder, part.root) ? part.root : [],
      );
      return folders.length > 0 && own.length === 0 ? [] : [[part, { ...request, askedTokens, folders: own }]];
    });
  }

  /** Ascending by `order`, and each only once, since one root may lie in another. */
  private async symbols(
    ask: (codebase: Codebase) => Promise<SymbolLocation[]>,
    order: (symbol: SymbolLocation, place: number) => number,
  ): Promise<SymbolLocation[]> {
    const listOf = async (part: RootCodebase) =>
      (await ask(part.codebase)).map((symbol, place) => ({
        symbol: this.rebased(part, symbol),
        order: order(symbol, place),
      }));
    const sorted = (await pMap(this.parts, listOf, A_FEW_AT_ONCE)).flat().sort((a, b) => a.order - b.order);
    return [...new Map(sorted.map(({ symbol }) => [JSON.stringify(symbol), symbol])).values()];
  }

  private rebased<T extends { path: string }>({ root }: RootCodebase, item: T): T {
    const [first] = this.parts;
    return root === first.root ? item : { ...item, path: relative(first.root, resolveFrom(root, item.path)) };
  }

  private placed(part: RootCodebase, found: Problem): Problem {
    const startsWithPath = found.path !== undefined && found.message.startsWith(found.path);
    const message = (isOfIndex(found) ? (startsWithPath ? part.prefix : `In ${nameOf(part)}: `) : '') + found.message;
    return found.path === undefined
      ? { ...found, message }
      : this.rebased(part, { ...found, path: found.path, message });
  }
}

const isOfIndex = ({ code }: Problem) => code === 'index.skipped' || code === 'reference.failed';

const nameOf = ({ prefix }: RootCodebase) => printable(prefix) || 'the project root';

const headingOf = (part: RootCodebase) => `In ${nameOf(part)}${part.prefix && ' (write that before each path)'}\n\n`;

/** An index holds the files of a submodule, which may be open as a folder too. */
function covers(outer: Answer, inner: Answer): boolean {
  if (outer === inner || !isInside(outer.part.root, inner.part.root)) return false;
  return outer.map.files.some(({ path }) => isInside(inner.part.root, resolveFrom(outer.part.root, path)));
}

/**
 * Each answer's part of the budget, largest first. The scores of two indexes cannot be compared, so an answer counts by
 * the words of the question that its map holds, and most by those that no other holds.
 */
function sharesOf(answers: Answer[], question: string, tokens: number): Map<Answer, number> {
  const held = answers.map(({ map }) => new Set(termIdsIn(map.text)));
  const terms = [...parseQuestion(question).terms].map(([term, weight]) => ({
    term,
    worth: weight / held.filter((own) => own.has(term)).length,
  }));
  const strengths = held.map((own) => terms.reduce((sum, { term, worth }) => sum + (own.has(term) ? worth : 0), 0));
  const matchesNone = strengths.every((strength) => strength === 0);
  const kept = answers.map((answer, at) => ({ answer, strength: matchesNone ? 1 : (strengths[at] ?? 0) }));
  kept.sort((a, b) => b.strength - a.strength);
  const shareOf = (strength = 0) => strength / kept.reduce((sum, each) => sum + each.strength, 0);
  while (kept.length > 1 && tokens * shareOf(kept.at(-1)?.strength) < LEAST_TOKENS) kept.pop();
  return new Map(kept.map(({ answer, strength }) => [answer, shareOf(strength)]));
}
