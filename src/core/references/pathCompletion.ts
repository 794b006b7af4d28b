import type { Suggestion } from '../../protocol';
import { plainPath } from '../workspace/writtenPath';
import { formatReference } from './format';
import { nameOfPath } from './locate';
import { fuzzyMatches, type Match } from './matching';
import type { PathCatalog } from './pathCatalog';
import { fold, type PathEntry } from './pathShelf';
import type { ReferenceHost } from './reference';
import { CJK } from './values';

export interface PathSources {
  /** One for each workspace folder. */
  catalogs: PathCatalog[];
  /** The absolute paths of open and recent files, the most recent first. */
  recent: string[];
}

interface Candidate extends PathEntry {
  /** What a reference calls it. */
  value: string;
}

const SHORTLIST = 200;
const SHOWN = 50;
const MAX_RECENT = 30;
/** A bare `@` waits no longer than this for the first listing. */
const FIRST_LIST_WAIT_MS = 30;
/** Below this score a recent file's letters are too scattered to put it first. */
const FAIR_MATCH = 0.3;
/** What of a path was typed, the best first. A stem is a name without its extension. */
const FIT = { path: 0, name: 1, stem: 2, words: 3, chance: 4, letters: 5 };
/** So few letters start some word by chance, as `@sam` starts `samples` and `@tim` starts `timeout`. */
const FEW_LETTERS = /^[a-z]{1,3}$/;
/** Chinese and Japanese mark no words, so one may start at any of their letters. */
const WORD_START = new RegExp(`(?<![\\p{L}\\p{N}]).|(?<=\\p{Ll})\\p{Lu}|[.${CJK}]`, 'gu');

export async function completePaths(
  written: string,
  host: ReferenceHost,
  { catalogs, recent }: PathSources,
  only?: 'file' | 'folder',
  insertedKind?: string,
): Promise<Suggestion[]> {
  const typed = plainPath(written).replace(/^\.\//, '');
  const wanted = ({ isFolder }: PathEntry) => !only || isFolder === (only === 'folder');
  const listed: Candidate[] = [];
  const shortlists = catalogs.map(async (catalog) => {
    const index = await catalog.index();
    for (const { name, isFolder } of await index.shortlist(typed, SHORTLIST, wanted)) {
      const path = catalog.folder + (catalog.prefix ? name.slice(catalog.prefix.length) : `/${name}`);
      listed.push({ name, isFolder, value: catalog.prefix ? nameOfPath(host, path) : name });
    }
  });
  const first = only === 'folder' ? [] : await recentMatches(typed, host, recent);
  const all = Promise.all(shortlists);
  const isBare = !only && !insertedKind;
  await (typed || !isBare ? all : Promise.race([all, new Promise((done) => setTimeout(done, FIRST_LIST_WAIT_MS))]));

  const rest = fuzzyMatches(typed, listed, ({ name }) => name);
  const byValue = new Map<string, Match<Candidate>>();
  for (const match of [...first, ...rest]) if (!byValue.has(match.item.value)) byValue.set(match.item.value, match);
  return [...byValue.values()]
    .map((match) => ({ match, fit: fitOf(typed, match.item.name) }))
    .sort((a, b) => a.fit - b.fit)
    .slice(0, SHOWN)
    .map(({ match, fit }) => ({ ...itemOf(match, insertedKind), isGuess: isBare && fit >= FIT.chance }));
}

/** This counts for more than how lately a file was open. */
function fitOf(written: string, name: string): number {
  const [typed, path] = [fold(written), fold(name)];
  if (!typed) return FIT.words;
  if (path === typed) return FIT.path;
  if (path.endsWith(`/${typed}`)) return FIT.name;
  if (`/${path}`.replace(/(?<!\/)\.[^./]+$/, '').endsWith(`/${typed}`)) return FIT.stem;
  // Each part between slashes must start a word of the path.
  const fromEachWord = Array.from(name.matchAll(WORD_START), ({ index }) => fold(name.slice(index)));
  if (!typed.split('/').every((part) => fromEachWord.some((rest) => rest.startsWith(part)))) return FIT.letters;
  return FEW_LETTERS.test(typed) ? FIT.chance : FIT.words;
}

async function recentMatches(typed: string, host: ReferenceHost, recent: string[]): Promise<Match<Candidate>[]> {
  const { gate } = host;
  const files = recent.filter((path) => gate.rootOf(path)).slice(0, MAX_RECENT);
  const candidates = files.map((path) => {
    const value = nameOfPath(host, path);
    return { path, name: value, value, isFolder: false };
  });
  const matches = fuzzyMatches(typed, candidates, ({ name }) => name).filter(
    ({ score }) => !typed || score >= FAIR_MATCH,
  );
  const verdicts = await Promise.all(matches.map(({ item }) => gate.judge(item.path)));
  return matches.filter((_, index) => verdicts[index]?.state === 'allowed');
}

function itemOf({ item: { name, value, isFolder }, positions }: Match<Candidate>, insertedKind?: string): Suggestion {
  const base = name.lastIndexOf('/') + 1;
  const kind = isFolder ? 'folder' : 'file';
  return {
    label: name.slice(base),
    detail: name.slice(0, Math.max(0, base - 1)),
    icon: kind,
    matches: positions.filter((at) => at >= base).map((at) => at - base),
    detailMatches: positions.filter((at) => at < base - 1),
    insert: `${formatReference({ kind: insertedKind ?? kind, value })} `,
    keepOpen: false,
  };
}
