/** The secrets that secretlint's recommended preset misses. */

import { isAssignedSecret, isPlaceholder, looksGenerated } from './secretValues';

export interface SecretSpan {
  start: number;
  end: number;
  kind: string;
}

interface Pattern {
  kind: string;
  /** Its `secret` or `quoted` group is what gets hidden. */
  pattern: RegExp;
  confirm?: (secret: string, groups: Record<string, string | undefined>) => boolean;
}

const NAME = String.raw`(?<name>pass(?:word|wd|phrase)|[_-]pwd|[_-]pass|secret|token|(?:api|access|secret|private|auth|signing|encryption)[_-]?key(?:_base)?)(?:_?\d{1,2}|_(?:prod|production|live|staging|dev))?`;
/** These names often hold something else, so only a generated value counts. */
const VAGUE_NAME = String.raw`\b(?:pass|pwd|auth|credentials?|accountkey)|_key(?<!(?:public|publishable|cache|idempotency)_key)`;
/** The end of a quoted, indexed or bold name, or a declared type. */
const AFTER_NAME = String.raw`(?:\\?["'\x60]\]?|\*\*|(?:: ?| )&?str(?:ing)?(?= ?=))?`;
const OPERATOR = String.raw`(?<operator>[ \t]{0,20}(?::=|=>|[:=])[ \t]{0,20})(?:\*\* )?`;
const QUOTED = String.raw`[bru]?(?<quote>\\?["'\x60])(?<quoted>[^\n"'\x60]{6,500}?)\k<quote>`;
const VALUE = String.raw`(?:${QUOTED}|(?<secret>[^\s"'\x60,;)}&=][^\s"'\x60,;)}&]{5,500}))`;
const KEY_START = String.raw`-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\n){0,40}`;

const anyCase = (source: string) => new RegExp(source, 'dgi');

const PATTERNS: Pattern[] = [
  {
    kind: 'private key',
    pattern: new RegExp(String.raw`${KEY_START}(?<secret>(?:[\w+/=:, \t\n\\]|-(?!-)){40,20000})`, 'dg'),
    confirm: (body) => /[A-Za-z0-9+/]{32}/.test(body),
  },
  {
    // In a comment, a quotation or joined strings.
    kind: 'private key',
    pattern: new RegExp(String.raw`${KEY_START}(?<secret>(?:[^-]|-(?!----)){40,20000})-----END`, 'dg'),
    confirm: (body) => (body.match(/[A-Za-z0-9+/]{40,}/g) ?? []).some(looksGenerated),
  },
  { kind: 'AWS key', pattern: /\b(?<secret>(?:AKIA|ASIA)[A-Z0-9]{16})\b/dg },
  { kind: 'Google key', pattern: /\b(?<secret>AIza[\w-]{35})(?![\w-])/dg },
  { kind: 'Stripe key', pattern: /\b(?<secret>[sr]k_live_[A-Za-z0-9]{16,200})/dg },
  { kind: 'API key', pattern: /(?<![\w-])(?<secret>sk-[\w-]{32,300})/dg, confirm: (key) => /[a-z0-9]{20}/i.test(key) },
  {
    kind: 'API key',
    pattern: /\b(?<secret>(?:(?:hf|gsk|whsec|[sr]k_test|gh[pousr])_|xai-|pypi-|GOCSPX-)[\w-]{20,300})/dg,
    confirm: looksGenerated,
  },
  { kind: 'token', pattern: /(?<![\w-])(?<secret>eyJ[\w-]{10,2000}\.eyJ[\w-]{10,8000}\.[\w-]{20,2000})/dg },
  {
    kind: 'token',
    pattern: /\b(?:Bearer|Authorization["']?: ["']?(?:Basic|Token)) (?<secret>[\w+/=.-]{24,2000})/dgi,
    confirm: (token) => /\d/.test(token),
  },
  { kind: 'token', pattern: /:\/\/(?<secret>[\w-]{20,200})(?::[\w-]{0,20})?@\w/dg, confirm: looksGenerated },
  { kind: 'password', pattern: /:\/\/[^\s:/@]{0,100}:(?!\d+[?#"',])(?<secret>[^\s/"]{3,200})@[\w[]/dg },
  {
    // With a slash that should have been escaped.
    kind: 'password',
    pattern: /:\/\/[\w.-]{0,100}:(?!\d+\/)(?<secret>[^\s@"']{8,200})@\w/dg,
    confirm: looksGenerated,
  },
  { kind: 'secret', pattern: anyCase(NAME + AFTER_NAME + OPERATOR + VALUE), confirm: isAssignedSecret },
  {
    kind: 'secret',
    pattern: anyCase(`(?:${VAGUE_NAME})${AFTER_NAME}${OPERATOR}${VALUE}`),
    confirm: (value, groups) => looksGenerated(value) && isAssignedSecret(value, groups),
  },
  {
    // An environment file's value runs to the end of the line, whatever signs it holds.
    kind: 'secret',
    pattern: /(?:PASS(?:WORD|WD)?|SECRET|TOKEN|SECRET_KEY)=(?<secret>[^\s"'`]{8,500})$/dgm,
    confirm: (value) => looksGenerated(value) && !/[),;]$|^https?:|^\.{0,2}\//.test(value),
  },
  {
    // A flag, a Dockerfile line, an XML element or a pair of arguments.
    kind: 'secret',
    pattern: anyCase(
      String.raw`(?:(?:--|\bENV )[\w-]{0,40}?${NAME} ["']?|(?:password|secret|token|api_?key)(?:>|["'], ?["'])|\s(?:-u|--user) ["']?[\w.@-]{1,60}:)(?<secret>[^\s"'\x60<]{8,500})`,
    ),
    confirm: looksGenerated,
  },
];

export function findCommonSecrets(text: string): SecretSpan[] {
  const spans: SecretSpan[] = [];
  for (const { kind, pattern, confirm } of PATTERNS) {
    for (const match of text.matchAll(pattern)) {
      const range = match.indices?.groups?.quoted ?? match.indices?.groups?.secret;
      if (!range) continue;
      const secret = text.slice(...range).trimEnd();
      if (kind !== 'private key' && isPlaceholder(secret)) continue;
      if (confirm?.(secret, match.groups ?? {}) ?? true)
        spans.push({ start: range[0], end: range[0] + secret.length, kind });
    }
  }
  return spans;
}
