import type { Chip } from '../../src/protocol';

export const isPathChip = ({ kind }: Chip): boolean => ['file', 'path', 'folder', 'pasted'].includes(kind);

/** A quoted value with its range, or a plain one. A bare name's label goes on with the path where it was found. */
const WRITTEN =
  /^@(?:(?:file|folder|pasted|url|docs|web|outline|uses|tests):)?(?:\$?(["'`])(.*?)\1([:#]\S*)?|(.*?))(?:(?<!\\) \(.*\))?$/s;

/** A path shows its last name and its range, since the end of a long one would be cut off. */
export function shortLabel(chip: Chip): string {
  const { kind, label } = chip;
  const [, , quoted, range = '', plain] = WRITTEN.exec(label) ?? [];
  const value = quoted ?? plain;
  if (!value) return label;
  if (kind === 'url') return value.replace(/^https?:\/\//, '');
  if (kind === 'docs' || kind === 'web') return label.includes(':') ? value : label;
  const name = (/[^/\\]+[/\\]?$/.exec(value.replaceAll('\\ ', ' '))?.[0] ?? value) + range;
  if (['outline', 'uses', 'tests'].includes(kind)) return `@${kind}:${name}`;
  return isPathChip(chip) ? name : label;
}
