import { escapeRegExp } from '../base/text';
import { extensionOf } from '../codebase/languages/table';
import { isInside, toCorePath } from '../workspace/paths';
import { REDACTION_MARKER } from '../workspace/secrets';
import type { Diagnostic } from './hostSources';
import type { ReferenceHost } from './reference';

/** A checker knows the value of a constant in any file, and quotes it. So a quoted value must be shown to be readable. */

export const UNREAD_MARKER = `${REDACTION_MARKER} value that no readable file holds]`;

// A long string is cut off, and then has no closing quote.
const IN_DOUBLE_QUOTES = /"((?:[^"\\\n]|\\.)*)(?:"|$)|(?<![\w.])(\d[\d_.]{3,})/gm;
const IN_SINGLE_QUOTES = /(?<![\w'])[bru]?'((?:[^'\\\n]|\\.)*)(?:'|$)|(?<![\w.])(\d[\d_.]{3,})/gm;
/** Their checkers put double quotes around names, and single ones around values. */
const SINGLE_QUOTING = ['py', 'pyi', 'ipynb', 'php'];
const LEAST_LENGTH = 4;
const MOST_SEARCHES = 3;
const MOST_SOUGHT = 200;
const LONGEST_SOUGHT = 300;

const patternFor = ({ path }: Diagnostic): RegExp =>
  SINGLE_QUOTING.includes(extensionOf(path)) ? IN_SINGLE_QUOTES : IN_DOUBLE_QUOTES;

/** The diagnostics without the strings and numbers that stand in no text which the model could read. */
export async function withReadableQuotes(diagnostics: Diagnostic[], host: ReferenceHost): Promise<Diagnostic[]> {
  const doubted = new Set<string>();
  for (const diagnostic of diagnostics) {
    const matches = [...diagnostic.message.matchAll(patternFor(diagnostic))];
    const values = matches
      .map(([, text, number]) => text ?? number ?? '')
      .filter(({ length }) => length >= LEAST_LENGTH);
    if (values.length === 0) continue;
    const own = await host.gate.read(diagnostic.path);
    for (const value of values)
      if (!(own.state === 'loaded' && own.text.includes(value)) && !(await isAllowedPath(value, host)))
        doubted.add(value);
  }
  await dropThoseInProject(doubted, host);
  return diagnostics.map((diagnostic) => ({
    ...diagnostic,
    message: diagnostic.message.replace(patternFor(diagnostic), (whole, text?: string, number?: string) => {
      const value = text ?? number ?? '';
      return doubted.has(value) ? whole.replace(value, UNREAD_MARKER) : whole;
    }),
  }));
}

/** TypeScript names a module by its whole path. */
async function isAllowedPath(value: string, { gate }: ReferenceHost): Promise<boolean> {
  const path = toCorePath(value);
  return isInside(gate.root, path, gate.workspace.ignoresCase) && !(await gate.forbids(path));
}

/** One search serves all the values, unless common ones fill it. */
async function dropThoseInProject(values: Set<string>, { codebase, folders, gate, signal }: ReferenceHost) {
  for (let searches = 0; searches < MOST_SEARCHES; searches++) {
    const sought = [...values].filter(({ length }) => length <= LONGEST_SOUGHT).slice(0, MOST_SOUGHT);
    if (sought.length === 0) return;
    const text = `(?-i:${sought.map(escapeRegExp).join('|')})`;
    const knownSecrets = gate.credentials?.known.all;
    const search = { text, isRegex: true, glob: '', folders, limit: MOST_SOUGHT, knownSecrets };
    const { lines } = await codebase.findLines(search, signal);
    const found = sought.filter((value) => lines.some((line) => line.text.includes(value)));
    for (const value of found) values.delete(value);
    if (found.length === 0) return;
  }
}
