/** Recognises a declaration by its first line, in the shapes that many languages share. */

export interface Declaration {
  name: string;
  kind: string;
  /** What stands before the last dot of a qualified name. */
  owner: string;
}

const KEYWORDS: Record<string, string> = {
  function: `fn fun func function def defn defn- defun defmacro defmethod defmulti defgeneric define cdef cpdef sub proc
    procedure subroutine method macro template iterator modifier constructor destructor task rpc theorem lemma trigger`,
  class: `class struct object record union enum trait interface protocol contract library message service model entity
    table view defrecord defprotocol deftype defclass defstruct structure @interface @implementation @protocol`,
  module: 'module namespace',
  type: 'type data newtype typealias input event',
  constant: 'let const val var defvar defconst defcustom defparameter defonce variable output resource',
};
const wordsOf = (list: string) => list.trim().split(/\s+/);
const KINDS = new Map(Object.entries(KEYWORDS).flatMap(([kind, words]) => wordsOf(words).map((word) => [word, kind])));

const MODIFIERS = wordsOf(`pub public private protected internal export extern static inline async abstract final sealed
  open override overrides shared partial local global mutable rec pure elemental recursive virtual create or replace
  materialized temporary if not exists companion suspend annotation value inner operator infix`).join('|');
const NAME = String.raw`[\p{L}_$][\p{L}\p{N}_$'!?]*(?:(?:[-.]|::?)[\p{L}\p{N}_$'!?]+)*`;
const pattern = (source: string) => new RegExp(source, 'iu');

/** The last keyword counts, as in `enum class A` and `module type S`. */
const AFTER_KEYWORD = pattern(
  String.raw`^[(-]?(?:(?:${MODIFIERS})\s+)*(?:(${[...KINDS.keys()].join('|')})!?(?:\s+|(?<=^-\w+)(?=\()))+(?:(?:${MODIFIERS})\s+)*` +
    String.raw`(?:\^\S+\s+|<[^>]*>\s*|"\w+"\s+(?="))*["\x60[(]?(${NAME})`,
);
/** Erlang's specs, Objective-C's methods, R's functions, signatures after `::`, equations and clauses, and C's shape. */
const FUNCTIONS = [
  String.raw`^-spec\s+(${NAME})`,
  String.raw`^[-+]\s*\([^)]*\)\s*(\w+)`,
  String.raw`^(${NAME})\s*(?:<-|=)\s*function\b`,
  String.raw`^(${NAME})\s+::?\s`,
  String.raw`^(${NAME})\s*\(.*\)\s*(?:(?:when|where)\s.*)?(?:->|:-|=(?![=>])|\{$)`,
  String.raw`^(?:[\w.<>,[\]?]+[\s*&]+)+(${NAME})\s*\([^;]*$`,
].map(pattern);
/** Only at the top level, where a statement seldom looks like these. */
const EQUATION = pattern(String.raw`^(${NAME})((?:\s+[\w()[\]:,_'@]+)*)\s*(?:=(?![=>~])|<-|:=)`);
const CONTROL = /^(?:if|else|elif|elsif|elseif|unless|for|foreach|while|until|switch|catch|return|throw)(?![\w-])/;
/** These words also make good names, as in `match(Path) ->` and `new :: Int -> Queue`. */
const STATEMENT =
  /^(?:case|when|match|new|await|assert|import|use|using|from|with|try|do|instance|deriving|[A-Z]{2,} +[A-Z]{2,}|SELECT|UPDATE|SET|FROM|WHERE) +(?![ :=<])/;
const HOLDS_TYPE = /=\s*(?:extern\s+|packed\s+)?(?:struct|enum|union|opaque)\b/;
const TAKES_ARGUMENTS = /^\s*(?:[\w(~?]|=\s*(?:async\s*)?(?:fun(?:ction)?\b|\(.*=>))/;

/** Among statements, only a function or class with its keyword counts. */
export type DeclarationScope = 'file' | 'type' | 'statements';

/** `line` has no indentation. */
export function declarationIn(line: string, scope: DeclarationScope): Declaration | undefined {
  const [head, keyword = '', name] = AFTER_KEYWORD.exec(line) ?? [];
  if (head && name) {
    const rest = line.slice(head.length);
    const kind = KINDS.get(keyword.toLowerCase()) ?? 'type';
    if (scope === 'statements' && (!/^(function|class)$/.test(kind) || !/^\s*(?:[({<[:]|$)/.test(rest)))
      return undefined;
    if (kind !== 'constant') return declared(name, kind);
    return declared(name, HOLDS_TYPE.test(rest) ? 'class' : TAKES_ARGUMENTS.test(rest) ? 'function' : kind);
  }
  if (scope === 'statements' || CONTROL.test(line) || STATEMENT.test(line)) return undefined;
  for (const shape of FUNCTIONS) {
    const name = shape.exec(line)?.[1];
    if (name && !CONTROL.test(name)) return declared(name, 'function');
  }
  const [, defined, parameters] = (scope === 'file' && EQUATION.exec(line)) || [];
  return defined ? declared(defined, parameters ? 'function' : 'constant') : undefined;
}

function declared(written: string, kind: string): Declaration {
  const names = written.split(/\.|::?/);
  return { name: names.pop() ?? '', kind, owner: names.join('.') };
}
