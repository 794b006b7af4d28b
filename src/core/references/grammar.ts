import { matchAt } from '../base/text';
import { codeSpanEnds, paragraphsOf } from './codeSpans';
import { kindNamed } from './kinds';
import type { Reference } from './reference';
import { CJK, OPENING_AT, readValue, WIDE_PUNCTUATION, type Value } from './values';

// Escapes and addresses are matched only to be stepped over.
const TOKEN = new RegExp(`\\\\[\\\\\`]|://[^\\s\`${CJK}${WIDE_PUNCTUATION}]*|\`+|${OPENING_AT}`, 'gu');
const NAME = /[a-z]+/y;
const STARTS_WITH_CJK = new RegExp(`^[${CJK}]`, 'u');

/** An `@` that starts a reference, or would if the user typed on. */
export interface ReferenceMention {
  offset: number;
  reference?: Reference;
}

/** The references of a message, in order. Takes linear time. */
export function parseReferences(message: string): Reference[] {
  return mentionsIn(message).flatMap(({ reference }) => reference ?? []);
}

export function mentionsIn(message: string): ReferenceMention[] {
  const mentions: ReferenceMention[] = [];
  for (const { text, offset } of paragraphsOf(message)) {
    if (!text.includes('@')) continue;
    const endOfSpan = codeSpanEnds(text);
    let next = 0;
    for (let token; (token = matchAt(TOKEN, text, next));) {
      const at = token.index;
      next = at + token[0].length;
      if (token[0].startsWith('`')) next = endOfSpan(at, token[0].length) ?? next;
      if (token[0] !== '@') continue;
      const read = readReference(text, next);
      const mention: ReferenceMention = { offset: offset + at };
      mentions.push(mention);
      if (!read) continue;
      const { end, ...parts } = read;
      mention.reference = { ...parts, text: text.slice(at, end), offset: mention.offset };
      next = end;
    }
  }
  return mentions;
}

function readReference(text: string, start: number): (Value & { kind: string }) | undefined {
  const name = matchAt(NAME, text, start)?.[0] ?? '';
  const kind = kindNamed(name);
  const afterName = start + name.length;
  const alone = { kind: name, value: '', end: afterName };
  const path = readValue(text, start, true);
  if (kind && text[afterName] === ':') {
    if (!kind.value) return alone;
    const value = readValue(text, afterName + 1, kind.takesRange ?? false);
    // In "see @docs: it has" the colon is the sentence's, and `@outline:10-20` names lines of a file.
    const namesLines = kind.takesRange && path.range && path.value === name;
    const isPath = kind.yieldsToPath && (namesLines || !text.charAt(afterName + 1).trim());
    if (!isPath) return value.value === '' && kind.standsAlone && !kind.yieldsToPath ? alone : { kind: name, ...value };
  }
  const endsAtName = path.end === afterName || STARTS_WITH_CJK.test(path.value.slice(name.length));
  if (kind?.standsAlone && !kind.yieldsToPath && endsAtName) return alone;
  return /[\p{L}\p{N}]/u.test(path.value) ? { kind: 'path', ...path } : undefined;
}

/** The message with a space in place of each of `references`, which are in order. */
export function withoutReferences(message: string, references: Reference[]): string {
  let kept = '';
  let copied = 0;
  for (const { offset, text } of references) {
    kept += `${message.slice(copied, offset)} `;
    copied = offset + text.length;
  }
  return (kept + message.slice(copied)).trim();
}
