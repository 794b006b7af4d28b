import type { IndexedFile } from '../index/indexedFile';
import type { Definition } from '../outline';
import type { Ranking } from '../ranking/ranking';
import { plausible } from './packing';

/** A definition that matches and has no excerpt. Its name and lines tell the reader what to read next. */
export interface Lead {
  file: IndexedFile;
  definition: Definition;
}

/** Only in so many files is a name alone reason enough. */
const FILES_BY_NAME = 3;
/** The parts of the leads that one file, and names alone, may take. */
const FILE_SHARE = 1 / 3;
const BY_NAME_SHARE = 1 / 3;
/** Of a definition with more lines, the part that matches is named. */
const LONGEST_WHOLE = 150;

/** The `most` best leads, by file. Names count too, since a definition of a line or two is seldom ranked as a passage. */
export function leadsIn(
  ranking: Ranking,
  most: number,
  isShown: (lead: Lead) => boolean,
): Map<IndexedFile, Definition[]> {
  const byFile = new Map<IndexedFile, Definition[]>();
  let taken = 0;
  const take = (leads: Lead[], upTo: number) => {
    for (const { file, definition } of leads) {
      if (taken >= upTo) return;
      const own = byFile.get(file) ?? [];
      if (
        own.length >= most * FILE_SHARE ||
        own.some(({ start }) => start === definition.start) ||
        isShown({ file, definition })
      )
        continue;
      byFile.set(file, [...own, definition]);
      taken++;
    }
  };
  const named = ranking.files
    .slice(0, FILES_BY_NAME)
    .flatMap(({ file, score }) =>
      (file.outline?.definitions ?? []).map((definition) => ({
        file,
        definition,
        worth: score * ranking.relevance(definition),
      })),
    )
    .sort((a, b) => b.worth - a.worth);
  const best = named[0]?.worth ?? 0;
  take(
    named.filter(({ worth }) => worth > best / 2),
    most * BY_NAME_SHARE,
  );
  take(
    plausible(ranking.passages).flatMap(({ passage: { page, definition, start, end } }) => {
      if (!definition) return [];
      const isLong = definition.end - definition.start > LONGEST_WHOLE;
      return { file: page.file, definition: isLong ? { ...definition, start, end } : definition };
    }),
    most,
  );
  return byFile;
}
