import { commentLines } from '../codebase/passages/comments';
import { Passages, USUAL_LENGTH, type DocsPassage } from './passage';

/** Both languages are written by a formatter, so indentation tells their structure. */

interface Syntax {
  extension: string;
  /** A comment that documents nothing. */
  aside: RegExp;
  function: RegExp;
  /** `outer` is the line that it stands under. What is `hidden` hides all under it too. */
  visibilityOf(text: string, outer: string, isDocumented: boolean): 'shown' | 'skipped' | 'hidden';
}

const GO_EXPORT = /^(?:func (?:\([^)]*\) )?|(?:type|var|const) )\p{Lu}|^(?:type|var|const) \(/u;
const GO_EXPORTED_MEMBER = /^\*?(\w+\.)?\p{Lu}/u;
/** A package's clause, and an exported method of a private type, which callers may reach through an interface. */
const GO_SHOWN_IF_DOCUMENTED = /^package |^func \((?:\w+ )?\*?\p{Ll}\w*(?:\[[^\]]*\])?\) \p{Lu}/u;
const RUST_ITEM = /^(?:(?:async|const|unsafe) )*(?:fn|struct|enum|union|trait|type|const|static) /;

const SYNTAXES: Record<'go' | 'rust', Syntax> = {
  go: {
    extension: '.go',
    aside: /^\/\/(go:|nolint)/,
    function: /^func\b/,
    visibilityOf(text, outer, isDocumented) {
      if (!outer && GO_SHOWN_IF_DOCUMENTED.test(text)) return isDocumented ? 'shown' : 'hidden';
      return (outer ? GO_EXPORTED_MEMBER : GO_EXPORT).test(text) ? 'shown' : 'hidden';
    },
  },
  rust: {
    extension: '.rs',
    aside: /^\/\/(?![/!])/,
    function: /^(?:(?:pub|async|const|unsafe|extern|"\w+") )*fn |^macro_rules!/,
    visibilityOf(text, outer, isDocumented) {
      if (/^(pub\(|mod tests?\b)/.test(text)) return 'hidden';
      if (/^pub (?!use )/.test(text) || /^pub (unsafe )?(trait|enum) /.test(outer)) return 'shown';
      if (RUST_ITEM.test(text) && !/^impl\b.* for /.test(outer)) return 'hidden';
      return isDocumented ? 'shown' : 'skipped';
    },
  },
};

const MODULE_COMMENT = /^\s*\/[/*]!/;
const CONTINUATION = /^([)\]{}>]|where\b)/;

/** The name that a line of Go or Rust declares. A Go method has its type before it. */
export function nameInGoOrRust(line: string): string {
  const text = line.slice(0, 300).trim();
  const method = /^func \((?:\w+ )?\*?(\w+)[^)]*\) (\w+)/.exec(text);
  if (method) return `${method[1]}.${method[2]}`;
  const rest = text
    .replace(/^(?:unsafe )?impl\b(?:.* for |<.*?> | )/, '')
    .replace(
      /^(?:(?:pub|async|const|unsafe|extern|"\w+"|static|fn|struct|enum|union|trait|type|mod|macro_rules!|func|var|package) )+/,
      '',
    );
  return /^\w+\b(?!!)/.exec(rest)?.[0] ?? '';
}

/** The public declarations with their comments, and the comments on the module. No bodies of functions. */
export function cutGoOrRust(lines: string[], language: 'go' | 'rust'): DocsPassage[] {
  const syntax = SYNTAXES[language];
  const passages = new Passages(lines);
  const isComment = commentLines(syntax.extension, lines);
  let open: { line: number; indent: number; text: string; hidesRest: boolean }[] = [];
  let comment: number[] = [];
  let [inSignature, attributeDepth] = [false, 0];
  const trail = () => open.map(({ line }) => line);

  function addComment(under: number[]): void {
    passages.close();
    let inExample = false;
    for (const line of comment) {
      const text = (lines[line - 1] ?? '').replace(/^\s*\/\/[/!]?/, '').trim();
      if (text.startsWith('```')) inExample = !inExample;
      if (!text && !inExample && passages.length > USUAL_LENGTH) passages.close();
      else passages.add(line, under);
    }
    comment = [];
  }

  // The empty line at the end closes a last comment.
  [...lines, ''].forEach((written, at) => {
    const [line, indent, text] = [at + 1, written.search(/\S/), written.trim()];
    const continuesComment = isComment[line] && !text.startsWith('///');
    if (!continuesComment && MODULE_COMMENT.test(lines[(comment[0] ?? 0) - 1] ?? '')) addComment([]);
    if (isComment[line]) {
      if (!syntax.aside.test(text)) comment.push(line);
      return;
    }
    if (!text) return void ([comment, attributeDepth] = [[], 0]);
    if (attributeDepth > 0 || /^#!?\[/.test(text)) {
      attributeDepth += text.split('[').length - text.split(']').length;
      return;
    }
    const continues = CONTINUATION.test(text);
    if (inSignature && (continues || indent > (open.at(-1)?.indent ?? 0))) passages.add(line, trail());
    else if (continues) passages.close();
    else {
      open = open.filter((outer) => outer.indent < indent);
      const outer = open.at(-1);
      const visibility = outer?.hidesRest ? 'hidden' : syntax.visibilityOf(text, outer?.text ?? '', comment.length > 0);
      const isFunction = syntax.function.test(text);
      open.push({ line, indent, text, hidesRest: isFunction || visibility === 'hidden' });
      inSignature = isFunction && visibility === 'shown';
      if (visibility !== 'shown' || indent === 0 || isFunction || passages.length > USUAL_LENGTH) passages.close();
      if (visibility === 'shown' && comment.length > 0) addComment(trail());
      if (visibility === 'shown') passages.add(line, trail());
    }
    inSignature &&= !/[{};]\s*(\/\/.*)?$/.test(text);
    comment = [];
  });
  return passages.all;
}
