import { commentLines } from '../codebase/passages/comments';
import { Passages, USUAL_LENGTH, type DocsPassage } from './passage';

/** These go by indentation and need no grammar, so a package of thousands of files is cut in a moment. */

const MODIFIERS = /\b(?:export|declare|default|abstract|static|readonly|public|protected|async|get|set)\s+/g;
const KEYWORD = /^(?:class|interface|type|enum|namespace|module|function\*?|const|let|var|def)\s+/;
const IMPORT = /^(import\b|from \S+ import\b|export (type )?[{*]|\/\/[#/] |__all__\b)/;
const PYTHON_DEFINITION = /^(?:async\s+)?(def|class)\s+(\w+)/;
const STRING_OR_COMMENT = /"""|'''|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|#.*|[()[\]{}]/g;
const MAX_LINE = 2000;

/** The name that a line declares. */
export const nameIn = (line: string): string =>
  /^["']?([\w$.:/@-]*[\w$])/.exec(line.slice(0, 300).trim().replace(MODIFIERS, '').replace(KEYWORD, ''))?.[1] ?? '';

/** Type declarations, each with its comment. Of a script, only the documentation comments and what each is about. */
export function cutDeclarations(lines: string[], isScript: boolean): DocsPassage[] {
  const passages = new Passages(lines);
  const isComment = commentLines('.ts', lines);
  let open: { line: number; indent: number }[] = [];
  let comment: number[] = [];
  let isDocumented = false;
  let isImport = false;
  let lastSign = '';
  lines.forEach((text, at) => {
    const [line, indent] = [at + 1, text.search(/\S/)];
    if (indent < 0) return;
    if (isComment[line]) {
      if (text.startsWith('/**', indent)) comment = [line];
      else if (!isScript || comment.length > 0) comment.push(line);
      return;
    }
    // The compiler does not indent a type's parameters.
    const continues = /[)\]}>|&]/.test(text.charAt(indent)) || (indent === 0 && /[<,]/.test(lastSign));
    lastSign = text.trimEnd().slice(-1);
    if (!continues) open = [...open.filter((outer) => outer.indent < indent), { line, indent }];
    if (indent === 0 && !continues) isImport = IMPORT.test(text);
    const hasComment = comment.length > 0;
    const starts = hasComment || indent === 0 || (isDocumented && open.length <= 2) || passages.length > USUAL_LENGTH;
    if (isImport || isScript || (starts && !continues)) passages.close();
    if (passages.length === 0) isDocumented = hasComment;
    const trail = open.map((each) => each.line);
    if (!isImport && (hasComment || !isScript)) for (const each of [...comment, line]) passages.add(each, trail);
    comment = [];
  });
  return passages.all;
}

/** A Python module without its imports, its private definitions and the bodies of its functions. */
export function cutPython(lines: string[]): DocsPassage[] {
  const passages = new Passages(lines);
  let open: { line: number; indent: number; isFunction: boolean; isHidden: boolean }[] = [];
  let decorators: number[] = [];
  let followsDefinition = false;
  for (const { start, end } of statementsOf(lines)) {
    const written = lines[start - 1] ?? '';
    const [indent, text] = [written.search(/\S/), written.trim()];
    const own = Array.from({ length: end - start + 1 }, (_, at) => start + at);
    if (text.startsWith('@')) {
      for (const line of own) decorators.push(line);
      continue;
    }
    const outer = open.filter((each) => each.indent < indent);
    const isDocstring = followsDefinition && /^[rRuU]?["']/.test(text);
    const [, keyword, name = ''] = PYTHON_DEFINITION.exec(text) ?? [];
    const isHidden =
      outer.some((each) => each.isHidden || (each.isFunction && !isDocstring)) ||
      (keyword === 'def' && /^_(?!_\w+__$)/.test(name)) ||
      IMPORT.test(text);
    if (keyword || isHidden || outer.length < open.length) passages.close();
    open = keyword ? [...outer, { line: start, indent, isFunction: keyword === 'def', isHidden }] : outer;
    const trail = open.map(({ line }) => line);
    for (const line of isHidden ? [] : decorators.concat(own)) {
      if (passages.length > USUAL_LENGTH && (line === start ? !isDocstring : !lines[line - 2]?.trim()))
        passages.close();
      passages.add(line, trail);
    }
    decorators = [];
    followsDefinition = keyword !== undefined;
  }
  return passages.all;
}

/** A statement runs on while a bracket or a long string is open. A comment belongs to none. */
function* statementsOf(lines: string[]) {
  let [start, depth, quote] = [0, 0, ''];
  for (const [at, text] of lines.entries()) {
    if (!start && /^\s*(#|$)/.test(text)) continue;
    start ||= at + 1;
    for (let from = 0; ;) {
      if (quote) {
        const end = text.indexOf(quote, from);
        if (end < 0) break;
        [from, quote] = [end + 3, ''];
      }
      STRING_OR_COMMENT.lastIndex = from;
      const token = text.length > MAX_LINE ? undefined : STRING_OR_COMMENT.exec(text)?.[0];
      if (!token) break;
      from = STRING_OR_COMMENT.lastIndex;
      if (token === '"""' || token === "'''") quote = token;
      else if (token.length === 1) depth += Number('([{'.includes(token)) - Number(')]}'.includes(token));
    }
    if (quote || depth > 0 || text.endsWith('\\')) continue;
    yield { start, end: at + 1 };
    start = depth = 0;
  }
}
