/** Finds the values of secrets' names. The kind of file, the name and the position decide what counts as one. */

import { pauses } from '../base/pauses';
import { matchAt } from '../base/text';
import { literalEndsIn, type FileKind, type Syntax } from './secretFileKinds';
import { secretNamesIn, spanKindOf, type SecretName } from './secretNames';
import type { SecretSpan } from './secretPatterns';
import { NEXT_LINE, POSITIONS, type ValuePosition } from './secretPositions';
import {
  SHORTEST_SECRET,
  Threshold,
  isExpression,
  isNoise,
  isSecret,
  looksGenerated,
  namesASecret,
  stricter,
  wordsOf,
} from './secretValues';

interface Site extends SecretName {
  text: string;
  /** Inside a string or a comment, code is `text`. */
  file: FileKind;
  /** Where that string or comment ends. */
  limit: number;
  isInCode: boolean;
  /** The line up to the name, or its last part. */
  before: string;
}

type Reading = Pick<ValuePosition, 'threshold' | 'bare'>;

interface Value {
  start: number;
  end: number;
  /** Past a closing quote. */
  next: number;
}

const LONGEST_BEFORE = 160;
/** A value is judged by this much of it, so that the work for one name is bounded. */
const JUDGED = 120;

const QUOTED =
  /(?:[bru@LNE]|br|rb|u8)?(?<quote>"""|'''|\\?["'`])(?<value>(?:\\\\|\\(?=["'`](?:[^\s,;)}]|[,}\]]+\\?"))["'`]|[^\n]){0,8000}?)\k<quote>/dy;
const OPENS_LINE = /^\+?\s*(?:-\s+)?(?:(?:[-#;]|\/\/|export|ENV|ARG|set)\s*)?[\w.:/-]+(?:\s*(?:[:?]?=|:)\s*|\s+)$/;
const BLOCK = /[|>][+-]?[ \t]*(?=\r?\n)|(?=\r?\n)/y;
const BLOCK_LINE = new RegExp(String.raw`${NEXT_LINE}(?:- )?(?<value>[^\s:]+)(?=[ \t\r]*(?:\n|$))`, 'dy');
const JOINED = new RegExp(
  String.raw`(?: ?[+\\.])?${NEXT_LINE}(?:[+.] )?(?=["'][^\n"']*["'][^:=\w\]]{0,3}(?:\n|$))| \+ (?=["'])`,
  'y',
);
const TRAILING_COMMENT = /\s(?:[#;]|\/\/).*/;
const CALL = /^[\w.]+[([].*[)\]],?$/;
/** An action, such as `reset-password`, or an object of Kubernetes, such as `tlsSecret`. */
const SELDOM_HOLDS_ONE = /^(?:reset|change|update|forgot|hash|generate|get|use|on) |\b(?:pull|tls) secret$/;
const LONGEST_TAG = 600;
const NAME_ATTRIBUTE = /(?:name|key)=["'][\w.:]*$/i;
const VALUE_ATTRIBUTE = /<[^>]*?[\s:]value=(?=["'])/iy;
const REPLACED_VALUE = /[^\n]{0,4}\n\+[ \t]*["']?(?:value|default)["']? ?[:=] ?/iy;

function lineBefore(text: string, at: number): string {
  const lines = text.slice(Math.max(0, at - LONGEST_BEFORE), at);
  return lines.slice(lines.lastIndexOf('\n') + 1);
}

/** Whether the line holds nothing but a name before the value at `at`. */
const opensLine = (text: string, at: number) => OPENS_LINE.test(lineBefore(text, at).replace(/\s+/g, ' '));

function valueOf(match: RegExpExecArray | null): Value | undefined {
  const range = match?.indices?.groups?.value;
  return range && { start: range[0], end: range[1], next: match.index + match[0].length };
}

/** Where a value without quotes ends depends on what it stands in. */
function bareValue(at: number, { bare }: Reading, site: Site): string {
  const { before, file, isInCode } = site;
  const rest = site.text.slice(at, Math.min(at + JUDGED, site.limit));
  if (bare === 'element') return /^[^<\n]*?(?=(?:\]\]>)?\s*(?:<\/|$))/.exec(rest)?.[0] ?? '';
  const line = rest.split('\n', 1)[0] ?? '';
  const isEntry = bare === 'assigned' && opensLine(site.text, at);
  // A placeholder in brackets may hold spaces.
  const word = /^<[\w ]+>|^\[[\w ]+\]|^[^\s"'`]*/.exec(line)?.[0].replace(/\\$/, '') ?? '';
  if (isEntry && file === 'settings') {
    const entry = line.replace(TRAILING_COMMENT, '').trimEnd().replace(/,$/, '');
    // A remark after a secret does not make a label of it.
    return /\s/.test(entry) && !isSecret(entry, Threshold.anyValue) && looksGenerated(word) ? word : entry;
  }
  if (isEntry && !isInCode && !/[,;]$/.test(word)) return word;
  // One of several pairs, in an address, a connection string or a list.
  const end = /[?&]$/.test(before) ? /[&#)<]/ : /;\s?$/.test(before) ? /;/ : /[;&,](?:[A-Za-z_]{4,}(?:=|$)|$)|<\/|\\n/;
  const [value = ''] = word.split(end, 1);
  // A word of a sentence may end a bold phrase or a link's text.
  return bare === 'word' ? value.replace(/\*\*[.:,]?$|\]\(.*|(?<!\.)[.:)]$/, '') : value.replace(/^([^{]*?)\}.*/, '$1');
}

/** What is asked of a value without quotes. None means that it cannot be a secret. */
function thresholdOfBare(value: string, at: number, { bare }: Reading, site: Site): Threshold | undefined {
  const { text, file, name, kind, before, isInCode } = site;
  const after = text.slice(at + value.length, at + value.length + 40);
  const endsLine = /^[ \t\r]*(?:\n|$)/.test(after.replace(TRAILING_COMMENT, ''));
  // "# Password policy" is a heading.
  const isEntry = endsLine && opensLine(text, at) && !(bare === 'word' && /[#;]|\/\//.test(before));
  const isJoined = text[at - 1] === '=' && text[at - 2] !== ' ';
  if (isInCode && kind === 'vague') return undefined;
  // Settings may hold a script.
  if (CALL.test(value) && isExpression(value)) return undefined;
  if (bare === 'element' || (file === 'settings' && (isEntry || isJoined))) return Threshold.anyValue;
  if (bare === 'argument') return file === 'text' ? Threshold.notJustWords : Threshold.anyValue;
  const isVariable =
    isJoined && (file === 'shell' || name === name.toUpperCase() || /^--/.test(name) || /;$/.test(before));
  if (isVariable) return /[([]/.test(value) && isExpression(value) ? undefined : Threshold.anyValue;
  const isPlainWord = /^[a-z]{8,}$/.test(value) && kind === 'password';
  if (bare === 'assigned' && isEntry && isPlainWord && !isInCode) return Threshold.anyValue;
  if (isExpression(value) || namesASecret(value)) return undefined;
  return kind === 'password' || (bare === 'assigned' && kind === 'key') ? Threshold.notJustWords : Threshold.generated;
}

function thresholdOfName({ kind, name, file, text, end }: Site): Threshold {
  // Beside a reference to a secret manager, this is the field that is to be filled.
  if (/secretKey$/i.test(name) && /remoteRef/i.test(text.slice(Math.max(0, end - JUDGED), end + JUDGED)))
    return Threshold.generated;
  if (kind === 'vague' || file === 'translations') return Threshold.generated;
  if (SELDOM_HOLDS_ONE.test(wordsOf(name).join(' '))) return Threshold.notJustWords;
  if (kind !== 'token' || file === 'settings') return Threshold.anyValue;
  return file !== 'code' && name === name.toUpperCase() ? Threshold.anyValue : Threshold.notJustWords;
}

function isSecretAt({ start, end }: Value, threshold: Threshold, site: Site): boolean {
  const { text, file, kind, name } = site;
  const value = text.slice(start, Math.min(end, start + JUDGED));
  if (end > site.limit || (kind !== 'password' && /^[\d.,_-]{1,11}$/.test(value))) return false;
  const isSetting = file === 'settings' && (kind === 'password' || name === name.toUpperCase());
  if (namesASecret(value) && (!isSetting || value.includes('.'))) return false;
  return isSecret(value, stricter(threshold, thresholdOfName(site)));
}

/** A shell runs what stands in backticks, and prose puts names and types there. */
function isCodeInBackticks({ start, end }: Value, { text, file, kind }: Site): boolean {
  const value = text.slice(start, Math.min(end, start + JUDGED));
  if (file === 'shell' && text[start - 2] === '=') return true;
  return file === 'text' && isExpression(value) && (kind !== 'password' || CALL.test(value));
}

/** `first`, and each value that follows the one before it. */
function withFollowing(first: Value, following: (from: number) => Value | undefined): Value[] {
  const values = [];
  for (let value: Value | undefined = first; value; value = following(value.next)) values.push(value);
  return values;
}

function secretsAt(at: number, position: Reading, site: Site): Value[] {
  const { text, file } = site;
  const quoted = valueOf(matchAt(QUOTED, text, at));
  if (quoted) {
    // The quote may have closed a string, as in "password=" + typed + "&".
    const isBetweenStrings = /^[\s,]|^\).*[\s(+.]$|^[+.].*[+.]$|\s$/.test(text.slice(quoted.start, quoted.end));
    if (
      (isBetweenStrings && !isNoise(text.slice(quoted.start, quoted.end))) ||
      (text[at] === '`' && isCodeInBackticks(quoted, site)) ||
      !isSecretAt(quoted, position.threshold, site)
    )
      return [];
    return withFollowing(quoted, (from) => {
      const join = file === 'code' && matchAt(JOINED, text, from);
      return join ? valueOf(matchAt(QUOTED, text, from + join[0].length)) : undefined;
    });
  }
  if (!position.bare || (file === 'code' && position.bare !== 'element')) return [];

  const block = position.bare === 'assigned' && !site.isInCode && matchAt(BLOCK, text, at);
  if (block) {
    const lineAt = (from: number) => valueOf(matchAt(BLOCK_LINE, text, from));
    const first = lineAt(at + block[0].length);
    const isText = block[0] !== '';
    if (!first || !isSecretAt(first, isText ? Threshold.anyValue : Threshold.generated, site)) return [];
    if (!isText && /=[^=]/.test(text.slice(first.start, first.end))) return [];
    return withFollowing(first, lineAt);
  }

  const value = bareValue(at, position, site);
  if (value.length < SHORTEST_SECRET) return [];
  const threshold = thresholdOfBare(value, at, position, site);
  const found = { start: at, end: at + value.length, next: at + value.length };
  if (
    threshold === undefined ||
    !isSecretAt(
      found,
      stricter(threshold, file === 'settings' && threshold === Threshold.anyValue ? threshold : position.threshold),
      site,
    )
  )
    return [];
  // Only a secret is read to its end, and the names inside it are then skipped.
  const rest = value.length === JUDGED ? (matchAt(/[^\s"'`<]*/y, text, at + JUDGED)?.[0] ?? '') : '';
  return [{ ...found, end: found.end + rest.length, next: found.end + rest.length }];
}

/** As in `<property value="…" name="password"/>`. */
function valueBeforeName(site: Site): Value[] {
  if (!NAME_ATTRIBUTE.test(site.before)) return [];
  const from = Math.max(0, site.start - LONGEST_TAG);
  const tag = site.text.slice(from, site.start);
  const opened = tag.lastIndexOf('<');
  const attribute = opened >= 0 && matchAt(VALUE_ATTRIBUTE, tag, opened);
  return attribute ? secretsAt(from + opened + attribute[0].length, { threshold: Threshold.anyValue }, site) : [];
}

function secretsOf(site: Site): Value[] {
  const { text, name, before, end } = site;
  // `shown ? "text" : "password"` gives no name a value.
  if (/\? ["']?[\w.]*$/.test(before)) return [];
  // Nor does `arn:aws:secretsmanager:…:secret:name`.
  if (before.endsWith(':') && /\barn:[\w:*${}-]*$/.test(before)) return [];
  for (const position of POSITIONS) {
    const lead = matchAt(position.lead, text, end);
    if (!lead || position.name?.test(name) === false || position.before?.test(before) === false) continue;
    const at = end + lead[0].length;
    const values = secretsAt(at, position, site);
    // In a diff, the new value of a name follows the old one.
    const replaced = lead[0].includes('\n-') && matchAt(REPLACED_VALUE, text, values.at(-1)?.next ?? at);
    if (replaced) values.push(...secretsAt(replaced.index + replaced[0].length, position, site));
    if (values.length > 0) return values;
  }
  return valueBeforeName(site);
}

export async function findValuesOfNames(text: string, { kind: file, openers }: Syntax): Promise<SecretSpan[]> {
  const spans: SecretSpan[] = [];
  const pause = pauses();
  const literalEndAt = openers && literalEndsIn(text, openers);
  let names = 0;
  for (const { name, kind, start, end } of secretNamesIn(text)) {
    if (++names % 64 === 0) await pause();
    if (end <= (spans.at(-1)?.end ?? 0)) continue;
    const literalEnd = literalEndAt?.(end - 1);
    // A name that ends its string is a key, and code goes on after it.
    const isInLiteral = literalEnd !== undefined && literalEnd > end;
    // Spreading the name's fields would take longer than judging its value.
    const site = {
      name,
      kind,
      start,
      end,
      text,
      file: isInLiteral ? 'text' : file,
      limit: isInLiteral ? literalEnd : text.length,
      isInCode: file === 'code',
      before: lineBefore(text, start),
    };
    for (const value of secretsOf(site)) spans.push({ start: value.start, end: value.end, kind: spanKindOf(kind) });
  }
  return spans;
}
