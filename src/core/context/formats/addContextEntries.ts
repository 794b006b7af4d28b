import { splitFrontmatter } from './frontmatter';
import { splitItems, withoutComment } from './header';

const BOM = '\ufeff';

const entriesOf = async (text: string, key: string) => {
  const { header, bodyLine } = await splitFrontmatter(text.replace(BOM, '').replace(/\r\n?/g, '\n'));
  return { header, bodyLine, entries: header.values(key)?.map((item) => item.text) ?? [] };
};

/** The text of a `.hermes.md` that attaches `entries`, and lets no model change the paths in `readOnly`. */
export const withSharedPins = async (text: string, entries: string[], readOnly: string[]): Promise<string> =>
  withContextEntries(await withContextEntries(text, entries), readOnly, 'readOnly');

/** Adds to the header's list and changes no other line. Throws unless the loader then reads the old entries and the new. */
export async function withContextEntries(text: string, wanted: string[], key = 'context'): Promise<string> {
  const { header, bodyLine, entries } = await entriesOf(text, key);
  const added = [...new Set(wanted)].filter((entry) => !entries.includes(entry));
  if (added.length === 0) return text;

  const bom = text.startsWith(BOM) ? BOM : '';
  const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  const lines: string[] = text.slice(bom.length).match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
  const written = added.map(asScalar);
  const items = (indent: string) => written.map((entry) => `${indent}- ${entry}${lineEnd}`).join('');
  const indentOf = (line: number) => /^[ \t]*/.exec(lines[line - 1] ?? '')?.[0] ?? '';
  const entry = header.entry(key);

  if (bodyLine === 1) lines.unshift(`---${lineEnd}${key}:${lineEnd}${items('  ')}---${lineEnd}`);
  else if (!entry) lines.splice(bodyLine - 2, 0, `${key}:${lineEnd}${items('  ')}`);
  else if (!entry.text) lines.splice(entry.line, 0, items(`${indentOf(entry.line)}  `));
  else if (entry.items && !entry.text.startsWith('[')) {
    const last = entry.items.at(-1)?.line ?? entry.line;
    lines.splice(last, 0, items(indentOf(last)));
  } else {
    const rest = lines.splice(entry.line - 1).join('');
    lines.push(entry.items ? appendedToBrackets(rest, written) : bracketed(rest, written));
  }

  const result = bom + lines.join('');
  const after = await entriesOf(result, key);
  const isRight = JSON.stringify(after.entries) === JSON.stringify([...entries, ...added]);
  if (isRight && after.header.faults.length === 0) return result;
  throw new Error(
    `The header has a fault or a form that cannot be extended safely. Mend it, or add these to "${key}:" yourself: ${added.join(', ')}`,
  );
}

export function asScalar(entry: string): string {
  if (/^[a-z_][\w./-]*$/i.test(entry) && !/^(null|true|false|yes|no|on|off)$/i.test(entry)) return entry;
  return entry.includes("'") ? `"${entry}"` : `'${entry}'`;
}

/** `rest` starts with the key's line. */
function appendedToBrackets(rest: string, written: string[]): string {
  let depth = 0;
  let end = 0;
  for (const { 0: token, index } of rest.matchAll(/(?<=[\s,[])(?:"[^"\n]*"|'[^'\n]*')|(?<=\s)#.*|\S/g)) {
    if (token === '[') depth++;
    if (token === ']' && --depth === 0) break;
    if (!token.startsWith('#')) end = index + token.length;
  }
  const before = rest.slice(0, end);
  return `${before}${before.endsWith('[') ? '' : before.endsWith(',') ? ' ' : ', '}${written.join(', ')}${rest.slice(end)}`;
}

/** A plain value becomes a list. */
function bracketed(rest: string, written: string[]): string {
  return rest.replace(/(?<=:[ \t]*)\S.*/, (line) => {
    const value = withoutComment(line);
    const old = splitItems(value).filter((item) => !/^(null|~)$/.test(item));
    return `[${[...old.map(asScalar), ...written].join(', ')}]${line.slice(value.length)}`;
  });
}
