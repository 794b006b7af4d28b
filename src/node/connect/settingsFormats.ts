import * as jsonc from 'jsonc-parser';
import * as toml from 'smol-toml';
import * as yaml from 'yaml';

export type Keys = (string | number)[];

/** Edits change as little text as they can, so that comments and layout stay. Texts have `\n` line ends. */
export interface SettingsFormat {
  /** Throws, with the line, if the text is not valid. */
  parse(text: string): unknown;
  /** Undefined removes the value. */
  set(text: string, keys: Keys, value: unknown): string;
}

const splice = (text: string, start: number, end: number, insert = '') =>
  text.slice(0, start) + insert + text.slice(end);

const JSON_FORMAT: SettingsFormat = {
  parse(text) {
    const errors: jsonc.ParseError[] = [];
    const value: unknown = jsonc.parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (!errors[0]) return value;
    throw new Error(
      `${jsonc.printParseErrorCode(errors[0].error)} at line ${text.slice(0, errors[0].offset).split('\n').length}`,
    );
  },

  set(text, keys, value) {
    if (value === undefined) return withoutJsonValue(text, keys);
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
    const formattingOptions = { insertSpaces: indent[0] === ' ', tabSize: indent.length, eol: '\n' };
    // The library would lay out the whole line that it changes.
    const isOneLine = /^\{\s*"/.test(text) && !text.trimEnd().includes('\n');
    // At the front, no comment is parted from the value that it follows.
    const options = { formattingOptions: isOneLine ? undefined : formattingOptions, getInsertionIndex: () => 0 };
    const start = jsonc.parseTree(text) ? text : `${text}${text && '\n'}{}\n`;
    return jsonc.applyEdits(start, jsonc.modify(start, keys, value, options));
  },
};

/** The library's own removal takes the neighbouring comments along. */
function withoutJsonValue(text: string, keys: Keys): string {
  const tree = jsonc.parseTree(text);
  const found = tree && jsonc.findNodeAtLocation(tree, keys);
  const node = found?.parent?.type === 'property' ? found.parent : found;
  if (!node) return text;
  const siblings = node.parent?.children ?? [];
  const commaAfter = ({ offset, length }: jsonc.Node) => {
    const scanner = jsonc.createScanner(text, true);
    scanner.setPosition(offset + length);
    scanner.scan();
    return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
  };
  const previous = siblings[siblings.indexOf(node) - 1];
  const comma = commaAfter(node) ?? (previous && commaAfter(previous));
  const before = text.slice(0, node.offset);
  const isAlone = /\n[ \t]*$/.test(before) && /^,?[ \t]*\n/.test(text.slice(node.offset + node.length));
  const start = isAlone ? before.lastIndexOf('\n') : node.offset;
  const cuts = [[start, node.offset + node.length], ...(comma === undefined ? [] : [[comma, comma + 1]])];
  return cuts.sort(([a = 0], [b = 0]) => b - a).reduce((rest, [from = 0, to = 0]) => splice(rest, from, to), text);
}

const TOML_FORMAT: SettingsFormat = {
  parse(text) {
    try {
      return toml.parse(text);
    } catch (error) {
      if (!(error instanceof toml.TomlError)) throw error;
      throw new Error(`${error.message.split('\n')[0]} at line ${error.line}`, { cause: error });
    }
  },

  /** For a table two keys deep, which is written anew at the end. The comments in the old one stay where they were. */
  set(text, [outer = '', name = ''], value) {
    const ours = new RegExp(`^\\s*\\[\\s*${outer}\\s*\\.\\s*["']?${name}["']?\\s*[.\\]]`);
    let isOurs = false;
    const kept = text.split('\n').filter((line) => {
      if (/^\s*\[[\w"'[\s]/.test(line)) isOurs = ours.test(line);
      return !isOurs || /^\s*(#|$)/.test(line);
    });
    const rest = kept.join('\n').replace(/\s+$/, '');
    const table = value === undefined ? '' : toml.stringify({ [outer]: { [name]: value } }).trim();
    return [rest, table].filter(Boolean).join('\n\n').replace(/.$/, '$&\n');
  },
};

const YAML_FORMAT: SettingsFormat = {
  parse: (text): unknown => yaml.parse(text, { merge: true, logLevel: 'error' }),

  /** Only the top-level entry that holds the value is written anew. */
  set(text, keys, value) {
    const { contents } = yaml.parseDocument(text);
    const pair = yaml.isMap(contents) ? contents.items.find(({ key }) => String(key) === keys[0]) : undefined;
    const start = pair?.key.range[0] ?? text.length;
    const end = pair ? (pair.value?.range[2] ?? pair.key.range[2] + 1) : text.length;
    const part: yaml.Document = yaml.parseDocument(text.slice(start, end));
    const servers = part.get(keys[0]);
    if (!yaml.isMap(servers) || servers.items.length === 0) part.set(keys[0], part.createNode({}));
    if (value === undefined) part.deleteIn(keys);
    else part.setIn(keys, part.createNode(value));
    const lead = start > 0 && text[start - 1] !== '\n' ? '\n' : '';
    return splice(text, start, end, lead + part.toString({ lineWidth: 0, flowCollectionPadding: false }));
  },
};

export const formatOfSettings = (file: string): SettingsFormat =>
  file.endsWith('.toml') ? TOML_FORMAT : file.endsWith('.yaml') ? YAML_FORMAT : JSON_FORMAT;
