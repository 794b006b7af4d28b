import type { RuleFormat } from '../assistants/assistant';
import { OTHER_TOOLS } from '../assistants/profiles/others';
import { ALWAYS, type Scope } from '../assistants/scopes';
import { ASSISTANTS } from '../assistants/table';
import type { Header } from './header';

export const FORMAT_OWNERS = [...ASSISTANTS, OTHER_TOOLS];

const KINDS = [undefined, 'command', 'skill'];

/** Rules, then commands, then skills, each in loading order: a later one wins over an earlier one. */
export const OWNED_FORMATS = FORMAT_OWNERS.flatMap((owner) =>
  Object.entries(owner.formats ?? {}).flatMap(([rank, formats]) =>
    formats.map((format) => ({ owner, format, rank: Number(rank) })),
  ),
).sort((a, b) => KINDS.indexOf(a.format.kind) - KINDS.indexOf(b.format.kind) || a.rank - b.rank);

export const RULE_FORMATS = OWNED_FORMATS.map(({ format }) => format);

/** These two count at the project root only. */
export const SOUL: RuleFormat = { path: 'SOUL.md' };
export const THEORY: RuleFormat = { path: 'THEORY.MD' };

// Longest first, so that `.claude/CLAUDE.md` is not taken for a `CLAUDE.md` in `.claude`.
const PATTERNS = [...RULE_FORMATS, SOUL, THEORY]
  .sort((a, b) => b.path.length - a.path.length || Number(!a.files) - Number(!b.files))
  .map((format) => {
    const name = format.path.replaceAll('.', '\\.').replace('*', '[^/]+');
    return { format, pattern: new RegExp(`^(.*)/${name}${format.files ? '/(.+)' : ''}$`, 'i') };
  });

/** The format that a path's name gives it, and the directory that it governs. */
export function formatOf(file: string): { format: RuleFormat; directory: string } | undefined {
  for (const { format, pattern } of PATTERNS) {
    const [, directory, inFolder] = pattern.exec(file) ?? [];
    if (directory !== undefined && (!format.files || format.files.test(inFolder ?? '')))
      return { format, directory: directory || '/' };
  }
  return undefined;
}

export function scopeOf(format: RuleFormat, header: Header): Scope {
  const scope = format.scope?.(header) ?? ALWAYS;
  // A slip in the header must not silence the rule.
  return scope.applies === 'onRequest' && header.faults.length > 0 ? ALWAYS : scope;
}

/** Below the root, `docs/agents.md` in small letters is far more often a page about agents than a rule. */
export function isLikelyPage(root: string, file: string): boolean {
  const { format, directory } = formatOf(file) ?? {};
  return !!format && directory !== root && /^[A-Z]/.test(format.path) && !file.endsWith(format.path);
}
