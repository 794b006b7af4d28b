import type { Suggestion, Suggestions } from '../../protocol';
import { formatReference } from './format';
import { mentionsIn } from './grammar';
import { KINDS, kindNamed, type Kind } from './kinds';
import { listSymbols } from './kinds/symbol';
import { isProjectPath } from './locate';
import { fuzzyMatches } from './matching';
import { completePaths, type PathSources } from './pathCompletion';
import type { ReferenceHost } from './reference';
import { WIDE_PUNCTUATION } from './values';

const MAX_ITEMS = 50;
const MAX_TYPED = 300;
const TYPED = new RegExp(
  `^(?:(["'\`])((?:(?!\\1).)*)|([^\\s"'\`${WIDE_PUNCTUATION}](?:[^\\s"\`${WIDE_PUNCTUATION}]|(?<=\\\\) )*)?)$`,
  'u',
);
const ENDS_IN_RANGE = /(?::|#L)[\d:L-]*$/;

/** What can finish the reference that ends at `cursor`. Undefined when none is being typed. */
export async function complete(
  text: string,
  cursor: number,
  host: ReferenceHost,
  paths: PathSources,
): Promise<Suggestions | undefined> {
  const start = mentionsIn(text).findLast(({ offset }) => offset < cursor)?.offset;
  if (start === undefined || cursor - start > MAX_TYPED) return undefined;
  const written = text.slice(start + 1, cursor);
  const prefix = /^([a-z]+):/.exec(written)?.[1] ?? '';
  const kind = kindNamed(prefix);
  const match = TYPED.exec(kind ? written.slice(prefix.length + 1) : written);
  if (!match) return undefined;
  const [, quote, quoted, plain = ''] = match;
  const typed = quoted ?? plain;
  if (ENDS_IN_RANGE.test(plain)) return undefined;

  let items: Suggestion[];
  if (prefix === 'file' || prefix === 'folder') items = await completePaths(typed, host, paths, prefix);
  else if (prefix === 'git' && /\D/.test(typed)) items = await completePaths(typed, host, paths, undefined, prefix);
  else if (kind?.takesPath) items = await pathsAndValues(prefix, kind, typed, host, paths);
  else if (kind) items = await valueItems(prefix, kind, typed, host);
  else if (quote) items = (await completePaths(typed, host, paths)).map((item) => ({ ...item, isGuess: false }));
  else items = exactFirst(typed, await kindItems(typed, host), await completePaths(typed, host, paths));
  const end = quote && text[cursor] === quote ? cursor + 1 : cursor;
  return { start, end, items: items.slice(0, MAX_ITEMS) };
}

/** What is written out comes first: the folder `code` before `@codebase`, and `tests` before `@tests:`. */
function exactFirst(typed: string, kinds: Suggestion[], paths: Suggestion[]): Suggestion[] {
  const isExact = ({ label }: Suggestion) => label.toLowerCase() === typed.toLowerCase();
  return [...kinds, ...paths].sort((a, b) => Number(isExact(b)) - Number(isExact(a)));
}

function kindItems(typed: string, host: ReferenceHost): Promise<Suggestion[]> {
  const kinds = Object.entries(KINDS).filter(
    ([name, { isUnlisted }]) => !isUnlisted && name.startsWith(typed.toLowerCase()),
  );
  return Promise.all(
    kinds.map(async ([name, { description, icon, standsAlone, yieldsToPath }]) => {
      // Beside a folder called `web`, a search needs its words in quotes.
      const isTaken = standsAlone && yieldsToPath && (await isProjectPath(name, host));
      return {
        label: standsAlone && !isTaken ? name : `${name}:`,
        detail: description,
        icon,
        matches: Array.from(typed, (_, index) => index),
        detailMatches: [],
        insert: isTaken ? `@${name}:"` : standsAlone ? `@${name} ` : `@${name}:`,
        keepOpen: !standsAlone,
      };
    }),
  );
}

/** Whatever starts with what was typed comes first. */
async function pathsAndValues(name: string, kind: Kind, typed: string, host: ReferenceHost, paths: PathSources) {
  const files = await completePaths(typed, host, paths, undefined, name);
  const values = typed && !/[/\\]/.test(typed) ? await valueItems(name, kind, typed, host) : [];
  const starts = ({ label }: Suggestion) => label.toLowerCase().startsWith(typed.toLowerCase());
  return [...values.slice(0, MAX_ITEMS / 2), ...files].sort((a, b) => Number(starts(b)) - Number(starts(a)));
}

async function valueItems(name: string, kind: Kind, typed: string, host: ReferenceHost): Promise<Suggestion[]> {
  // Whatever keeps the values from being listed is reported when the reference is resolved.
  const values = (await kind.values?.(host, typed).catch(() => undefined)) ?? [];
  const rows = values.map((each) => (typeof each === 'string' ? { value: each, detail: '' } : each));
  return fuzzyMatches(
    kind.values === listSymbols ? typed.replace(/::|->|#/g, '.') : typed,
    rows,
    ({ value }) => value,
  ).map(({ item, positions }) => ({
    label: item.value,
    detail: item.detail,
    icon: kind.icon,
    matches: positions,
    detailMatches: [],
    insert: `${formatReference({ kind: name, value: item.value })} `,
    keepOpen: false,
  }));
}
