import type { Problem } from '../../base/problems';
import type { FileIndex } from '../index/fileIndex';
import type { Job } from '../job';
import type { SourceTree } from '../source';

export interface LookupRequest {
  kind: 'outline';
  /** Absolute. */
  path: string;
}

export interface Lookup {
  /** Relative to the root. */
  files: { path: string; lines: number[] }[];
  problems: Problem[];
}

/** Answers an exact question about a path or a name, where a map guesses at what a question needs. */
export async function lookUp(index: FileIndex, request: LookupRequest, source: SourceTree, job: Job): Promise<Lookup> {
  const wanted = source.relative(request.path);
  const files = index.files.filter(({ path }) => path === wanted);
  await index.parse(files, source, job);
  return {
    files: files.map(({ path, outline }) => ({ path, lines: outline?.definitions.map(({ line }) => line) ?? [] })),
    problems: index.problems,
  };
}
