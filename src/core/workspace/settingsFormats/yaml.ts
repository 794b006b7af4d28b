import * as yaml from 'yaml';
import {
  insertInBraces,
  insertLines,
  isTable,
  lineStart,
  nextLineStart,
  removeFromBraces,
  removeLines,
  type Keys,
  type SettingsFormat,
} from './format';

type Pair = yaml.Pair<yaml.ParsedNode, yaml.ParsedNode | null>;

// Hermes Agent's reader takes the last of two equal keys.
const OPTIONS = { merge: true, uniqueKeys: false, logLevel: 'error' } as const;

/** The value at `keys`, its pair, and the map that holds the pair. */
function find(text: string, keys: Keys): { node?: yaml.ParsedNode | null; pair?: Pair; map?: yaml.YAMLMap.Parsed } {
  let found: ReturnType<typeof find> = { node: yaml.parseDocument(text, OPTIONS).contents };
  for (const name of keys) {
    const map = yaml.isMap(found.node) ? found.node : undefined;
    const pair = map?.items.findLast(({ key }) => yaml.isScalar(key) && key.value === name);
    found = { node: pair?.value, pair, map };
  }
  return found;
}

const isBlock = (node: unknown): node is yaml.YAMLMap.Parsed | yaml.YAMLSeq.Parsed =>
  yaml.isCollection(node) && !node.flow;

/** The last value within a node. A block's own range may take in the comments after it. */
function lastLeaf(node: yaml.ParsedNode): yaml.ParsedNode {
  const last = isBlock(node) ? node.items.at(-1) : undefined;
  return last ? lastLeaf(yaml.isPair(last) ? (last.value ?? last.key) : last) : node;
}

const endOf = (text: string, node: yaml.ParsedNode): number => text.slice(0, lastLeaf(node).range[1]).trimEnd().length;

const indentAt = (text: string, at: number): string => /^ */.exec(text.slice(lineStart(text, at)))?.[0] ?? '';

/** Strings are always quoted, since readers of YAML 1.1 and 1.2 disagree about bare ones. */
function print(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(print).join(', ')}]`;
  if (!isTable(value)) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, inner]) => `${key}: ${print(inner)}`);
  return `{${pairs.join(', ')}}`;
}

function blockLines(key: string, value: unknown, indent: string): string {
  if (!isTable(value)) return `${indent}${key}: ${print(value)}`;
  const inner = Object.entries(value).map(([name, each]) => blockLines(name, each, `${indent}  `));
  return [`${indent}${key}:`, ...inner].join('\n');
}

/** Where a new top-level key goes. */
function endOfDocument(text: string, contents: yaml.ParsedNode | null | undefined): number {
  const marker = /^\.\.\.(\s|$)/m.exec(text)?.index;
  if (marker !== undefined) return marker;
  if (!yaml.isMap(contents) || text.endsWith('\n')) return text.length;
  // A line end after a block of text would become part of its value.
  const leaf = lastLeaf(contents);
  const endsInText = yaml.isScalar(leaf) && leaf.type?.startsWith('BLOCK');
  return endsInText ? lineStart(text, contents.range[0]) : text.length;
}

/** A new key goes first in its map, but last at the top level. */
export const YAML_FORMAT: SettingsFormat = {
  parse: (text): unknown => yaml.parse(text, OPTIONS),
  print,

  sourceOf(text, keys) {
    const { node } = find(text, keys);
    return node ? text.slice(node.range[0], endOf(text, node)) : undefined;
  },

  replace(text, keys, source) {
    const { node, pair } = find(text, keys);
    if (!node) return [];
    const [start, end] = [node.range[0], endOf(text, node)];
    // A block starts on a later line, and an absent value may have no space before it.
    if (pair && (isBlock(node) || end <= start)) return [{ start: pair.key.range[1], end, text: `: ${source}` }];
    return [{ start, end, text: source }];
  },

  insert(text, keys, value) {
    const key = String(keys.at(-1));
    const { node, pair } = find(text, keys.slice(0, -1));
    const map = yaml.isMap(node) ? node : undefined;
    if (map?.flow) return [insertInBraces(map.range[0], `${key}: ${print(value)}`, map.items.length === 0)];
    const indent = map ? indentAt(text, map.range[0]) : pair ? `${indentAt(text, pair.key.range[0])}  ` : '';
    const at = pair ? nextLineStart(text, pair.key.range[1]) : endOfDocument(text, node);
    return [insertLines(text, at, blockLines(key, value, indent))];
  },

  remove(text, keys) {
    const { pair, map } = find(text, keys);
    if (!pair) return [];
    const [start, end] = [pair.key.range[0], endOf(text, pair.value ?? pair.key)];
    if (map?.flow) return [removeFromBraces(text, start, end)];
    // Lines of comment are the user's.
    const lines = [...text.slice(start, end).matchAll(/^ *[^\s#]/gm)];
    return removeLines(
      text,
      lines.map(({ index }) => ({ start: start + index, end: start + index })),
    );
  },

  standsAsInserted(text, keys) {
    const { pair, map } = find(text, keys);
    return pair !== undefined && pair === map?.items.at(keys.length === 1 && !map.flow ? -1 : 0);
  },
};
