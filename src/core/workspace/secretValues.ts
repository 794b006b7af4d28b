/** Tells a secret from a placeholder, a reference, a label or a piece of code. */

/** What a value must be to count as a secret. The surer its name and its position, the less is asked of it. */
export const Threshold = { anyValue: 0, notJustWords: 1, generated: 2 } as const;
export type Threshold = (typeof Threshold)[keyof typeof Threshold];

export const SHORTEST_SECRET = 4;

export const stricter = (a: Threshold, b: Threshold): Threshold => (a > b ? a : b);

const { raw } = String;
const oneOf = (words: string) => `(?:${words.trim().replace(/\s+/g, '|')})`;

const SECRET_WORD = oneOf('pass(?:word|wd|phrase)?s? pwd? secrets? tokens? keys? credentials?');
const STAND_IN = oneOf(`my the some an? db test(?:ing)? dev local user(?:name)? api access auth client app new old valid
  invalid wrong bad mock default postgres value foo bar baz`);
const SWITCH_OR_TYPE = oneOf(`true false yes no none null nil undefined empty unset unknown missing enabled disabled
  required optional read write inherit include omit always never auto latest off warn error fake unused ignored skipped not[-_]?(?:needed|set|used)
  prompt hidden masked encrypted hashed plain(?:text)?
  str(?:ing)? text number boolean integer object bearer basic todo tbd n/a (?:u?int|float|bytes|base|sha|utf-?|md)\\d+\\w*`);
const PLACEHOLDER = new RegExp(
  [
    raw`^(?:${STAND_IN}[-_ ]?){0,3}(?:${SECRET_WORD}[-_ ]?){0,2}$`,
    raw`^${SWITCH_OR_TYPE}$`,
    raw`^(.)\1+$|x{5}|\*{4}|\.\.\.|…|^-+BEGIN [A-Z ]+-+$|^(?:abc|xxx|prod|production|staging|development)$`,
    raw`(?:^|[-_ ])(?:your|fake|xxxx?|insert|todo)[-_ ]|^your|[-_ ]here$`,
    raw`example|sample|dummy|placeholder|change[-_ ]?(?:me|it|this)|replace|redacted`,
  ].join('|'),
  'i',
);
const INTERPOLATION =
  /[$#]\{[\w .:?!#/'"[\]()|-]{1,120}\}|\{\{[-\s]*[\w.$]|^\}\}|<%|\{%|%(?:\(\w+\)|\.\*)s|\\\([\w.]+\)/;
/** Each of these also describes some generated passwords. */
const REFERENCE = new RegExp(
  [
    raw`^[$%@*&!:~]{1,2}[({]?[A-Za-z_][\w.:/-]*[)}%@]?$|^\$\d$|\$[({]|\$[A-Z_]{3}|%[sdvr]\b|\{[\w.[\]()!:]*\}`,
    raw`^[<[{(].*[>\]})]$|^__\w+__$|^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$`,
    // A path or a version
    raw`^(?:\.{0,2}|~)/[\w.-]|^(?:[A-Za-z]:|%\w+%)\\|^[\w./-]+\.(?:txt|json|ya?ml|pem|key|crt|p12|md|html?|[jt]sx?)$|^[~^>=<v]*\d+\.[\dx]`,
  ].join('|'),
);
const ELSEWHERE =
  /^(?:[a-z][\w+]{1,20}:\/\/|(?:arn|vault|env|file|ssm|workspace|catalog|npm|github):|id=[\w-]+,(?:src|env)=|ENC[[(]|![A-Za-z]+ |\$\([\w./-]+ )/;
/** What a generator of tokens draws from. */
const ALPHABET =
  /^[_-]*(?:0?1?23456789(?:abcdef|ABCDEF)(?:[g-z]{15,20}|[G-Z]{15,20})|abcdefgh[i-z]{14,18}[A-Z\d]|ABCDEFGH[I-Z]{14,18}[a-z\d])/;
const TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:/;
const LABEL_WORD = new RegExp(
  raw`\b${oneOf(`${SECRET_WORD} the an? is are to of for in or not no your must use see de`)}\b|^[A-Z]|[.:?]$`,
);
const PASSWORD_ABROAD = /^(?:passwort|kennwort|wachtwoord|senha|salasana|parol[ae]|passord|adgangskode|heslo)$/i;
const NAME_OF_A_SECRET = new RegExp(raw`(?:^| )${SECRET_WORD}(?: |$)`);
const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const SHORT_WORD =
  /^(?:id|db|to|is|by|of|in|on|my|js|ui|jwt|ssh|ssl|tls|sql|xml|html|https?|csrf|ctx|cfg|pwd?|str|src)$/;

/** Chance does not spell these, as in `csrfmiddlewaretoken`. */
const WORDS_RUN_TOGETHER =
  /^[a-z_-]*(?:token|secret|passw(?:or)?d|[cx]srf|apikey)[a-z_-]*$|^(?=.*(?:Token|Secret|Password|ApiKey))[a-z]*(?:[A-Z][a-z]+)+(?:V?\d)?$/;
const SELECTOR = new RegExp(
  [
    raw`^[a-z]*(?:[#.][a-z][\w-]*)*\[[a-z][a-z-]+(?:[~|^$*]?=["'\\\w-]|\]$)`,
    raw`^(?:input|form|div)?[#.][a-z]+(?:(?:[-_]+|[.#]|::?)[a-z]+\d?)+$|^[#.][a-z]+(?:(?:[A-Z][a-z]+)+\d?)?$`,
    // What follows the colon in `.password:hover`
    raw`^(?:[#.]?[a-z-]+:)?(?:nth-[a-z-]+|not|has|is)\(|^(?:hover|focus(?:-\w+)?|active|before|after|(?:first|last)-child)(?:$|[{,:.])`,
  ].join('|'),
);
const REGULAR_EXPRESSION = /\[\^?(?:A-Z|a-z|0-9)|\\[sdw][*+]/;
const CLOUD_RESOURCE =
  /^(?:\/\/[\w.]+\/)?projects\/[^/]+\/(?:secrets|locations|serviceAccounts)\/|^@Microsoft\.KeyVault\(/;

const isPronounceable = (word: string) => word.length > 2 && /[aeiouy]/.test(word) && !/[^aeiouy]{5}|q[^ul]/.test(word);

export const wordsOf = (name: string): string[] => (name.match(PIECE) ?? []).map((word) => word.toLowerCase());

/** Such as WordPress's keys and salts, which hold spaces, brackets and every other sign. */
export function isNoise(value: string): boolean {
  if (value.length < 40 || !/[A-Z]/.test(value) || /[a-z]{7}|[^ -~]/.test(value)) return false;
  const signs = value.match(/[^A-Za-z\d ]/g) ?? [];
  const inWords = value.match(/[A-Za-z][a-z]{3,}|[A-Z]{5,}/g)?.join('') ?? '';
  return (
    new Set(signs).size >= 9 && inWords.length < value.length / 4 && /[a-z]/.test(value) && !/\\[dws].*\\/.test(value)
  );
}

/** Such as `e2e-crd-types`: a word among short parts. A generated part is long, or mixes letters and digits often. */
function isSlug(value: string): boolean {
  if (!/^[a-z\d]+(?:[-_.][a-z\d]+)+$/.test(value)) return false;
  const parts = value.split(/[-_.]/);
  const isWord = (part: string) => /^[a-z]{4,12}\d?$/.test(part) && isPronounceable(part);
  return parts.some(isWord) && parts.every((part) => part.length <= 4 || isWord(part));
}

/** Whether too little of it is words for a person to have made it up as a name. */
export function looksGenerated(value: string): boolean {
  if (value.length < 8 || /\s/.test(value) || !/[A-Za-z]/.test(value) || WORDS_RUN_TOGETHER.test(value)) return false;
  if (isSlug(value)) return false;
  const pieces = wordsOf(value);
  const lengthOf = (some: string[]) => some.join('').length;
  const words = pieces.filter((piece) => isPronounceable(piece) || SHORT_WORD.test(piece));
  if (lengthOf(pieces) < 6) return false;
  // Chance makes many words of three letters, and few longer ones.
  const long = words.filter((word) => word.length > 3 || SHORT_WORD.test(word));
  const changes = value.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])|[A-Z](?=[A-Z][a-z])/g)?.length ?? 0;
  const share = (lengthOf(words) + lengthOf(long)) / 2 / lengthOf(pieces);
  return share < 0.25 + Math.min(0.5, (1.5 * changes) / lengthOf(pieces));
}

/** Where a secret manager keeps a secret, such as `prod/db/password`. Base64 has slashes too, but no such words. */
function isResourcePath(value: string): boolean {
  if (CLOUD_RESOURCE.test(value)) return true;
  if (!/^[\w.-]+(?:\/[\w.-]+)+(?:[#:][\w-]+)?$/.test(value)) return false;
  const parts = value.split(/[/#:]/);
  const isWords = (part: string) =>
    /^(?:[A-Z]?[a-z]{2,}(?:[A-Z][a-z]{2,})*|[A-Z]{2,8}|v?\d+)(?:[._-][A-Za-z\d]+)*\d?$/.test(part);
  return (
    (parts.length > 2 || parts.some(namesASecret)) && parts.every((part) => isWords(part) && !looksGenerated(part))
  );
}

/** Whether it stands in for a secret, or says where to find one. */
export function isPlaceholder(value: string): boolean {
  if (PLACEHOLDER.test(value) || INTERPOLATION.test(value) || ELSEWHERE.test(value)) return true;
  if ([TIME, ALPHABET, REGULAR_EXPRESSION].some((pattern) => pattern.test(value)) || isResourcePath(value)) return true;
  return (REFERENCE.test(value) || SELECTOR.test(value)) && !looksGenerated(value);
}

/** Words for a reader. A passphrase has none of a sentence's small words. */
function isLabel(value: string): boolean {
  if (/\s/.test(value)) return LABEL_WORD.test(value) || /[^\w -]/.test(value);
  return PASSWORD_ABROAD.test(value) || (/[^ -~]/.test(value) && !/\d/.test(value));
}

/** Such as `current-password` or `newPassword2`. */
export function namesASecret(value: string): boolean {
  return (
    /^[\w.:/-]*[A-Za-z]\d?$/.test(value) && NAME_OF_A_SECRET.test(wordsOf(value).join(' ')) && !looksGenerated(value)
  );
}

const IDENTIFIER = raw`[$@#]{0,2}[A-Za-z_][\w$]*`;
const EXPRESSION = new RegExp(
  raw`^[-+!&*~([{<.]*${IDENTIFIER}(?:[?!]{0,2}(?:\.|->|::|[-+*/|=])${IDENTIFIER})*(?:[?!]*$|[?!]?\.?[([<{,;:)\]}])`,
);
const WORD_AND_NUMBER = /^[A-Za-z]{4,}\d+[!?]?$/;

/** Whether a value without quotes may be code. */
export function isExpression(value: string): boolean {
  return EXPRESSION.test(value) && !WORD_AND_NUMBER.test(value) && !looksGenerated(value);
}

export function isSecret(value: string, threshold: Threshold): boolean {
  if (isNoise(value)) return true;
  return value.length >= SHORTEST_SECRET && meets(threshold, value) && !isPlaceholder(value) && !isLabel(value);
}

function meets(threshold: Threshold, value: string): boolean {
  if (threshold === Threshold.anyValue) return /[A-Za-z\d]/.test(value);
  if (threshold === Threshold.generated) return value.length >= 12 && looksGenerated(value);
  return looksGenerated(value) || (/^\S{6,}$/.test(value) && /[A-Za-z]{2}/.test(value) && /[\d!@#$%^&*]/.test(value));
}
