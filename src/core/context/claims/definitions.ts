/**
 * Finds where a text defines a name, by the words around it. It needs no grammar, so it serves any language and any
 * old version of a file at once.
 */
import { commentLines } from '../../codebase/passages/comments';

const { raw } = String;
const TYPE_WORDS =
  'class|interface|struct|enum|trait|type|typealias|module|defmodule|defprotocol|object|record|protocol|actor|union|message|model|service|namespace';
const VALUE_WORDS = raw`function\*?|def|defp|defmacro|defdelegate|defguard|func|fn|fun|sub|const|let|var|val|static|macro_rules!|define|rpc|mod|case`;
const MODIFIERS = raw`(?:(?:public|private|protected|internal|static|async|readonly|override|abstract|virtual|final|pub|get|set|declare|export)\s+)`;

/** `name` holds only word characters. `isExtension` also takes what adds to a type: `impl`, `extension`, `partial`. */
export function typePattern(name: string, isExtension = false): RegExp {
  const words = isExtension ? raw`${TYPE_WORDS}|extension|impl(?:<.*?>)?(?: \S+ for)?|func \(\w*|this` : TYPE_WORDS;
  return new RegExp(raw`(?<![\w.'"]|import |\{ |, )(?:${words}) +\*?(?:\w+(?:\.|::))*${name}(?![\w.]|::)`);
}

function valuePattern(name: string): RegExp {
  return new RegExp(
    [
      raw`\b(?:${VALUE_WORDS}) +(?:mut |\(\w* ?\*?[\w[\], ]+\) |self\.|<[^>]*> ?|\w+\.)?${name}\b`,
      // A method or field of a class, with or without a type before it.
      raw`^\s*${MODIFIERS}+(?:[\w<>[\],.?()*& ]+ )?${name}\b`,
      raw`^\s*(?:[\w<>:,*&]+ +)*[*&]?(?:\w+::)?${name}(?:<.*>)?\([^;]*\)[^;=]*\{\s*$`,
      raw`^\s*(?:(?:self|this)\.)?${name}[?!]? *(?::(?!:)|=(?!=))`,
    ].join('|'),
  );
}

const CALLS_ANOTHER = /^\s*(?:if|for|while|switch|return|await|else|new|import)\b/;

/** From 1. A type's definition goes before any other. */
export function definitionLineOf(
  path: string,
  text: string,
  name: string,
  patterns = [typePattern(name), valuePattern(name)],
): number | undefined {
  if (!text.includes(name)) return undefined;
  const lines = text.split('\n');
  const isComment = commentLines(path, lines);
  const holders = [...lines.entries()].filter(
    ([at, line]) => !isComment[at + 1] && line.length < 500 && line.includes(name),
  );
  for (const pattern of patterns) {
    const found = holders.find(([, line]) => pattern.test(line) && !CALLS_ANOTHER.test(line));
    if (found) return found[0] + 1;
  }
  return undefined;
}
