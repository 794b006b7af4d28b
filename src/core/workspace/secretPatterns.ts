/** Secrets that need no name: their own shape, or the command around them, gives them away in any file. */

import { Threshold, isExpression, isPlaceholder, isSecret, looksGenerated, namesASecret } from './secretValues';

export interface SecretSpan {
  start: number;
  end: number;
  kind: string;
}

interface Pattern {
  kind: string;
  /** Its `secret` group is what gets hidden. */
  pattern: RegExp;
  confirm?: (secret: string) => boolean;
}

const KEY_START = String.raw`-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\n){0,40}`;

/** The password that follows `lead`, with or without quotes. */
const argument = (lead: string, threshold: Threshold = Threshold.anyValue): Pattern => ({
  kind: 'password',
  pattern: new RegExp(String.raw`${lead}\\?["']?(?<secret>[^\s"'\x60\\-][^\s"'\x60\\]{3,200})`, 'dg'),
  confirm: (value) =>
    isSecret(value, threshold) && !namesASecret(value) && !(/[.([]/.test(value) && isExpression(value)),
});
const SAME_COMMAND = String.raw`\b(?:[^\n|;]|\\\n){0,200}?\s`;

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
    pattern:
      /\b(?:Bearer|Authorization["'\]]{0,2}(?::|,| =)? ["']?(?:Basic|Token|Bot|ApiKey)) (?<secret>[\w+/=.~-]{12,2000})/dgi,
    confirm: looksGenerated,
  },
  { kind: 'token', pattern: /:\/\/(?<secret>[\w-]{20,200})(?::[\w-]{0,20})?@\w/dg, confirm: looksGenerated },
  { kind: 'password', pattern: /:\/\/[^\s:/@]{0,100}:(?!\d+[?#"',])(?<secret>[^\s/"]{3,200})@[\w[]/dg },
  {
    // With a slash that should have been escaped.
    kind: 'password',
    pattern: /:\/\/[\w.-]{0,100}:(?!\d+\/)(?<secret>[^\s@"']{8,200})@\w/dg,
    confirm: looksGenerated,
  },
  // The addresses of Go's MySQL driver and of Oracle are no URLs.
  { kind: 'password', pattern: /\w:(?!\/\/)(?<secret>[^\s"'`]{3,200})@(?:tcp|unix)\(/dg },
  { kind: 'password', pattern: /\b(?:jdbc:oracle:\w{3,4}:|sqlplus (?:-\w )?)\w{1,60}\/(?<secret>[^\s@"']{3,200})/dg },
  { kind: 'token', pattern: /(?<!\d)\d{8,10}:(?<secret>AA[\w-]{30,40})/dg },
  {
    kind: 'token',
    pattern:
      /(?:hooks\.slack\.com\/\w{1,20}|discord(?:app)?\.com\/api\/webhooks)\/[\w/]{5,40}\/(?<secret>[\w-]{20,100})/dg,
  },
  { kind: 'token', pattern: /[?&](?:sig|X-Amz-Signature)=(?<secret>[\w%+/=-]{20,200})/dg, confirm: looksGenerated },
  argument(String.raw`\b(?:mysql|mariadb)[a-z-]{0,10}${SAME_COMMAND}-p`),
  argument(
    String.raw`\b(?:sshpass|(?:docker|podman|az|oc|cf|registry) login|mongo(?:sh|dump|restore)?)${SAME_COMMAND}-p ?`,
    Threshold.notJustWords,
  ),
  argument(String.raw`\bredis-cli${SAME_COMMAND}-a `),
  argument(String.raw`\b(?:sqlcmd|bcp|mosquitto_[ps]ub)${SAME_COMMAND}-P ?`),
  argument(String.raw`\bldap[a-z]{3,6}${SAME_COMMAND}-w `),
  argument(String.raw`\bgh secret set${SAME_COMMAND}(?:--body[ =]|-b ?)`),
  argument(String.raw`\becho (?:-n )?(?=[^\n|]{4,200}\|[^\n|]{0,200}(?:--password-stdin|sudo -S|chpasswd))`),
  argument(String.raw`\bConvertTo-SecureString (?:-String )?(?=["'])`),
  argument(String.raw`\s-pass(?:in|out)? pass:`),
  argument(String.raw`\s(?:-u ?|--user[ =])["']?[\w.@-]{1,60}:`, Threshold.notJustWords),
  argument(String.raw`\b(?:IDENTIFIED|identified) (?:(?:WITH|with) \w{1,40} )?(?:BY|by) (?=\\?["'])`),
  // The last of a login's arguments, after the user.
  argument(
    String.raw`(?:[aA]uth|[lL]ogin|[cC]redentials?|[cC]onnect(?:ion)?|PDO)(?: ?[=:] ?)?[([](?:[^\n(),]{1,100}, ?){1,2}(?=["'][^\s"']{1,200}["'][,)\]])`,
    Threshold.notJustWords,
  ),
];

export function findShapedSecrets(text: string): SecretSpan[] {
  const spans: SecretSpan[] = [];
  for (const { kind, pattern, confirm } of PATTERNS) {
    for (const match of text.matchAll(pattern)) {
      const range = match.indices?.groups?.secret;
      if (!range) continue;
      const secret = text.slice(...range).trimEnd();
      if (kind !== 'private key' && isPlaceholder(secret)) continue;
      if (confirm?.(secret) ?? true) spans.push({ start: range[0], end: range[0] + secret.length, kind });
    }
  }
  return spans;
}

/** In order, and joined where they overlap. */
export function withoutOverlaps(spans: SecretSpan[]): SecretSpan[] {
  const result: SecretSpan[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else result.push({ ...span });
  }
  return result;
}
