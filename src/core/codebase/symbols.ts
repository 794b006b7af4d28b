import type { SymbolLocation } from './codebase';
import type { FileIndex } from './index/fileIndex';
import type { IndexedFile } from './index/indexedFile';
import { countTerms, holds, termsIn } from './index/postings';
import type { Job } from './job';
import { fullName, isSecondary, type Definition } from './outline';
import { roleFactor } from './ranking/weights';
import type { Source } from './source';

const dotted = (name: string) => name.trim().replace(/::|->|(?<=\w)#/g, '.');
const byRole = (a: IndexedFile, b: IndexedFile) => roleFactor(b.role) - roleFactor(a.role);

function locate({ path }: IndexedFile, definition: Definition): SymbolLocation {
  const { kind, start, end } = definition;
  return { name: fullName(definition), kind, path, startLine: start, endLine: end };
}

/** Parses only the files that hold every word of the name. The project's own source comes first. */
export async function findSymbol(index: FileIndex, name: string, source: Source, job: Job): Promise<SymbolLocation[]> {
  const wanted = dotted(name);
  const terms = termsIn(countTerms(wanted));
  const holdsAll = ({ words }: IndexedFile) => terms.every((term) => holds(words, term));
  const files = wanted ? index.files.filter((file) => file.language && holdsAll(file)).sort(byRole) : [];
  await index.parse(files, source, job);
  const found = files.flatMap((file) =>
    (file.outline?.definitions ?? [])
      .filter((definition) => `.${fullName(definition)}`.endsWith(`.${wanted}`))
      .map((definition) => ({ file, definition })),
  );
  const primary = found.filter(({ definition }) => !isSecondary(definition));
  return (primary.length > 0 ? primary : found).map(({ file, definition }) => locate(file, definition));
}

/**
 * Fuzzy search over the definitions outside vendored and generated code. Someone is typing, so it waits for tests and
 * examples to be parsed only when nothing else matches.
 */
export async function searchSymbols(index: FileIndex, typed: string, limit: number, source: Source, job: Job) {
  const files = index.files.filter((file) => file.role !== 'foreign').sort(byRole);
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
    for (const definition of file.outline?.definitions ?? []) {
      if (isSecondary(definition)) continue;
      const name = wanted.includes('.') ? fullName(definition) : definition.name;
      // Preparing a name for a fuzzy match is slow, and the library keeps each one.
      if (!holdsLetters(name)) continue;
      const score = wanted ? fuzzysort.single(wanted, name)?.score : 1 / (1 + definition.depth);
      if (score !== undefined) found.push({ file, definition, score: score * Math.sqrt(roleFactor(file.role)) });
    }
  }
  found.sort((a, b) => b.score - a.score);
  return found.slice(0, Math.max(0, limit)).map(({ file, definition }) => locate(file, definition));
}
