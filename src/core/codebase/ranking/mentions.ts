import { remember } from '../../base/memoize';

const FOLDER_MODULES = ['__init__', 'index', 'mod'];

/** The path as an import names it: without its extension, and for a folder's own file the folder. */
export const moduleOf = (path: string): string => path.replace(/(\/(__init__|index|mod))?\.\w+$/, '');

/**
 * How clearly the question points at each path, from 0 to 1: by the path or its end, as in a traceback,
 * or by a dotted module. A name that several files share is divided among them.
 */
export function mentionedPaths(question: string, paths: string[]): Map<string, number> {
  const written = new Set(question.replaceAll('\\', '/').match(/[\p{L}\p{N}_./@+-]+/gu));
  const mentions = [...written].map((name) => name.replace(/[./]+$/, '')).filter((name) => /[./]/.test(name));
  const strengths = new Map<string, number>();
  if (mentions.length === 0) return strengths;

  const byName = new Map<string, string[][]>();
  const pathOf = new Map<string[], string>();
  const register = (segments: string[], path: string) => {
    remember(byName, segments.at(-1) ?? '', () => []).push(segments);
    pathOf.set(segments, path);
  };
  const writtenNames = new Set(mentions.flatMap((mention) => mention.split(/[./]/)));
  for (const path of paths) {
    const start = path.lastIndexOf('/') + 1;
    const dot = path.indexOf('.', start);
    const name = path.slice(start, dot < 0 ? undefined : dot);
    if (!writtenNames.has(name) && !FOLDER_MODULES.includes(name)) continue;
    register(path.split('/'), path);
    const module = moduleOf(path);
    if (module !== path) register(module.split('/'), path);
  }
  const credit = (segments: string[], least: number, strength: number): boolean => {
    const files = byName.get(segments.at(-1) ?? '') ?? [];
    const overlaps = files.map((file) => sharedEnd(file, segments));
    const longest = overlaps.reduce((most, overlap) => Math.max(most, overlap), least);
    const best = files.filter((_, at) => overlaps[at] === longest).map((file) => pathOf.get(file) ?? '');
    for (const path of best) strengths.set(path, Math.max(strengths.get(path) ?? 0, strength / best.length));
    return best.length > 0;
  };
  for (const mention of mentions) {
    if (credit(mention.split('/'), /\.\w+$/.test(mention) ? 1 : 2, 1) || mention.includes('/')) continue;
    // The last names of `a.b.Class.method` lie inside the module.
    const names = mention.split('.').slice(0, 12);
    while (names.length > 1 && !credit(names, 2, 0.7)) names.pop();
  }
  return strengths;
}

function sharedEnd(a: string[], b: string[]): number {
  let count = 0;
  while (count < a.length && a.at(-1 - count) === b.at(-1 - count)) count++;
  return count;
}

const FRAME = /File ".*", line \d|^\S+\.\w+ in \S+|^\s*at .*:\d+|^\S+\.\w+:\d+:|^File \S+:\d+/;
const IMPORT = /^\W*(from \S+ )?import |require\(|^\s*use /;
const MAX_FRAMES = 40;

/** The lines of a traceback, innermost first. Python prints that one last, and most other languages print it first. */
export function framesIn(question: string): string[] {
  const frames = question
    .split('\n')
    .filter((line) => FRAME.test(line))
    .slice(-MAX_FRAMES);
  return frames.every((line) => /^\s*at /.test(line)) ? frames : frames.toReversed();
}

/** A pasted traceback or import names many files that are not at fault, so its paths do not count as mentions. */
export function withoutFramesAndImports(question: string): string {
  const lines = question.split('\n');
  return lines.filter((line) => !FRAME.test(line) && !IMPORT.test(line)).join('\n');
}
