import { LRUCache } from 'lru-cache';
import picomatch from 'picomatch';
import { remember } from '../base/memoize';
import { withSlashes } from './writtenPath';

type Matcher = (path: string) => boolean;

// Each wildcard multiplies a failing match's time, and a repository chooses the glob.
const TOO_MANY_WILDCARDS = /(?:\*+[^*/,]+){5}\*|(?:\*\*\/.*?){6}/;
const MAX_LENGTH = 1000;

export const isSafeGlob = (glob: string): boolean => glob.length <= MAX_LENGTH && !TOO_MANY_WILDCARDS.test(glob);

export const isGlob = (path: string): boolean => /[*?]|\{.*,.*\}|\[.+\]/.test(path.slice(0, MAX_LENGTH));

const BRACKET = /(?<!\\)[[\]]/g;
const BRACKETED_NAME = /(?<=^|[/{,!])\[[^/*,]{1,255}\]/g;

/**
 * Brackets make a class of characters in `*.[ch]`, and a name in `app/[...slug]`. So a pattern is read as it is, with
 * the brackets that start a name taken literally, and with all of them taken so.
 */
export function bracketReadings(pattern: string): string[] {
  const literal = (text: string) => text.replace(BRACKET, '\\$&');
  return [...new Set([pattern, pattern.replace(BRACKETED_NAME, literal), literal(pattern)])];
}

const matchers = new LRUCache<string, Matcher>({ max: 5000 });

export function globMatcher(glob: string, ignoresCase: boolean): Matcher {
  return remember<string, Matcher>(matchers, `${ignoresCase}${glob}`, () =>
    compile(glob.normalize('NFC'), ignoresCase),
  );
}

function compile(glob: string, nocase: boolean): Matcher {
  if (!glob || !isSafeGlob(glob)) return () => false;
  const tidy = glob
    // `app/(auth)/` is a folder's name, and `{ts, tsx}` has no space in it.
    .replace(/(?<![@!+*?\\])\(([^()|]*)\)/g, '\\($1\\)')
    .replace(/,\s+/g, ',')
    // Whoever writes `*.{ts}` or `src/**.ts` means no literal brace, and any depth.
    .replace(/\.\{(\w+)\}/g, '.$1')
    .replace(/(^|\/)\*\*(?=\.)/g, '$1**/*');
  const matches = picomatch(bracketReadings(tidy), { dot: true, nocase, windows: false });
  return (path) => matches(path.normalize('NFC'));
}

/** Tells whether a rule's globs cover a path, which is relative to the rule's directory. `!glob` excludes. */
export function scopeMatcher(items: string[], options: { anchored?: boolean; ignoresCase: boolean }): Matcher {
  const matchersOf = (written: string) => {
    const glob = withSlashes(written).replace(/\/$/, '/**');
    const placed = glob.includes('/') || options.anchored ? glob.replace(/^\.?\//, '') : `**/${glob}`;
    // A plain name may be a folder's.
    return [placed, ...(/[*?]/.test(glob) ? [] : [`${placed}/**`])].map((one) => globMatcher(one, options.ignoresCase));
  };
  const isExclusion = (glob: string) => /^!(?!\()/.test(glob);
  // `*.ts *.tsx` and `*.ts;*.tsx` are two globs.
  const globs = items.flatMap((item) => item.split(/(?<=\*\.\w{1,20})[ ;]{1,9}(?=\S{0,200}\*)/));
  const wanted = globs.filter((glob) => !isExclusion(glob)).flatMap(matchersOf);
  const excluded = globs.filter(isExclusion).flatMap((glob) => matchersOf(glob.slice(1)));
  return (path) =>
    (wanted.length === 0 || wanted.some((matches) => matches(path))) && !excluded.some((matches) => matches(path));
}
