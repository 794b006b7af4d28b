export type LinkTarget = { type: 'openLink'; url: string } | { type: 'openFile'; path: string; line?: number };

const PATH = /^((?:[A-Za-z]:[\\/])?[^\s:#]+?)(?:(?::|#L)([1-9]\d{0,8})(?:[-:]L?\d+)?)?$/;

function fileTarget(text: string): Extract<LinkTarget, { type: 'openFile' }> | undefined {
  const [, path, line] = (text.length < 500 && PATH.exec(text)) || [];
  if (!path || /^[\\/]{2}/.test(path)) return undefined;
  return { type: 'openFile', path, ...(line && { line: Number(line) }) };
}

/** Where a link may lead: to the web, or to a file. Any other scheme, such as `command:`, leads nowhere. */
export function linkTarget(href: string): LinkTarget | undefined {
  if (/^https?:\/\//i.test(href)) return { type: 'openLink', url: href };
  const target = fileTarget(href);
  try {
    return target && { ...target, path: decodeURIComponent(target.path) };
  } catch {
    return target;
  }
}

/** A code span is a link when it reads `path.ext:line`, or is a path with a folder and an extension. */
export function codeTarget(code: string): LinkTarget | undefined {
  const target = fileTarget(code);
  if (!target || !/^[^*<>=,;'"{}]*\.[A-Za-z]\w{0,9}$/.test(target.path)) return undefined;
  return target.line || /[\\/]/.test(target.path) ? target : undefined;
}

// It starts only where a run of a path's characters does, which keeps the search linear.
const IN_PATH = String.raw`[\p{L}\p{N}\p{M}_./\\@~+$()\[\]-]`;
const CITATION = new RegExp(String.raw`(?<!${IN_PATH})(?:\(?[A-Za-z]:(?=[\\/]))?${IN_PATH}+:\d+(?:[-:]\d+)?`, 'gu');
const HOST_AND_PORT = /^[^/\\]+\.(?:com|org|net|io|dev|app|local|internal):/i;
const CJK_BEFORE_A_NAME = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]+(?=[A-Za-z])/u;

/** Where the path starts in a run of its characters: after any bracket that it leaves open, and after CJK prose. */
function pathStart(run: string): number {
  const open: number[] = [];
  for (const { 0: bracket, index } of run.matchAll(/[()[\]]/g)) {
    if ('(['.includes(bracket)) open.push(index);
    else open.pop();
  }
  const start = (open.at(-1) ?? -1) + 1;
  return start + (CJK_BEFORE_A_NAME.exec(run.slice(start))?.[0].length ?? 0);
}

/** Splits plain prose at each `path.ext:line`. The pieces add up to the text. */
export function citations(prose: string): { text: string; target?: LinkTarget }[] {
  const pieces = [];
  let done = 0;
  for (const { 0: run, index } of prose.matchAll(CITATION)) {
    const start = pathStart(run);
    const text = run.slice(start);
    const target = HOST_AND_PORT.test(text) ? undefined : codeTarget(text);
    if (!target) continue;
    pieces.push({ text: prose.slice(done, index + start) }, { text, target });
    done = index + run.length;
  }
  return [...pieces, { text: prose.slice(done) }];
}
