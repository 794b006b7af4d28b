import { decodeText } from './decode';
import { MAX_FILE_BYTES, type Gate } from './gate';
import { isNotebook, outputLinesOf } from './notebook';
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

const MARKER = `${REDACTION_MARKER} line that you may not read]`;
const MOST_NAMES = 2000;
const MOST_READ = 200;
const ARGUMENT = /"([^"\n]+)"|'([^'\n]+)'|((?:\\ |[^\s"'|;&<>()=])+)/g;
/** Before a colon at the start of a line, as grep prints it, or any word with a dot or a slash. */
const OPENING_NAME = /^([^:\n]{1,300}):/gm;
const WORD = /[^\s"'`:,;()[\]<>=]{1,300}/g;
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
  const { unsendable, forbiddenNames, drawnFrom } = await judgeNamed(gate, namesIn(command, output), folder);
  const hiddenFrom = new Set<string>();
  const lines = output.split('\n').map((line) => {
    const opening = line.slice(0, Math.max(0, line.indexOf(':')));
    const locator = LOCATOR.exec(line.slice(0, 400))?.[0] ?? '';
    const located = forbiddenNames.get(opening) ?? unsendable.get(line.slice(locator.length).trim());
    const file = located ?? unsendable.get(line.trim());
    if (!file) return line;
    hiddenFrom.add(file);
    return `${located && !unsendable.has(line.trim()) ? locator : ''}${MARKER}`;
  });
  return { text: lines.join('\n'), hiddenFrom: [...hiddenFrom], drawnFrom };
}

function namesIn(command: string, output: string): string[] {
  const names = new Set<string>();
  for (const [, double, single, bare] of command.matchAll(ARGUMENT))
    // `git show HEAD:PATH` names a file too.
    for (const name of [double ?? single ?? bare?.replaceAll('\\ ', ' ') ?? '', bare?.split(':').at(-1)])
      names.add(name ?? '');
  for (const [, name = ''] of output.matchAll(OPENING_NAME)) if (/[./]/.test(name)) names.add(name);
  // A diff puts `a/` or `b/` before a path.
  for (const [word] of output.matchAll(WORD)) if (/[./]\w/.test(word)) names.add(word).add(word.replace(/^[ab]\//, ''));
  return [...names].filter(Boolean).slice(0, MOST_NAMES);
}

async function judgeNamed(gate: Gate, names: string[], folder: string) {
  /** The name of each line's file. */
  const unsendable = new Map<string, string>();
  const forbiddenNames = new Map<string, string>();
  const drawnFrom = new Set<string>();
  const read = new Set<string>();
  for (const name of names) {
    const path = resolveFrom(folder, name);
    // Nothing outside the project is looked at, so that output cannot be used to probe for files.
    const info = gate.rootOf(path) ? await gate.workspace.stat(path) : undefined;
    if (info?.kind !== 'file') continue;
    const { state } = await gate.judge(path);
    const shown = gate.display(path);
    if (state === 'allowed') drawnFrom.add(info.realPath);
    if (state === 'forbidden') forbiddenNames.set(name, shown);
    const hasUnsendable = state === 'forbidden' || (state === 'allowed' && isNotebook(path));
    if (!hasUnsendable || info.size > MAX_FILE_BYTES || read.has(path) || read.add(path).size > MOST_READ) continue;
    const text = (await gate.workspace.readBytes(path).then(decodeText, () => undefined))?.text ?? '';
    for (const line of state === 'forbidden' ? text.split('\n') : outputLinesOf(text)) {
      const plain = withoutEscapes(line).trim();
      if (plain.length >= LEAST_TELLING && /[\p{L}\p{N}]/u.test(plain)) unsendable.set(plain, shown);
    }
  }
  return { unsendable, forbiddenNames, drawnFrom: [...drawnFrom] };
}
