import { KnownSecrets } from '../../workspace/knownSecrets';
import { foldFor } from '../../workspace/paths';
import type { FileIndex } from '../index/fileIndex';
import type { Job } from '../job';
import { languageOf } from '../languages/table';
import type { SourceTree } from '../source';
import type { FileList, LookupResult, LookupRequest } from './found';
import { importersOf } from './importers';
import { IndexReader } from './indexReader';
import { usesOfName } from './nameUses';
import { outlineFile, outlineFolder } from './outlines';

/** Answers an exact question about a path or a name, where a map guesses at what a question needs. */
export async function lookUp(
  index: FileIndex,
  request: LookupRequest,
  source: SourceTree,
  job: Job,
): Promise<LookupResult> {
  const { kind, subject, range } = request;
  const reader = new IndexReader(index, source, job, new KnownSecrets(request.knownSecrets));
  const fold = foldFor(source.ignoresCase ?? false);
  const place = 'path' in subject ? source.relative(subject.path) : undefined;
  const wanted = place === undefined ? undefined : fold(place && `${place}/`);
  const isInside = (path: string) => wanted !== undefined && fold(`${path}/`).startsWith(wanted);

  async function list(): Promise<FileList> {
    if ('name' in subject) return usesOfName(reader, subject.name, request);
    const paths = reader.paths.filter(isInside);
    const isFolder = fold(`${paths[0]}/`) !== wanted;
    if (kind !== 'outline' && paths.length > 0) return importersOf(reader, paths, isFolder, request);
    const files = reader.files.filter(({ path }) => isInside(path));
    if (!files[0]) return { files: [], later: 0, isUnknown: true };
    return isFolder ? outlineFolder(reader, files, range) : outlineFile(reader, files[0], range);
  }

  const listing = await list();
  // Code that the index skipped may hold what was asked for.
  const gaps = index.problems.filter(({ path }) => !path || isInside(path) || (kind !== 'outline' && languageOf(path)));
  return { ...listing, problems: [...gaps, ...reader.problems] };
}
