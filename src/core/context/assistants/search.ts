import { messageOf, problem, type Problem } from '../../base/problems';
import { globMatcher } from '../../workspace/globs';
import { childOf, directoriesBetween, isInside, parentOf } from '../../workspace/paths';
import { splitFrontmatter } from '../formats/frontmatter';
import type { Assistant, Lookup, Position } from './assistant';
import type { FileFinder } from './fileFinder';
import { homeFile, homePath } from './homePath';
import { withoutCommentBlocks } from './imports';
import { parseSettings, Settings } from './settings';

/** One start of an assistant. Paths are absolute. */
export interface Run {
  folder: string;
  filesRead?: string[];
  /** Counts every scoped rule as matched, and leaves out skills, the user's own files and the text. */
  isSurvey?: boolean;
  /** Leaves out the home folder and the folders above the project, as a survey does. */
  isProjectOnly?: boolean;
  /** Leaves out the rules, and keeps skills and commands. */
  isListsOnly?: boolean;
  /** Leaves out the root's folders of scoped rules, which hide nothing and are the same in every run. */
  skipsRootScopes?: boolean;
}

export interface Stop {
  directory: string;
  positions: Position[];
}

/** A file that has a name and a place which the assistant looks for. */
export interface Found extends Stop {
  file: string;
  lookup: Lookup;
  /** It lies in a fixed place outside the project, and needs no approval. */
  isUsers: boolean;
  /** The file that is taken in its place. */
  hiddenBy?: string;
  /** The setting that leaves it out. */
  excludedBy?: string;
}

export const isAfterRead = ({ positions }: Stop): boolean => positions.includes('entered');

/** The files that an assistant comes upon, in its order, and which of them hide others. */
export async function search(finder: FileFinder, assistant: Assistant, run: Run) {
  const stops = await stopsOf(finder, run);
  const { settings, problems } = await readSettings(finder, assistant, stops, run);
  const lookups = assistant.lookups(settings).filter(({ lists }) => (lists ? !run.isSurvey : !run.isListsOnly));
  const found: Found[] = [];
  const atHome = new Set<string>();
  const lastFinders = new Map<string, Lookup>();
  const distrustedBy = ({ trustedBy }: Lookup, { directory }: Stop): string | undefined => {
    const paths = trustedBy ? settings.lists(trustedBy).flatMap(({ items }) => items) : [];
    return paths.some((path) => finder.resolve(run.folder, path) === directory) ? undefined : trustedBy;
  };
  for (const stop of stops) {
    for (const lookup of lookups.filter(({ at }) => isAt(stop, at))) {
      if (run.skipsRootScopes && lookup.scope && stop.directory === finder.gate.root) continue;
      if (lookup.rootMarkers && !(await isWithinMarkers(finder, stop, run, lookup.rootMarkers))) continue;
      const isUsers = isAt(stop, ['home', 'above']) && !lookup.isFromRepository;
      const lists = lookup.names.map(async (name) => {
        const place = isAt(stop, ['home'])
          ? homePath(finder.gate.workspace, assistant, name, run.folder)
          : ([stop.directory, name] as const);
        return place ? finder.find(place[0], place[1], { ...lookup.walk, isUsers }) : [];
      });
      for (const file of new Set((await Promise.all(lists)).flat())) {
        // The home folder is usually above the project too, and its files do not count as the project's.
        if (isAt(stop, ['home'])) atHome.add(file);
        else if (atHome.has(file)) continue;
        // `.claude/CLAUDE.md` is also the `CLAUDE.md` of the folder `.claude`.
        if (lastFinders.get(file) === lookup) continue;
        lastFinders.set(file, lookup);
        const excludedBy = isExcludedBy(lookup, file) ? lookup.excludes?.setting : distrustedBy(lookup, stop);
        found.push({ ...stop, file, lookup, isUsers, excludedBy });
      }
    }
  }
  await markHidden(finder, found);
  const isLast = (one: Found) => Number(!!one.lookup.comesLast && isAfterRead(one));
  return { found: found.sort((a, b) => isLast(a) - isLast(b)), lookups, problems };
}

export const isExcludedBy = ({ excludes }: Lookup, file: string): boolean =>
  !!excludes?.globs.some((glob) => globMatcher(glob, false)(file));

const isAt = ({ positions }: Stop, at: Position[]) => positions.some((position) => at.includes(position));

async function stopsOf(finder: FileFinder, { folder, filesRead = [], isSurvey, isProjectOnly }: Run): Promise<Stop[]> {
  const { workspace, policy, root } = finder.gate;
  const stops: Stop[] = [];
  const top = isInside(root, folder) ? root : folder;
  if (!isSurvey && !isProjectOnly && !policy.restricted) {
    const positions: Position[] = (await finder.stat(childOf(top, '.git')))
      ? ['above']
      : ['above', 'aboveWithoutRepository'];
    for (let directory = parentOf(top); directory; directory = parentOf(directory))
      stops.unshift({ directory, positions });
    stops.unshift({ directory: workspace.home, positions: ['home'] });
  }
  const chain = directoriesBetween(top, folder);
  for (const directory of chain) {
    const ends: Position[] = [
      ...(directory === top ? ['root' as const] : []),
      ...(directory === folder ? ['start' as const] : []),
    ];
    stops.push({ directory, positions: ends.length > 0 ? ends : ['between'] });
  }
  // No assistant that was recorded takes rules from beside its start.
  const holders = new Set(filesRead.map((file) => file.slice(0, file.lastIndexOf('/'))));
  const entered = [...holders].flatMap((holder) => directoriesBetween(folder, holder).slice(1));
  for (const directory of new Set(entered)) stops.push({ directory, positions: ['entered'] });
  return stops;
}

async function isWithinMarkers(
  finder: FileFinder,
  { directory }: Stop,
  { folder }: Run,
  markers: string[],
): Promise<boolean> {
  for (const top of directoriesBetween(finder.gate.root, folder).reverse()) {
    const infos = await Promise.all(markers.map((marker) => finder.stat(childOf(top, marker))));
    if (infos.some(Boolean)) return isInside(top, directory);
  }
  return directory === folder;
}

async function readSettings(finder: FileFinder, assistant: Assistant, stops: Stop[], { folder }: Run) {
  const { name, settings: files } = assistant;
  const layers = [];
  const problems: Problem[] = [];
  for (const stop of stops) {
    const isHome = isAt(stop, ['home']);
    for (const path of (isHome ? files?.home : files && isAt(stop, files.at) ? files.project : []) ?? []) {
      const file = isHome ? homeFile(finder.gate.workspace, assistant, path, folder) : childOf(stop.directory, path);
      if (!file || !(await finder.stat(file))) continue;
      const read = await finder.read(file, isHome);
      if (read.state !== 'loaded') continue;
      try {
        layers.push({ values: await parseSettings(file, read.unredacted), isFromRepository: !isHome });
      } catch (error) {
        const place = finder.gate.placeOf(file);
        const cause = messageOf(error).split('\n')[0];
        const message = `${place.path} could not be parsed (${cause}), so ${name} is shown without it. Mend the file.`;
        problems.push(problem('file.unreadable', message, { ...place, line: 1 }));
      }
    }
  }
  return { settings: new Settings(layers), problems };
}

async function markHidden(finder: FileFinder, found: Found[]): Promise<void> {
  const hiding = new Set(found.flatMap(({ lookup }) => lookup.hiddenBy ?? []));
  const hiders: Found[] = [];
  const hidingAlike = new Set<Found>();
  for (const one of found) {
    const { lookup, file, isUsers, excludedBy } = one;
    if (excludedBy || !(lookup.takes || hiding.has(lookup))) continue;
    const read = await finder.read(file, isUsers);
    const hidesAll = lookup.emptyHides === true || read.state !== 'loaded' || (await hasText(read.text, lookup));
    if (hidesAll) hiders.push(one);
    if (hidesAll || lookup.emptyHides) hidingAlike.add(one);
  }
  /** The file that is read in its place, which is not hidden itself. */
  function hiderOf(one: Found): Found | undefined {
    const { lookup, directory } = one;
    const alike = [...hidingAlike].filter((other) => other.lookup === lookup);
    const place = lookup.takes === 'nearest' ? alike.at(-1)?.directory : directory;
    const taken = lookup.takes && alike.find((other) => other.directory === place);
    const stronger = hiders.filter((other) => lookup.hiddenBy?.includes(other.lookup));
    const hider =
      stronger.find((other) => other.directory === directory) ??
      stronger.find((other) => !isAfterRead(other)) ??
      (taken === one ? undefined : taken);
    return hider && (hiderOf(hider) ?? hider);
  }
  for (const one of found) if (one.lookup.takes || one.lookup.hiddenBy) one.hiddenBy = hiderOf(one)?.file;
}

async function hasText(text: string, { removes = [] }: Lookup): Promise<boolean> {
  const body = removes.includes('header') ? (await splitFrontmatter(text)).body : text;
  const mayBeAllComments = removes.includes('comments') && /^\s*<!--/.test(body);
  return /\S/.test(mayBeAllComments ? await withoutCommentBlocks(body) : body);
}
