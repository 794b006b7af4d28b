/** Finds the files that a command and its output name. */

import { isGlob } from './globs';
import { resolveFrom } from './paths';

const MOST_NAMES = 2000;
const MOST_FOLDERS = 5;
const ARGUMENT = /"([^"\n]+)"|'([^'\n]+)'|((?:\\ |[^\s"'|;&<>()=])+)/g;
const CHANGES_FOLDER = /^(?:cd|pushd|-C|Set-Location)$/;
/** Before a colon at the start of a line, as grep prints it, or any word with a dot or a slash. */
const OPENING_NAME = /^([^:\n]{1,300}):/gm;
const WORD = /[^\s"'`:,;()[\]<>=]{1,300}/g;
const DIFF_NAME = /^(?:---|\+\+\+) (?:"(.*)"|([^\t]*))/;
const HUNK_HEADER = /^(@@+) [-+\d, ]+ \1/;

interface Named {
  /** Whatever may be a file's name. */
  names: string[];
  globs: string[];
  /** Where the command may have looked for them. */
  folders: string[];
}

export function namesIn(command: string, output: string, folder: string): Named {
  const words = [...command.matchAll(ARGUMENT)].map(
    ([, double, single, bare = '']) => double ?? single ?? bare.replaceAll('\\ ', ' '),
  );
  const folders = [folder];
  for (const [at, word] of words.entries())
    if (CHANGES_FOLDER.test(words[at - 1] ?? '')) folders.push(resolveFrom(folders.at(-1) ?? folder, word));
  // `git show HEAD:PATH` names a file too.
  const names = new Set(words.flatMap((word) => [word, word.split(':').at(-1) ?? '']));
  for (const [, name = ''] of output.matchAll(OPENING_NAME)) if (/[./]/.test(name)) names.add(name);
  // A diff puts `a/` or `b/` before a path.
  for (const [word] of output.matchAll(WORD)) if (/[./]\w/.test(word)) names.add(word).add(word.replace(/^[ab]\//, ''));
  return {
    names: [...names].filter(Boolean).slice(0, MOST_NAMES),
    globs: words.filter(isGlob),
    folders: folders.slice(0, MOST_FOLDERS),
  };
}

/** A line of a diff: the names of its file, and how many characters stand before the file's text. */
export interface HunkLine {
  names: string[];
  signs: number;
}

/** For each line, whose it is if it stands in a diff. No file on disk tells that of a line that was removed. */
export function ownersOf(lines: string[]): (HunkLine | undefined)[] {
  let names: string[] = [];
  let signs = 0;
  return lines.map((line, at) => {
    const [next = '', third = ''] = [lines[at + 1], lines[at + 2]];
    if (line.startsWith('--- ') && next.startsWith('+++ ') && HUNK_HEADER.test(third))
      [names, signs] = [namesInHeader(line, next), 0];
    const header = HUNK_HEADER.exec(line);
    if (header) {
      signs = (header[1]?.length ?? 0) - 1;
      // Git ends the header with a line of the file.
      return line === header[0] ? undefined : { names, signs: header[0].length + 1 };
    }
    if (/^[^-+ \\]/.test(line)) signs = 0;
    return signs > 0 && /^[-+ ]/.test(line) ? { names, signs } : undefined;
  });
}

function namesInHeader(...lines: string[]): string[] {
  const [before = '', after = ''] = lines.map((line) => {
    const [, quoted, bare = ''] = DIFF_NAME.exec(line) ?? [];
    return quoted === undefined ? bare : unquoted(quoted);
  });
  // Git's prefixes differ between the sides, and a folder named `a` does not.
  return before === after ? [before] : [before, after].map((name) => name.replace(/^[abciwo]\//, ''));
}

/** Git writes the bytes of a letter such as `é` in octal. */
function unquoted(name: string): string {
  return name.replace(/(?:\\[0-7]{3})+|\\(["\\])/g, (escapes, sign?: string) => {
    const bytes = Uint8Array.from(escapes.split('\\').slice(1), (digits) => parseInt(digits, 8));
    return sign ?? new TextDecoder().decode(bytes);
  });
}
