/** The secrets that secretlint's recommended preset misses. */

export interface SecretSpan {
  start: number;
  end: number;
  kind: string;
}

interface Pattern {
  kind: string;
  /** Its `secret` group is what gets hidden. */
  pattern: RegExp;
  confirm?: (secret: string, groups: Record<string, string | undefined>) => boolean;
}

const PLACEHOLDER =
  /^[$%<{[(*]|\$\{|\{\{|\$\(|%s|\.\.\.|…|x{4}|\*{3}|your|example|sample|dummy|placeholder|change[-_]?(me|it|this)|replace|redacted|fake|[-_]here$|^(my|the|some|db|test|dev|user)?[-_]?(pass(word|wd)?|pwd|secret|token|key|postgres|string|true|false|null|none|undefined|required)$/i;
const SECRET_NAME = String.raw`pass(?:word|wd|phrase)|[_-]pwd|[_-]pass|secret|token|(?:api|access|secret|private|auth|signing|encryption)[_-]?key(?:_base)?`;
const WORDS_OF_CODE = /^[A-Za-z_][a-z]*\d{0,3}(?:[._-]+[A-Za-z]+\d{0,3}|[A-Z][a-z]{2,}\d{0,3}){0,12}$/;

export const isPlaceholder = (value: string): boolean => PLACEHOLDER.test(value);

function isAssignedSecret(value: string, { name = '', operator = '', quote }: Record<string, string | undefined>) {
  if (/^(https?:|\.{0,2}\/)/.test(value)) return false;
  const isPassword = /pass|pwd/i.test(name);
  const isMixed = /[a-z]/i.test(value) && /[\d!@#%^&*+]/.test(value);
  if (quote) return isPassword ? isMixed : isMixed && value.length >= 12 && !WORDS_OF_CODE.test(value);
  if (/[([]|^[&*@!]|::|->|\?\.|^\w+(\.[A-Za-z_]\w*)+!?$/.test(value)) return false;
  const isEnvironmentLine = operator === '=' && name === name.toUpperCase();
  if (isEnvironmentLine) return isPassword ? !/^[A-Z_]+$|^[a-z_]*password$/.test(value) : isMixed;
  if (operator.trim() === ':' && isPassword && /^[a-z]+\d+$/.test(value)) return !/^(u?int|float|bytes)/.test(value);
  return isMixed && value.length >= 8 && !WORDS_OF_CODE.test(value) && !/</.test(value);
}

const PATTERNS: Pattern[] = [
  {
    kind: 'private key',
    pattern:
      /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\n){0,40}(?<secret>(?:[\w+/=:, \t\n\\]|-(?!-)){40,20000})/dg,
    confirm: (body) => /[A-Za-z0-9+/]{32}/.test(body),
  },
  { kind: 'AWS key', pattern: /\b(?<secret>(?:AKIA|ASIA)[A-Z0-9]{16})\b/dg },
  { kind: 'Google key', pattern: /\b(?<secret>AIza[\w-]{35})(?![\w-])/dg },
  { kind: 'Stripe key', pattern: /\b(?<secret>[sr]k_live_[A-Za-z0-9]{16,200})/dg },
  { kind: 'API key', pattern: /(?<![\w-])(?<secret>sk-[\w-]{32,300})/dg, confirm: (key) => /[a-z0-9]{20}/i.test(key) },
  { kind: 'token', pattern: /(?<![\w-])(?<secret>eyJ[\w-]{10,2000}\.eyJ[\w-]{10,8000}\.[\w-]{20,2000})/dg },
  {
    kind: 'token',
    pattern: /\b(?:Bearer|Authorization: Basic) (?<secret>[\w+/=.-]{24,2000})/dg,
    confirm: (token) => /\d/.test(token),
  },
  { kind: 'password', pattern: /:\/\/[^\s:/@]{0,100}:(?<secret>[^\s/@]{3,200})@[\w[]/dg },
  {
    kind: 'secret',
    pattern: new RegExp(
      String.raw`(?<name>${SECRET_NAME})["']?(?<operator>[ \t]{0,20}(?::=|=>|[:=])[ \t]{0,20})` +
        String.raw`(?:(?<quote>["'])(?<quoted>[^\s"']{6,500})\k<quote>|(?<secret>[^\s"'\x60,;)}&=][^\s"'\x60,;)}&]{5,500}))`,
      'dgi',
    ),
    confirm: isAssignedSecret,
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
