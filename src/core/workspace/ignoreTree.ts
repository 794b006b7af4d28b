import ignore, { type Ignore } from 'ignore';
import { remember } from '../base/memoize';
import { decodeText } from './decode';
import { bracketReadings } from './globs';
import { childOf } from './paths';
import type { Workspace } from './workspace';
import { withSlashes } from './writtenPath';

interface Level {
  /** The directory, relative to the root, with a final slash unless it is the root. */
  prefix: string;
  rules: Ignore;
}

/** The ignore files of one name throughout a project, read as git reads nested `.gitignore` files. */
export class IgnoreTree {
  private readonly directories = new Map<string, Promise<Level[] | 'ignored'>>();

  constructor(
    private readonly workspace: Workspace,
    private readonly root: string,
    readonly fileName: string,
    /** A strict tree ignores letter case, and matches everything below an ignore file that cannot be read. */
    private readonly strict: boolean,
    /** The directories, as prefixes, that are known to hold no ignore file. */
    private readonly plain: ReadonlySet<string>,
  ) {}

  /** `path` is relative to the root. */
  async matches(path: string, isDirectory: boolean): Promise<boolean> {
    if (path === '') return false;
    return (await this.testFor(folderPrefixOf(path)))(isDirectory ? `${path}/` : path);
  }

  /** A test for the entries of the directory `prefix`. A directory's path ends with a slash. */
  async testFor(prefix: string): Promise<(path: string) => boolean> {
    const levels = await this.levelsIn(prefix);
    return (path) => levels === 'ignored' || isIgnored(levels, path);
  }

  private levelsIn(prefix: string): Promise<Level[] | 'ignored'> {
    return remember(this.directories, prefix, async () => {
      const above = prefix ? await this.levelsIn(folderPrefixOf(prefix.slice(0, -1))) : [];
      if (above === 'ignored' || (prefix && isIgnored(above, prefix))) return 'ignored';
      const patterns = !this.plain.has(prefix) && (await this.read(childOf(this.root, prefix + this.fileName)));
      if (!patterns) return above;
      const rules = ignore({ ignorecase: this.strict || this.workspace.ignoresCase, allowRelativePaths: true });
      return [{ prefix, rules: rules.add(patterns) }, ...above];
    });
  }

  private async read(file: string): Promise<string | undefined> {
    if ((await this.workspace.stat(file))?.kind !== 'file') return undefined;
    const decoded = await this.workspace.readBytes(file).then(decodeText, () => undefined);
    if (!decoded) return this.strict ? '*' : undefined;
    const text = decoded.text.normalize('NFC');
    return this.strict ? withForgivenSlips(text) : text;
  }
}

/**
 * Git would not match an indented line, `./a`, `a\b` or `app/[id]`. Whoever wrote one meant that path. A byte that is
 * not UTF-8 may have been any letter.
 */
function withForgivenSlips(patterns: string): string {
  const forgiven = (line: string) =>
    withSlashes(line.trim())
      .replace(/^\.\//, '/')
      .replace(/\ufffd+/g, '*');
  const variants = (line: string) => (/^\s*[!#]/.test(line) ? [line] : [...new Set([line, forgiven(line)])]);
  return patterns.split('\n').flatMap(variants).flatMap(bracketReadings).join('\n');
}

export const folderPrefixOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);

function isIgnored(nearestFirst: Level[], path: string): boolean {
  for (const { prefix, rules } of nearestFirst) {
    const { ignored, unignored } = rules.test(path.slice(prefix.length).normalize('NFC'));
    if (ignored || unignored) return ignored;
  }
  return false;
}
