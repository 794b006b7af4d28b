/** Finds the names that a secret may be given, such as `DB_PASSWORD` and `apiKey`. */

import { remember } from '../base/memoize';
import { wordsOf } from './secretValues';

/**
 * - `password`: chosen by a person, so it may be any word or number.
 * - `key`: a secret, or the key of a service.
 * - `token`: also what a parser reads and a model counts.
 * - `vague`: more often something else.
 */
export type NameKind = 'password' | 'key' | 'token' | 'vague';

export interface SecretName {
  name: string;
  kind: NameKind;
  start: number;
  end: number;
}

const HINT = /pass|pw|psk|secret|token|key|auth|credential|salt|pepper|cookie|session|(?<![a-z])pat\b/gi;
const LONGEST_PART = 60;
const NAME_CHARACTER = /[\w-]/;
const SEPARATOR = /^[^\w\n]{1,4}$/;
/** So many names with the same separator between them are a list, and not names with values. */
const LIST_LENGTH = 8;

/** These words leave the meaning of a name as it was. */
const QUALIFIERS =
  /(?: (?:\d+|v|prod|production|live|stag(?:e|ing)|dev|test|local|old|new|primary|secondary|admin|default|value|str|string|plain|raw|base|b|hex))+$/;
const KINDS: [RegExp, NameKind | undefined][] = [
  [
    /\b(?:public|pub|publishable|site|cache|idempotency|foreign|sort|partition|row|host|existing|page|next) ?(?:key|token|secret|key token)$|^(?:old ?pwd|nopasswd)$/,
    undefined,
  ],
  [
    /pass ?(?:word|wd|phrase|code)$|(?:\b(?:db|sql|mysql|pg|redis|rabbitmq|smtp|e?mail|ftp|ssh|ldap|bind|admin|root|user|auth|store|key|wifi|require|default) ?)(?:pass|pwd?)$|^masterauth$|\b(?:pwd|psk|authtok)$/,
    'password',
  ],
  [
    /secret$|(?:api|access|secret|private|auth|signing|encryption|master|account|license|subscription|app|client|service|shared|jwt|hmac) ?key$/,
    'key',
  ],
  [/token$|\b(?:pass|pw|authorization|salt|pepper)$/, 'token'],
  [
    /\b(?:ids?|names?|ur[il]s?|files?|paths?|dir|types?|chars|alphabet|pattern|regexp?|re|format|fingerprint|digest|sha|ref|prefix|version|error|at|[eo]n)$/,
    undefined,
  ],
  [
    /\b(?:pass(?:word|wd)s?|secrets?|tokens?|(?:api)?keys?)\b|\b(?:auth|credentials?|salts|cookie|session|pat)$/,
    'vague',
  ],
];

export const spanKindOf = (kind: NameKind): string => (kind === 'password' ? 'password' : 'secret');

export const mayNameASecret = (text: string): boolean => text.search(HINT) >= 0;

export function kindOfName(name: string): NameKind | undefined {
  const words = wordsOf(name).join(' ').replace(QUALIFIERS, '');
  return KINDS.find(([pattern]) => pattern.test(words))?.[1];
}

function* everyNameIn(text: string): Generator<SecretName> {
  const kinds = new Map<string, NameKind | undefined>();
  let end = 0;
  for (const { index } of text.matchAll(HINT)) {
    if (index < end) continue;
    let start = index;
    while (start > index - LONGEST_PART && NAME_CHARACTER.test(text.charAt(start - 1))) start--;
    for (end = index; end < index + LONGEST_PART && NAME_CHARACTER.test(text.charAt(end));) end++;
    const name = text.slice(start, end);
    const kind = remember(kinds, name, () => kindOfName(name));
    if (kind) yield { name, kind, start, end };
  }
}

/** The names that may have a value. In a list of names, only the last few can. */
export function* secretNamesIn(text: string): Generator<SecretName> {
  let list: SecretName[] = [];
  let separator = '';
  for (const name of everyNameIn(text)) {
    const between = text.slice(list.at(-1)?.end ?? 0, name.start);
    if (between !== separator) {
      const isSeparator = SEPARATOR.test(between);
      yield* isSeparator ? list.slice(0, -1) : list;
      [list, separator] = isSeparator ? [list.slice(-1), between] : [[], ''];
    }
    if (list.push(name) > LIST_LENGTH) list.shift();
  }
  yield* list;
}
