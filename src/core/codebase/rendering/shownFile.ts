import type { Problem } from '../../base/problems';
import type { IndexedFile } from '../index/indexedFile';
import type { Definition } from '../outline';
import type { SourceTree } from '../source';

/** A ranked file with its redacted text. It notes which lines were shown, so that only their problems are reported. */
export interface ShownFile {
  path: string;
  definitions: Definition[];
  lines: string[];
  problems: Problem[];
  shown: Set<number>;
}

export async function openToShow({ path, outline }: IndexedFile, source: SourceTree): Promise<ShownFile | undefined> {
  const file = await source.readRedacted(path);
  if (!file) return undefined;
  const lines = file.text.replace(/\n$/, '').split('\n');
  return { path, definitions: outline?.definitions ?? [], lines, problems: file.problems, shown: new Set() };
}

export const clipped = (line: string, length: number): string =>
  line.length > length ? `${line.slice(0, length).replace(/\p{Cs}$/u, '')}…` : line;

export const range = (first: number, last: number): number[] =>
  Array.from({ length: Math.max(0, last - first + 1) }, (_, at) => first + at);
