/** Reads the fields of YAML and JSON. A parser would refuse templates, excerpts and the output around them. */

import { linesAt } from './secretLines';

export interface Mapping {
  /** The key that it stands under. */
  key: string;
  parent?: Mapping;
  /** By keys in lower case. */
  values: Map<string, string>;
}

export interface Field {
  /** Empty in a list. */
  key: string;
  value: string;
  start: number;
  isQuoted: boolean;
  map: Mapping;
}

const ENTRY = /^([ \ufeff]*(?:- +)?)(?:(["']?)([\w./@-]{1,253})\2 ?:(?: +|$))?(?:(?:&[\w-]+|!!\w+)(?: +|$))?/;
const SCALAR = /^"((?:[^"\\]|\\.){0,20000})"|^'([^']*)'/;
const TOKEN = /"[^"\\\n]*(?:\\.[^"\\\n]*){0,9000}"|(?<!\w)'[^'\n]*'|[\w$][\w$+/.-]*(?:=+(?=\s*[,}]))?|[{}[\](),:=]/g;

const mapUnder = (key: string, parent?: Mapping): Mapping => ({ key, parent, values: new Map() });

function indentedFields(text: string): Field[] {
  const fields: Field[] = [];
  let open: { indent: number; map: Mapping; lastKey: string }[] = [];
  /** The last field, which lines that are indented further continue. */
  let last: { field: Field; indent: number; isEmpty: boolean } | undefined;
  for (const line of linesAt(text)) {
    const depth = line.text.search(/\S/);
    if (depth < 0) continue;
    if (last && depth > last.indent) {
      if (last.isEmpty) last.field.start = line.start + depth;
      last.field.value = text.slice(last.field.start, line.start + line.text.trimEnd().length);
      last.isEmpty = false;
      continue;
    }
    last = undefined;
    const [lead = '', { length: indent } = '', , key = ''] = ENTRY.exec(line.text) ?? [];
    const isItem = indent > depth;
    if (/^(?:---|```)/.test(line.text)) open = [];
    const above = open.at(-1);
    if (!key && !isItem) {
      // A value may stand alone under its key.
      const value = line.text.trim();
      if (above && depth > above.indent && /^[\w+/=-]+$/.test(value))
        fields.push({ key: above.lastKey, value, start: line.start + depth, isQuoted: false, map: above.map });
      continue;
    }
    while ((open.at(-1)?.indent ?? -1) > (isItem ? depth : indent)) open.pop();
    let level = open.at(-1);
    if (level?.indent !== indent)
      open.push((level = { indent, map: mapUnder(level?.lastKey ?? '', level?.map), lastKey: '' }));
    level.lastKey = key;
    const rest = line.text.slice(lead.length);
    if (/^[[{](?!\{)/.test(rest)) bracketedFields(rest, line.start + lead.length, fields, level.map, key);
    if (/^(?:$|[#[{])/.test(rest)) continue;
    const quoted = SCALAR.exec(rest);
    const isBlock = /^[|>][-+\d]{0,2}(?: |$)/.test(rest);
    const value = quoted ? (quoted[1] ?? quoted[2] ?? '') : isBlock ? '' : (rest.split(' #', 1)[0] ?? '').trimEnd();
    const field = {
      key,
      value,
      start: line.start + lead.length + (quoted ? 1 : 0),
      isQuoted: !!quoted,
      map: level.map,
    };
    fields.push(field);
    if (isBlock) last = { field, indent: key ? indent : depth, isEmpty: true };
  }
  return fields;
}

/** Adds to `fields`. The text may be the value of `key` in `map`. */
function bracketedFields(text: string, offset: number, fields: Field[], map?: Mapping, key = ''): void {
  let calls = 0;
  let word: { token: string; index: number } | undefined;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const isQuoted = /^["']/.test(word?.token ?? '');
    const value = (isQuoted ? word?.token.slice(1, -1) : word?.token)?.trimEnd() ?? '';
    if (token === ':' || token === '=') key = value;
    else if (token === '(') calls++;
    else if (token === ')') calls = Math.max(0, calls - 1);
    else if (token === '{' || token === '[') [map, key, calls] = [mapUnder(word ? '' : key, map), '', 0];
    else if (token === ',' || token === '}' || token === ']') {
      if (map && word && calls === 0)
        fields.push({ key, value, start: offset + word.index + (isQuoted ? 1 : 0), isQuoted, map });
      if (token !== ',') map = map?.parent;
      key = '';
    } else {
      // Kubernetes keeps a copy of a Secret as JSON in a string. Spaces for the backslashes keep the offsets.
      if (token.includes('\\"Secret\\"'))
        bracketedFields(token.slice(1, -1).replaceAll('\\"', ' "'), offset + index + 1, fields);
      word = { token, index };
      continue;
    }
    word = undefined;
  }
}

/** Every field that holds a single value. */
export function fieldsIn(text: string, isCode: boolean): Field[] {
  const bracketed: Field[] = [];
  bracketedFields(text, 0, bracketed);
  const indented = indentedFields(text);
  for (const { key, value, map } of [...indented, ...bracketed]) map.values.set(key.toLowerCase(), value);
  // In code, a value without quotes is a name, unless it is in a string of YAML.
  return isCode
    ? [
        ...indented.filter(({ map }) => map.parent?.values.get('kind') === 'Secret'),
        ...bracketed.filter(({ isQuoted }) => isQuoted),
      ]
    : [...indented, ...bracketed];
}
