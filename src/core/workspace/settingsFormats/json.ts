import * as jsonc from 'jsonc-parser';
import { cut, insertion, insertLines, lineStart, removeLines, type Keys, type SettingsFormat } from './format';

/** Of two equal keys the last counts, as it does for the assistants. */
function nodeAt(text: string, keys: Keys): jsonc.Node | undefined {
  return keys.reduce<jsonc.Node | undefined>(
    (node, key) =>
      typeof key === 'number'
        ? node?.children?.[key]
        : node?.children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1],
    jsonc.parseTree(text, [], { allowTrailingComma: true }),
  );
}

/** A value with its key, if it has one. */
function memberAt(text: string, keys: Keys): jsonc.Node | undefined {
  const node = nodeAt(text, keys);
  return node?.parent?.type === 'property' ? node.parent : node;
}

const endOf = ({ offset, length }: jsonc.Node): number => offset + length;

/** Where the next token starts, and the first line end before it that is in no comment. */
function gapAt(text: string, at: number): { next: number; lineEnd?: number } {
  const scanner = jsonc.createScanner(text);
  scanner.setPosition(at);
  let lineEnd: number | undefined;
  for (;;) {
    scanner.scan();
    const next = scanner.getTokenOffset();
    if (text[next] === '\n') lineEnd ??= next;
    else if (!/[\s/]/.test(text[next] ?? '')) return { next, lineEnd };
  }
}

function commaAfter(text: string, node: jsonc.Node): number | undefined {
  const { next } = gapAt(text, endOf(node));
  return text[next] === ',' ? next : undefined;
}

const indentAt = (text: string, at: number): string => /^[ \t]*/.exec(text.slice(lineStart(text, at)))?.[0] ?? '';

/** A list of strings stays on one line, as it does when it is replaced. */
const inLines = (value: unknown, step: string): string =>
  JSON.stringify(value, null, step).replace(/\[(\n\s*".*)+\n\s*\]/g, (list) => list.replace(/\n\s*/g, ''));

/** JSON, with comments and trailing commas. A new key goes first, and a new item of a list goes last. */
export const JSON_FORMAT: SettingsFormat = {
  parse(text) {
    const errors: jsonc.ParseError[] = [];
    const value: unknown = jsonc.parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (!errors[0]) return value;
    throw new Error(
      `${jsonc.printParseErrorCode(errors[0].error)} at line ${text.slice(0, errors[0].offset).split('\n').length}`,
    );
  },

  print: (value) => JSON.stringify(value),

  sourceOf(text, keys) {
    const node = nodeAt(text, keys);
    return node && text.slice(node.offset, endOf(node));
  },

  replace(text, keys, source) {
    const node = nodeAt(text, keys);
    return node ? [{ start: node.offset, end: endOf(node), text: source }] : [];
  },

  insert(text, keys, value) {
    const key = keys.at(-1) ?? '';
    const parent = nodeAt(text, keys.slice(0, -1));
    if (!parent) return [insertLines(text, text.length, inLines({ [key]: value }, '  '))];
    const siblings = parent.children ?? [];
    const previous = parent.type === 'array' ? siblings.at(-1) : undefined;
    const trailingComma = previous && commaAfter(text, previous);
    const after = previous ? (trailingComma === undefined ? endOf(previous) : trailingComma + 1) : parent.offset + 1;
    const commas = previous && trailingComma === undefined ? [insertion(after, ',')] : [];
    const ownComma = siblings.length > 0 && commas.length === 0 ? ',' : '';
    const name = parent.type === 'array' ? '' : `${JSON.stringify(key)}: `;

    const { lineEnd } = gapAt(text, after);
    const isBlank = !text.slice(parent.offset + 1, endOf(parent) - 1).trim();
    const opensUp = isBlank && lineEnd === undefined && (!parent.parent || text.trim().includes('\n'));
    if (lineEnd === undefined && !opensUp)
      return [...commas, insertion(after, name + JSON.stringify(value) + ownComma)];

    const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
    const outer = indentAt(text, parent.offset);
    const indent = siblings[0] ? indentAt(text, siblings[0].offset) : outer + step;
    const lines = `\n${name}${inLines(value, step)}${ownComma}`.replaceAll('\n', `\n${indent}`);
    return [...commas, insertion(lineEnd ?? after, opensUp ? `${lines}\n${outer}` : lines)];
  },

  remove(text, keys) {
    const member = memberAt(text, keys);
    if (!member) return [];
    const [start, end] = [member.offset, endOf(member)];
    const line = lineStart(text, start);
    const startsLine = !text.slice(line, start).trim();
    const endsLine = /^,?[ \t]*(\n|$)/.test(text.slice(end));
    if (!member.parent) return startsLine && endsLine ? removeLines(text, [{ start, end }]) : [cut(start, end)];
    const siblings = member.parent.children ?? [];
    const previous = siblings[siblings.indexOf(member) - 1];
    const comma = commaAfter(text, member) ?? (previous && commaAfter(text, previous));
    const followsBracket = line - 2 === member.parent.offset;
    return [
      cut(startsLine && (endsLine || followsBracket) ? line - 1 : start, end),
      ...(comma === undefined ? [] : [cut(comma, comma + 1)]),
    ];
  },

  standsAsInserted(text, keys) {
    const member = memberAt(text, keys);
    return member !== undefined && member === member.parent?.children?.[0];
  },
};
