import { UNPARSED, type SymbolLocation } from './codebase';
import type { FileIndex } from './index/fileIndex';
import type { IndexedFile } from './index/indexedFile';
import { countTerms, holds, termsIn } from './index/postings';
import { roleByPath, type Role } from './index/roles';
import type { Job } from './job';
import { fullName, isSecondary, type Definition } from './outline';
import { roleFactor } from './ranking/weights';
import type { SourceTree } from './source';

export const dotted = (name: string): string => name.trim().replace(/::?|->|(?<=\w)#/g, '.');
/** A sentence's punctuation is not told from the end of `valid?` or `save!`. */
const withoutMark = (name: string) => name.replace(/[?!]$/, '');
const isOffered = (definition: Definition) => definition.name !== '' && !isSecondary(definition);

const ROLES: Role[] = ['source', 'data', 'docs', 'test', 'foreign'];
const BENCHMARK = /(^|[/._-])(bench(es|marks?|marking)?|perf|jmh)[/._-]|[a-z]Bench(marks?)?[./]/;
const NOT_CODE = /\.(txt|json[cl5]?|ya?ml|toml|ini|cfg|properties|xml|html?|svg|csv|tsv|pot?|log|mdx?|rst)$/i;
const MAX_UNPARSED = 3;

/** Lower for the project's own source than for examples, tests and benchmarks, and highest for vendored code. */
export function standingOf(path: string, role = roleByPath(path)): number {
  return ROLES.indexOf(role !== 'foreign' && BENCHMARK.test(path) ? 'test' : role);
}

function locate({ path }: IndexedFile, definition: Definition): SymbolLocation {
  const { kind, start, end } = definition;
  return { name: fullName(definition), kind, path, startLine: start, endLine: end };
}

function sourceFirst(files: IndexedFile[]): IndexedFile[] {
  const placed = files.map((file) => ({ file, standing: standingOf(file.path, file.role) }));
  return placed.sort((a, b) => a.standing - b.standing).map(({ file }) => file);
}

/** Parses only the files that hold every word of the name. The project's own source comes first. */
export async function findSymbol(
  index: FileIndex,
  name: string,
  source: SourceTree,
  job: Job,
): Promise<SymbolLocation[]> {
  const wanted = withoutMark(dotted(name));
  const terms = termsIn(countTerms(wanted));
  const holdsAll = ({ words }: IndexedFile) => terms.every((term) => holds(words, term));
  const files = wanted ? sourceFirst(index.files.filter(holdsAll)) : [];
  await index.parse(files, source, job);
  const found: { file: IndexedFile; definition: Definition }[] = [];
  for (const file of files)
    for (const definition of file.outline?.definitions ?? [])
      if (await isCalled(wanted, file, definition, source)) found.push({ file, definition });
  if (found.length === 0) return unparsedMentions(files, wanted, source);
  const primary = found.filter(({ definition }) => !isSecondary(definition));
  return (primary.length > 0 ? primary : found).map(({ file, definition }) => locate(file, definition));
}

async function isCalled(name: string, file: IndexedFile, definition: Definition, source: SourceTree): Promise<boolean> {
  const own = withoutMark(fullName(definition));
  if (`.${own}`.endsWith(`.${name}`)) return true;
  if (!name.endsWith(`.${own}`)) return false;
  // An outline keeps only the last name of `class Cards::Image`.
  const line = (await source.readRedacted(file.path))?.text.split('\n')[definition.line - 1] ?? '';
  return dotted(line)
    .split(/[^\p{L}\p{N}_$.]+/u)
    .includes(name);
}

/** Where code that no grammar has read holds the name, which may then be declared there. */
async function unparsedMentions(files: IndexedFile[], name: string, source: SourceTree): Promise<SymbolLocation[]> {
  const mayBeCode = ({ path, role, language }: IndexedFile) =>
    language ? !language.grammar : role !== 'docs' && role !== 'foreign' && !NOT_CODE.test(path);
  const found: SymbolLocation[] = [];
  for (const { path } of files.filter(mayBeCode).slice(0, MAX_UNPARSED)) {
    const text = (await source.readRedacted(path))?.text ?? '';
    const line = text.split('\n').findIndex((each) => each.includes(name.slice(name.lastIndexOf('.') + 1))) + 1;
    if (line > 0) found.push({ name, kind: UNPARSED, path, startLine: line, endLine: line });
  }
  return found;
}

/**
 * Fuzzy search over the definitions outside vendored and generated code. Someone is typing, so it waits for tests and
 * examples to be parsed only when nothing else matches.
 */
export async function searchSymbols(index: FileIndex, typed: string, limit: number, source: SourceTree, job: Job) {
  const files = sourceFirst(index.files.filter((file) => file.role !== 'foreign'));
  const quick = files.filter((file) => file.role === 'source' || index.isParsed(file.path));
  await index.parse(quick, source, job);
  const found = await resembling(files, typed, limit);
  if (found.length > 0) return found;
  await index.parse(files, source, job);
  return resembling(files, typed, limit);
}

async function resembling(files: IndexedFile[], typed: string, limit: number): Promise<SymbolLocation[]> {
  const { default: fuzzysort } = await import('fuzzysort');
  const wanted = dotted(typed);
  const letters = wanted.toLowerCase().match(/[a-z\d]/g) ?? [];
  const holdsLetters = (name: string) => {
    const lower = name.toLowerCase();
    return letters.every((letter) => lower.includes(letter)) || /[^ -~]/.test(name);
  };
  const found: { file: IndexedFile; definition: Definition; score: number }[] = [];
  for (const file of files) {
    const standing = standingOf(file.path, file.role);
    for (const definition of file.outline?.definitions ?? []) {
      if (!isOffered(definition)) continue;
      const name = wanted.includes('.') ? fullName(definition) : definition.name;
      // Preparing a name for a fuzzy match is slow, and the library keeps each one.
      if (!holdsLetters(name)) continue;
      const score = wanted ? fuzzysort.single(wanted, name)?.score : 1 / (1 + definition.depth);
      if (score !== undefined) found.push({ file, definition, score: score * Math.sqrt(roleFactor(ROLES[standing])) });
    }
  }
  found.sort((a, b) => b.score - a.score);
  return found.slice(0, Math.max(0, limit)).map(({ file, definition }) => locate(file, definition));
}
