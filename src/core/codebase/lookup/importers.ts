import { basename } from 'pathe';
import { remember } from '../../base/memoize';
import type { IndexedFile } from '../index/indexedFile';
import { languageOf } from '../languages/table';
import type { Definition } from '../outline';
import { isImport, type FileLines } from '../passages/passage';
import { standingOf } from '../symbols';
import { MATCHES, paged, type ListedFile, type FileList, type LookupRequest, type MatchedBy } from './found';
import { cImports } from './imports/c';
import { goImports } from './imports/go';
import { javascriptImports } from './imports/javascript';
import { jvmImports } from './imports/jvm';
import { pythonImports } from './imports/python';
import { rustImports } from './imports/rust';
import { isBelow, stemOf, type Address, type Import, type ImportSystem } from './imports/system';
import { mayHoldOneOf, type IndexReader } from './indexReader';
import { linesMatching, topLevelOf, wordPattern } from './names';
import { firstTestLine, isNamedAfter, mayHoldTests } from './testCode';

/** By a language's family. */
const SYSTEMS: Record<string, ImportSystem | undefined> = {
  javascript: javascriptImports,
  python: pythonImports,
  go: goImports,
  rust: rustImports,
  java: jvmImports,
  c: cImports,
};
/** To find who imports a folder in these families, its files need not be parsed. */
const IMPORT_BY_PATH = ['javascript', 'python', 'rust'];
const FILES_A_PAGE = 80;
/** With more phrases than this, reading every file is quicker than asking the index about each. */
const MOST_PHRASES = 200;
const STRING = /"(?:[^"\\]|\\.)*"|\/\/.*/g;

/** A file that importers reach the subject through, with the subject's names as it offers them. */
interface Door {
  address: Address;
  names: string[];
  match: 'import' | 'reexport';
}

type Note = (page: FileLines, match: MatchedBy, line?: number) => void;

/** The files that import one of `targets`: a file, or those of a folder. */
export async function importersOf(
  reader: IndexReader,
  targets: string[],
  isFolder: boolean,
  { kind, range }: LookupRequest,
): Promise<FileList> {
  const onlyTests = kind === 'tests';
  const isTarget = new Set(targets);
  const found = new Map<IndexedFile, ListedFile>();
  const note: Note = (page, match, line) => {
    const { file } = page;
    if (onlyTests ? (line ?? 1) < firstTestLine(page) : isTarget.has(file.path)) return;
    const known = found.get(file);
    if (!known || MATCHES.indexOf(match) < MATCHES.indexOf(known.match))
      found.set(file, { path: file.path, match, at: line?.toString() });
  };

  const own = reader.files.filter(({ path, role }) => isTarget.has(path) && !(isFolder && role === 'test'));
  const familyOf = (path: string) => languageOf(path)?.family;
  for (const family of new Set(targets.map(familyOf))) {
    const paths = targets.filter((path) => familyOf(path) === family);
    const files = own.filter(({ path }) => familyOf(path) === family);
    const system = SYSTEMS[family ?? 'javascript'];
    if (!isFolder || !IMPORT_BY_PATH.includes(family ?? '')) await reader.parse(files);
    if (system) await followImports(reader, system, family ?? 'javascript', paths, note, isFolder);
    // What a C file defines is declared in a header, and nobody includes the file itself.
    const unreached = paths.filter((path) => !system || !family || (system === cImports && !/\.h\w*$/i.test(path)));
    if (unreached.length > 0 && (family || !isFolder)) await matchNames(reader, unreached, family, note);
  }

  if (onlyTests) {
    const isKin = ({ path, role }: IndexedFile) =>
      role === 'test' &&
      (isFolder
        ? isTarget.has(path)
        : targets.some((each) => isNamedAfter(path, each) && familyOf(each) === familyOf(path)));
    await reader.eachPage(reader.files.filter(mayHoldTests).filter(isKin), (page) => note(page, 'fileName'));
    await reader.eachPage(own.filter(mayHoldTests), (page) => {
      const line = firstTestLine(page);
      if (line > 1 && line < Infinity) note(page, 'import', line);
    });
  }

  const isNamesake = (path: string) => Number(onlyTests && !isFolder && isNamedAfter(path, targets[0] ?? ''));
  const placed = [...found].map(([{ path, role }, file]) => ({
    file,
    standing: standingOf(path, role) - isNamesake(path),
  }));
  placed.sort(
    (a, b) =>
      MATCHES.indexOf(a.file.match) - MATCHES.indexOf(b.file.match) ||
      a.standing - b.standing ||
      (a.file.path < b.file.path ? -1 : 1),
  );
  const { shown, ...paging } = paged(placed, () => 1 / FILES_A_PAGE, range);
  return { files: shown.map(({ file }) => file), ...paging };
}

/** What other files can use of those at `paths`, by path. A method counts only where its type is defined elsewhere. */
async function offeredBy(reader: IndexReader, paths: string[]): Promise<Map<string, Definition[]>> {
  const offered = new Map<string, Definition[]>();
  const wanted = new Set(paths);
  const parsed = reader.files.filter(({ path, outline }) => outline && wanted.has(path));
  await reader.eachPage(parsed, ({ file, lines }) => {
    const top = topLevelOf(file.outline?.definitions);
    const isOffered = ({ name, line, kind, container }: Definition) =>
      !/^(_|init|main)$/.test(name) &&
      !/^\s*(static|private|fileprivate|local)\b/.test(lines[line - 1] ?? '') &&
      !(kind === 'method' && top.some((other) => other.name === container));
    offered.set(file.path, top.filter(isOffered));
  });
  return offered;
}

/** Notes the importers of `paths`, and then those of each file that passes their names on. */
async function followImports(
  reader: IndexReader,
  systemFor: ImportSystem,
  family: string,
  paths: string[],
  note: Note,
  isFolder: boolean,
): Promise<void> {
  const system = systemFor(reader);
  const kin = reader.files.filter(({ language }) => language?.family === family);
  const offered = await offeredBy(reader, paths);
  const namesOf = (areMethods: boolean, of = paths) =>
    of
      .flatMap((path) => offered.get(path) ?? [])
      .flatMap(({ name, kind }) => ((kind === 'method') === areMethods ? name : []));
  const method = wordPattern(namesOf(true), String.raw`\.`);
  const imports = new Map<IndexedFile, Promise<Import[]>>();
  const passed = new Map<string, Set<string>>();

  let doors: Door[] = [];
  for (const path of paths) {
    const names = namesOf(false, [path]);
    doors.push({ address: await system.addressOf(path, names), names, match: 'import' });
  }
  while (doors.length > 0) {
    const behind = new Map<string, Door[]>();
    for (const door of doors)
      for (const key of [...door.address.own, ...(door.address.packages ?? [])])
        remember(behind, key, () => []).push(door);
    const next = new Map<string, string[]>();

    await reader.eachPage(mayImport(kin, doors), async (page) => {
      const { path } = page.file;
      for (const each of await remember(imports, page.file, () => system.importsIn(page))) {
        for (const { address, names, match } of behind.get(each.to) ?? []) {
          const isPackage = !address.own.includes(each.to);
          const isDirect = match === 'import' && !isPackage;
          const taken = each.names?.filter(([name]) => isDirect || names.includes(name)).map(([, called]) => called);
          if (each.passesOn && !isFolder) {
            const known = remember(passed, path, () => new Set());
            const added = (taken ?? names).filter((name) => known.size < known.add(name).size);
            if (added.length > 0) remember(next, path, () => []).push(...added);
          }
          const line =
            isDirect || taken?.length ? each.line : !taken && firstUse(page, wordPattern(names, each.before));
          // Only Go says at each use which package is meant.
          const isCertain = !isPackage || (family === 'go' && each.line > 0);
          if (line) note(page, each.isGuess ? 'name' : isCertain ? match : 'package', line);
          const call = !line && isPackage && firstUse(page, method);
          if (call) note(page, 'name', call);
        }
      }
    });

    doors = [];
    for (const [path, names] of next)
      doors.push({ address: await system.addressOf(path, names), names, match: 'reexport' });
  }
}

function mayImport(files: IndexedFile[], doors: Door[]): IndexedFile[] {
  const phrases = doors.flatMap(({ address }) => address.phrases);
  if (phrases.length > MOST_PHRASES) return files;
  const folders = [...new Set(doors.flatMap(({ address }) => address.near ?? []))];
  const mayHold = mayHoldOneOf(phrases);
  return files.filter((file) => folders.some((folder) => isBelow(folder, file.path)) || mayHold(file));
}

function firstUse(page: FileLines, word: RegExp): number | undefined {
  return linesMatching(page, (line) => word.test(line) && word.test(line.replace(STRING, '')))[0];
}

/** Where no imports are resolved: the file's name, its stem in an import, or a name that it defines. */
async function matchNames(reader: IndexReader, paths: string[], family: string | undefined, note: Note): Promise<void> {
  const definitions = [...(await offeredBy(reader, paths)).values()].flat();
  // Every file of a library may open the same namespace.
  const members = definitions.filter(({ kind }) => kind !== 'module');
  const telling = family === 'elixir' ? definitions.filter(({ kind }) => kind === 'module') : members;
  const names = (telling.length > 0 ? telling : definitions.slice(-1))
    .map(({ name }) => name)
    .filter((name) => /\p{Lu}|._./u.test(name));
  const stems = family && family !== 'c' ? paths.map(stemOf) : [];
  const fileNames = paths.map((path) => basename(path));
  const [name, stem, fileName] = [wordPattern(names), wordPattern(stems), wordPattern(fileNames)];
  const phrases = [...names, ...stems, ...fileNames];
  const kin = reader.files.filter(({ language, role }) => (family ? language?.family === family : role !== 'docs'));
  await reader.eachPage(phrases.length > MOST_PHRASES ? kin : kin.filter(mayHoldOneOf(phrases)), (page) => {
    const imports = (line: string) =>
      fileName.test(line) || (stem.test(line) && (isImport(line) || /\brequire/.test(line)));
    const line = linesMatching(page, imports)[0] ?? firstUse(page, name);
    if (line) note(page, 'name', line);
  });
}
