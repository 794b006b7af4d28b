import ignore from 'ignore';
import picomatch from 'picomatch';
import { scopeMatcher, globMatcher } from '../../workspace/globs';
import { isEverything } from '../formats/formats';
import type { Header } from '../formats/header';
import type { Scope } from './assistant';

const ALWAYS: Scope = { applies: 'always' };
const MAX_PATTERNS = 1000;

/** Claude Code reads `paths` as the lines of a `.gitignore`, once braces are multiplied out. */
export function claudeScope(header: Header): Scope {
  const globs = header.list('paths') ?? [];
  const lines = globs.flatMap(withoutBraces).map((glob) => glob.replace(/\/\*\*$/, ''));
  if (lines.every((line) => line === '**')) return ALWAYS;
  return {
    applies: 'matching',
    globs,
    covers: (path) => ignore({ allowRelativePaths: true }).add(lines).ignores(path),
  };
}

function withoutBraces(glob: string): string[] {
  const done: string[] = [];
  for (const pending = [glob]; pending.length > 0 && done.length + pending.length <= MAX_PATTERNS;) {
    const next = pending.pop() ?? '';
    const [group, options = ''] = /\{([^{}]+)\}/.exec(next) ?? [];
    if (group) pending.push(...options.split(',').map((option) => next.replace(group, () => option.trim())));
    else done.push(next);
  }
  return done;
}

/** In Copilot CLI one matching glob is enough, so `!glob` takes nothing away. */
export function copilotScope(header: Header): Scope {
  if (header.list('excludeAgent')?.includes('coding-agent'))
    return { applies: 'never', reason: 'Its header says "excludeAgent: coding-agent"' };
  const globs = header.list('applyTo') ?? header.list('paths') ?? [];
  if (globs.length === 0 || isEverything(globs.join())) return ALWAYS;
  const matches = (written: string, path: string) => {
    const { negated } = picomatch.scan(written);
    const glob = written.slice(negated ? 1 : 0);
    return negated !== globMatcher(glob.includes('/') ? glob : `**/${glob}`, false)(path);
  };
  return { applies: 'matching', globs, covers: (path) => globs.some((glob) => matches(glob, path)), isListed: true };
}

function matching(globs: string[], anchored = false): Scope {
  return { applies: 'matching', globs, covers: (path) => scopeMatcher(globs, { anchored, ignoresCase: false })(path) };
}

export function cursorScope(header: Header): Scope {
  if (header.flag('alwaysApply')) return ALWAYS;
  const globs = header.list('globs') ?? [];
  return globs.length > 0 ? matching(globs) : { applies: 'onRequest', isListed: !!header.text('description') };
}

export function clineScope(header: Header): Scope {
  const globs = header.faults.length > 0 ? undefined : header.list('paths');
  if (globs?.length) return matching(globs, true);
  return header.entry('paths')?.items?.length === 0
    ? { applies: 'never', reason: 'Its "paths" list is empty' }
    : ALWAYS;
}

/** VS Code lets a pattern match at any depth. */
export function applyToScope(header: Header): Scope {
  const globs = header.list('applyTo') ?? [];
  if (globs.length === 0) return { applies: 'onRequest', isListed: true };
  if (globs.some(isEverything)) return ALWAYS;
  const covers = (path: string) => globs.some((glob) => globMatcher(`**/${glob.replace(/^\//, '')}`, false)(path));
  return { applies: 'matching', globs, covers, isListed: true };
}

export function pathsScope(header: Header): Scope {
  const globs = header.list('paths') ?? [];
  return globs.length === 0 || globs.some(isEverything) ? ALWAYS : matching(globs);
}
