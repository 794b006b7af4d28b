/**
 * Finds where a text defines a name, by the words around it. It needs no grammar, so it serves any language and any
 * old version of a file at once.
 */
import { countLines } from '../../base/text';
import { commentLines } from '../../codebase/passages/comments';

const { raw } = String;
// The last few also name fields, as in a schema's `message String`, so more must follow them.
const TYPE_WORDS = raw`class|interface|struct|enum|trait|typealias|module|defmodule|defprotocol|namespace|(?:type|object|record|protocol|actor|union|message|model|service)(?= +[\w.]+\b *[^\s@?/[.]| +\w+\[\w)`;
const VALUE_WORDS = raw`function\*?|def|defp|defmacro|defdelegate|defguard|func|fn|fun|sub|const|let|var|val|static|macro_rules!|define|rpc|mod|case`;
const MODIFIERS = raw`(?:(?:public|private|protected|internal|static|async|readonly|override|abstract|virtual|final|pub|get|set|declare|export)\s+)`;

/** `name` holds only word characters. `isExtension` also takes what adds to a type: `impl`, `extension`, `partial`. */
export function typePattern(name: string, isExtension = false): RegExp {
  const words = isExtension ? raw`${TYPE_WORDS}|extension|impl(?:<.*?>)?(?: \S+ for)?|func \(\w*|this` : TYPE_WORDS;
  return new RegExp(raw`(?<![\w.'"]|import |\{ |, )(?:${words}) +\*?(?:\w+(?:\.|::))*${name}(?![\w.]|::)`);
}

/** `isShared` leaves out a local variable, and what may be only a key or an assignment. */
export function valuePattern(name: string, isShared = false): RegExp {
  const local = isShared ? raw`(?<!^\s+(?:const|let|var) +)` : '';
  return new RegExp(
    [
      raw`\b(?:${VALUE_WORDS}) +(?:mut |\(\w* ?\*?[\w[\], ]+\) |self\.|<[^>]*> ?|(?<=fun(?:ction)? )\w+\.)?${local}${name}\b`,
      // A method or field of a class, with or without a type before it.
      raw`^\s*${MODIFIERS}+(?:[\w<>[\],.?()*& ]+ )?${name}\b`,
      raw`^\s*(?!\s|(?:if|for|while|switch|return|await|else|new)\b)(?:[\w<>:,*&]+ +)*[*&]?(?:\w+::)?${name}(?:<.*>)?\([^;]*\)[^;=]*\{\s*$`,
      isShared ? raw`^${name} *=(?!=)` : raw`^\s*(?:(?:self|this)\.)?${name}[?!]? *(?::(?!:)|=(?!=))`,
    ].join('|'),
  );
}

/** For a definition that other files can use. */
export const sharedPatterns = (name: string): RegExp[] => [typePattern(name), valuePattern(name, true)];

const LONGEST_LINE = 500;

/** From 1. A type's definition goes before any other. */
export function definitionLineOf(path: string, text: string, name: string, patterns?: RegExp[]): number | undefined {
  // Few lines hold the name, and fewer match, so the comments are looked for last.
  const starts = new Set<number>();
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, text.indexOf('\n', at) + 1 || text.length))
    starts.add(text.lastIndexOf('\n', at) + 1);
  let isComment: Uint8Array | undefined;
  for (const pattern of starts.size > 0 ? (patterns ?? [typePattern(name), valuePattern(name)]) : []) {
    for (const start of starts) {
      const [line = ''] = text.slice(start, start + LONGEST_LINE).split('\n', 1);
      if (line.length === LONGEST_LINE || !pattern.test(line)) continue;
      const number = countLines(text.slice(0, start)) + 1;
      if (!(isComment ??= commentLines(path, text.split('\n')))[number]) return number;
    }
  }
  return undefined;
}
