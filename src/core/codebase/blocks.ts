import { declarationIn, type Declaration, type DeclarationScope } from './declarations';
import { fullName, type Definition, type Outline } from './outline';

interface Line {
  number: number;
  indent: number;
  text: string;
  followsGap: boolean;
}

interface Block {
  declaration?: Declaration;
  /** The line that declares it, or its first. */
  head: Line;
  lines: Line[];
}

/** A declaration shows its name well before this. */
const READ_OF_A_LINE = 200;
/** Hardly any declaration stands further in. */
const MAX_INDENT = 16;
/** A shorter block that declares nothing is an import or the like. */
const LEAST_UNNAMED_LINES = 4;
const COMMENT = /^(?:\/[/*]|\*[\s*/]|\*$|#|--|;|%|\(\*|\{-|!\s|["']\s)/;
/** It takes the rest of the text if it is never closed, so that the search stays linear. */
const LONG_COMMENT = /(?<![^\n])(?:\/\*[^]*?(?:\*\/|$)|\{-[^]*?(?:-\}|$)|\(\*[^]*?(?:\*\)|$)|<#[^]*?(?:#>|$))/g;
const DECORATOR = /^(?:@(?!interface|implementation|protocol|end)[\w.:]+(?:\(.*\))?|\[<?\w.*\])$/;
const CONTINUATION = /^(?:[{}\])|]|\$\$|@end|(?:end\w*|begin|else|where|in|exception)\b)/i;
const CALL = /(?<![\p{L}\p{N}_])[\p{L}_][\p{L}\p{N}_]*(?=\()/gu;

const asLineComments = (comment: string, at: number, text: string) =>
  at + comment.length < text.length ? comment.replace(/[^\n]+/g, '#') : comment;

/** The outline of code for which there is no grammar: its top-level blocks and their members, by indentation. */
export function outlineByBlocks(text: string): Outline {
  const all = text.replace(LONG_COMMENT, asLineComments).split('\n');
  const lines = all.flatMap((whole, at): Line | [] => {
    const indent = whole.search(/\S/);
    const text = whole.slice(indent, indent + READ_OF_A_LINE).trimEnd();
    const followsGap = !all[at - 1]?.trim();
    return indent < 0 ? [] : { number: at + 1, indent, text, followsGap };
  });
  const definitions = definitionsIn(lines, 'file', '', 0);
  const heads = new Set(definitions.filter(({ name }) => name).map(({ line }) => line));
  const references = lines.flatMap(({ number, text }) => text.match(CALL)?.slice(heads.has(number) ? 1 : 0) ?? []);
  return { definitions, references: [...new Set(references)] };
}

/**
 * Adds the top-level declarations that a grammar took for something else. After an error nothing of a parse can be
 * trusted, so the blocks replace it if they hold more.
 */
export function mendedByBlocks(parsed: Outline, text: string, hasError: boolean): Outline {
  const blocks = outlineByBlocks(text).definitions;
  const isSubstantial = ({ kind }: Definition) => /^(class|function|method)$/.test(kind);
  if (hasError && blocks.filter(isSubstantial).length > parsed.definitions.filter(isSubstantial).length)
    return { ...parsed, definitions: blocks };
  const isIn = (holders: Definition[], { line }: Definition) =>
    holders.some(({ start, end }) => start <= line && line <= end);
  const missed = blocks.filter(
    (block) => block.depth === 0 && isSubstantial(block) && !isIn(parsed.definitions, block),
  );
  const definitions = [
    ...parsed.definitions.filter((definition) => !isIn(missed, definition)),
    ...blocks.filter((block) => isIn(missed, block)),
  ];
  return { ...parsed, definitions: definitions.sort((a, b) => a.start - b.start) };
}

function definitionsIn(lines: Line[], scope: DeclarationScope, container: string, depth: number): Definition[] {
  return blocksIn(lines, scope).flatMap(({ declaration, head, lines }) => {
    const { name = '', kind = 'block', owner = '' } = declaration ?? {};
    const definition: Definition = {
      name,
      kind: kind === 'function' && scope === 'type' ? 'method' : kind,
      container: [container, owner].filter(Boolean).join('.'),
      depth,
      start: lines[0]?.number ?? head.number,
      line: head.number,
      signatureEnd: head.number,
      end: lines.at(-1)?.number ?? head.number,
    };
    const isKept = name !== '' || (scope === 'file' && lines.length >= LEAST_UNNAMED_LINES);
    const inner = lines.filter(
      ({ number, indent }) => number > head.number && indent > head.indent && indent < MAX_INDENT,
    );
    const innerScope = kind === 'class' || kind === 'module' ? 'type' : 'statements';
    const members = definitionsIn(inner, innerScope, name ? fullName(definition) : container, depth + Number(isKept));
    return isKept ? [definition, ...members] : members;
  });
}

/** A block starts at the outermost indentation, with a declaration or after an empty line. Comments around it are not its own. */
function blocksIn(lines: Line[], scope: DeclarationScope): Block[] {
  const blocks: Block[] = [];
  let level = Infinity;
  let decorators: Line[] = [];
  let followsGap = false;
  for (const line of lines) {
    followsGap ||= line.followsGap;
    if (COMMENT.test(line.text)) continue;
    const isOutermost = line.indent <= (level = Math.min(level, line.indent)) && !CONTINUATION.test(line.text);
    if (isOutermost && DECORATOR.test(line.text)) {
      decorators.push(line);
      continue;
    }
    const declaration = isOutermost ? declarationIn(line.text, scope) : undefined;
    const last = blocks.at(-1);
    // A signature and the clauses after it are one definition.
    const isClause =
      declaration && declaration.name === last?.declaration?.name && declaration.owner === last.declaration.owner;
    const runsOn = !declaration && !followsGap && last?.declaration?.kind !== 'constant';
    if (last && (!isOutermost || isClause || runsOn)) last.lines.push(line);
    else blocks.push({ declaration, head: line, lines: [...decorators, line] });
    [decorators, followsGap] = [[], false];
  }
  return blocks;
}
