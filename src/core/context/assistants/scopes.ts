import { scopeMatcher } from '../../workspace/globs';

/** Builds the test of whether a rule's globs cover a path, which is relative to the rule's directory. */
export type GlobSyntax = (globs: string[], options: GlobOptions) => (path: string) => boolean;

interface GlobOptions {
  ignoresCase: boolean;
  /** `app/[...slug]/**` covers the folder of that name, even if its tool takes all brackets for a class. */
  forgivesBrackets?: boolean;
}

/** When a rule applies. `isListed`: until it does, its tool tells the model the rule's path and description. */
export type Scope =
  | { applies: 'always' }
  | { applies: 'never'; reason: string }
  | { applies: 'onRequest'; isListed?: boolean }
  | { applies: 'matching'; globs: string[]; syntax: GlobSyntax; isListed?: boolean };

export const ALWAYS: Scope = { applies: 'always' };
export const ON_REQUEST: Scope = { applies: 'onRequest' };
export const never = (reason: string): Scope => ({ applies: 'never', reason });

export const matching = (globs: string[] | undefined, otherwise: Scope, syntax: GlobSyntax = scopeMatcher): Scope =>
  globs?.length ? { applies: 'matching', globs, syntax } : otherwise;

/** A glob without a slash matches in the rule's directory only. */
export const anchoredGlobs: GlobSyntax = (globs, options) => scopeMatcher(globs, { ...options, anchored: true });

export const isEverything = (glob: string): boolean => ['**', '**/*', '*'].includes(glob);

const MAX_PATTERNS = 1000;

export function withoutBraces(glob: string): string[] {
  const done: string[] = [];
  for (const pending = [glob]; pending.length > 0 && done.length + pending.length <= MAX_PATTERNS;) {
    const next = pending.pop() ?? '';
    const [group, options = ''] = /\{([^{}]+)\}/.exec(next) ?? [];
    if (group) pending.push(...options.split(',').map((option) => next.replace(group, () => option.trim())));
    else done.push(next);
  }
  return done;
}
