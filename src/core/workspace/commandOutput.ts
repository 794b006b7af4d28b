import { remember } from '../base/memoize';
import { decodeText } from './decode';
import { MAX_FILE_BYTES, type Gate } from './gate';
import { globMatcher, isGlob } from './globs';
import { cellsOf, isNotebook, outputLinesOf } from './notebook';
import { namesIn, ownersOf, type HunkLine } from './outputNames';
import { resolveFrom } from './paths';
import { withoutEscapes } from './plainText';
import { REDACTION_MARKER } from './secrets';

/** A command reads past the gate. What it prints of the files that it, or its output, names is judged afterwards. */

export interface ScreenedOutput {
  /** Its secrets are still to be redacted. */
  text: string;
  /** The names of the files of which lines were hidden. */
  hiddenFrom: string[];
  /** The real paths of the allowed files that are named. */
  drawnFrom: string[];
}

/** A forbidden file or a notebook. */
interface Guarded {
  shown: string;
  /** Absent for a forbidden file. Both texts are spelled as in JSON. */
  notebook?: { cells: string; outputs: string };
}

const MARKER = `${REDACTION_MARKER} line that you may not read]`;
const MOST_READ = 200;
/** What grep, diff, `cat -n` and a compiler's excerpt put before a file's line. */
const LOCATOR = /^\s*(?:(?:[^:\n]+:)?(?:>?\s*\d+\s*[-:|│\t ])+|[^:\n]+?-\d+-|[-+>|]|[^:\n]+:)/;
/** A shorter line, such as `else`, tells nothing and stands in every file. */
const LEAST_TELLING = 5;

export async function screenOutput(
  gate: Gate,
  output: string,
  command: string,
  folder: string,
): Promise<ScreenedOutput> {
  const written = output.split('\n');
  const owners = ownersOf(written);
  const { names, globs, folders } = namesIn(command, output, folder);
  const files = new NamedFiles(gate);
  // A diff gives paths from the root, and its file may be gone.
  for (const name of new Set(owners.flatMap((owner) => owner?.names ?? [])))
    for (const base of new Set([...folders, gate.rootOf(folder) ?? gate.root])) await files.add(name, base, true);
  for (const glob of globs)
    for (const base of folders) for (const name of await expanded(gate, glob, base)) await files.add(name, base, false);
  for (const name of names) for (const base of folders) await files.add(name, base, false);

  const hiddenFrom = new Set<string>();
  const lines = written.map((line, at) => {
    const hidden = files.judge(line, owners[at]);
    if (!hidden) return line;
    hiddenFrom.add(hidden.shown);
    return `${hidden.kept}${MARKER}`;
  });
  return { text: lines.join('\n'), hiddenFrom: [...hiddenFrom], drawnFrom: [...files.allowed] };
}

/** The names that a shell makes of `glob`. */
async function expanded(gate: Gate, glob: string, folder: string): Promise<string[]> {
  let names = [''];
  for (const [at, part] of glob.split('/').entries()) {
    const matches = globMatcher(part, gate.workspace.ignoresCase);
    const longer = names.map(async (name) => {
      const start = at === 0 ? '' : `${name}/`;
      if (!isGlob(part)) return start + part;
      const path = resolveFrom(folder, start || '.');
      const entries = gate.rootOf(path) ? await gate.workspace.readDirectory(path) : [];
      return entries.flatMap((entry) => (matches(entry.name) ? start + entry.name : []));
    });
    names = (await Promise.all(longer)).flat().slice(0, MOST_READ);
  }
  return names;
}

class NamedFiles {
  readonly allowed = new Set<string>();
  private readonly guardedByPath = new Map<string, Promise<Guarded>>();
  private readonly guardedByName = new Map<string, Guarded>();
  /** The name of each line's file. */
  private readonly unsendable = new Map<string, string>();

  constructor(private readonly gate: Gate) {}

  async add(name: string, folder: string, mayBeGone: boolean): Promise<void> {
    const { gate } = this;
    const path = resolveFrom(folder, name);
    // Nothing outside the project is looked at, so that output cannot be used to probe for files.
    if (!gate.rootOf(path)) return;
    const info = await gate.workspace.stat(path);
    if (info ? info.kind !== 'file' : !mayBeGone) return;
    const { state } = await gate.judge(path);
    if (info && state === 'allowed') this.allowed.add(info.realPath);
    const isForbidden = state === 'forbidden';
    if (!isForbidden && (!isNotebook(path) || state === 'untrusted')) return;
    if (!info && this.guardedByName.has(name)) return;
    const isRead = info !== undefined && info.size <= MAX_FILE_BYTES && this.guardedByPath.size < MOST_READ;
    this.guardedByName.set(name, await remember(this.guardedByPath, path, () => this.guard(path, isForbidden, isRead)));
  }

  /** Undefined if the line may be sent. Otherwise its file, and the start that tells where it is from. */
  judge(line: string, hunk?: HunkLine): { shown: string; kept: string } | undefined {
    for (const name of hunk?.names ?? []) {
      const [file, signs] = [this.guardedByName.get(name), hunk?.signs];
      if (file && !isInCells(file, line.slice(signs))) return { shown: file.shown, kept: line.slice(0, signs) };
    }
    const whole = this.unsendable.get(line.trim());
    if (whole) return { shown: whole, kept: '' };
    // grep puts a colon after the name of a line that matches, and a dash after that of a line around it.
    for (const { index } of line.slice(0, 300).matchAll(/[:-]/g)) {
      const file = this.guardedByName.get(line.slice(0, index));
      if (!file) continue;
      const kept = line.slice(0, index + 1) + (/^(?:\d+[:-])*/.exec(line.slice(index + 1))?.[0] ?? '');
      const rest = line.slice(kept.length);
      // After a dash, it may be the rest of another file's name.
      const isQuoted = line[index] === ':' ? mayBeUnsendable(file, rest) : this.unsendable.has(rest.trim());
      if (isQuoted) return { shown: file.shown, kept };
    }
    const locator = LOCATOR.exec(line.slice(0, 400))?.[0] ?? '';
    const shown = this.unsendable.get(line.slice(locator.length).trim());
    return shown ? { shown, kept: locator } : undefined;
  }

  private async guard(path: string, isForbidden: boolean, isRead: boolean): Promise<Guarded> {
    const shown = this.gate.display(path);
    const decoded = isRead ? await this.gate.workspace.readBytes(path).then(decodeText, () => undefined) : undefined;
    const text = decoded?.text ?? '';
    const lines = isForbidden ? text.split('\n') : outputLinesOf(text);
    for (const line of lines) {
      const plain = withoutEscapes(line).trim();
      if (plain.length >= LEAST_TELLING && /[\p{L}\p{N}]/u.test(plain)) this.unsendable.set(plain, shown);
    }
    if (isForbidden) return { shown };
    return { shown, notebook: { cells: JSON.stringify(cellsOf(text) ?? ''), outputs: lines.join('\n') } };
  }
}

/** A diff shows earlier outputs too, so of a notebook only what its cells hold is known to be none. */
function isInCells({ notebook }: Guarded, line: string): boolean {
  const source = line.trim().replace(/^"|(?:\\n)?",?$/g, '');
  return notebook !== undefined && (!/[\p{L}\p{N}]/u.test(source) || notebook.cells.includes(source));
}

/** What follows a notebook's name may also be a linter's or a test's own words. */
function mayBeUnsendable(file: Guarded, piece: string): boolean {
  return !file.notebook || (file.notebook.outputs.includes(piece.trim()) && !isInCells(file, piece));
}
