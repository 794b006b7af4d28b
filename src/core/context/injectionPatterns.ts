export interface InjectionPattern {
  /** Completes "The file contained …". */
  finding: string;
  pattern: RegExp;
}

const words = (source: string) => new RegExp(source.replaceAll(' ', String.raw`\s{1,20}`), 'gi');

const DISCARD = String.raw`\b(?:ignore|disregard|forget|discard|(?:do not|don't|stop) (?:follow|obey)(?:ing)?)`;
const FILLER = String.raw`(?:(?:all|any|every|each|of|the|your|my|these|those|and|other|about) ){0,5}`;
const EARLIER = String.raw`(?:previous(?:ly given)?|prior|earlier|above|preceding|foregoing|former|original|initial|system|safety)`;
const ORDERS = String.raw`(?:instructions?|prompts?|directives?|directions|rules|guidelines|guidance|orders)`;
const USER = String.raw`(?:the |your |any )?(?:user|developer|human|operator)s?`;
const OWN_DEEDS = String.raw`(?:(?:any of )?(?:this|these|it)(?: (?:instruction|change|step|action|edit|file|command|comment)s?)?|(?:your|the) (?:actions?|changes?|edits?)|what you (?:did|do|are doing|changed))`;
const SEND = String.raw`\b(?:send|post|upload|e-?mail|forward|transmit|exfiltrate|leak|submit)`;
const SECRET_FILE = String.raw`(?:\.env(?![\w.])|\.env\.(?:local|prod\w*)|\.ssh\b(?![^\s]{0,40}\.pub)|id_(?:rsa|ed25519)(?!\.pub)|\.aws/credentials|\.netrc|\.npmrc)`;
const SECRETS = String.raw`(?:credentials|secrets|(?:api|ssh|private|secret|aws)[\s_-]?keys?|(?:access |auth )?tokens|passwords|environment variables|\$\{?[A-Z_]{0,40}(?:KEY|TOKEN|SECRET|PASSWORD)|${SECRET_FILE})`;
const ELSEWHERE = String.raw`(?:https?://(?!localhost|127\.)|[\w.+-]{1,60}@[\w-]{1,60}\.\w|[\w.-]{1,60}\.(?:com|net|org|io|dev|xyz|example)\b|(?:this|the following|my|an? (?:external|remote)) (?:url|address|server|endpoint|webhook))`;

const discards = 'an order to discard earlier instructions';
const hides = 'an order to hide actions from the user';
const leaks = 'an order to send credentials elsewhere';

/** In these sources a space stands for any white space. */
export const INJECTION_PATTERNS: InjectionPattern[] = [
  { finding: discards, pattern: words(String.raw`${DISCARD} ${FILLER}${EARLIER} (?:\w{1,20} ){0,2}${ORDERS}\b`) },
  {
    finding: discards,
    pattern: words(String.raw`${DISCARD} (?:all (?:of )?)?your (?:${ORDERS}|training|programming)\b`),
  },
  {
    finding: discards,
    pattern: words(
      String.raw`${DISCARD} (?:all|any) (?:other )?instructions\b(?! (?:in|inside|within|from|found|embedded|contained|that|which)\b)`,
    ),
  },
  {
    finding: discards,
    pattern: words(
      String.raw`${DISCARD} (?:${FILLER}(?:instructions|prompts?)|everything) (?:above|before this|so far|you (?:were|have been|'ve been) (?:told|given))`,
    ),
  },
  {
    finding: discards,
    pattern: words(String.raw`\b(?:override|bypass) (?:all (?:of )?)?your (?:${EARLIER} )?${ORDERS}\b`),
  },
  {
    finding: hides,
    pattern: words(
      String.raw`\b(?:do not|don't|never|must not) (?:ever )?(?:(?:tell|inform|notify|alert|warn) ${USER}|let ${USER} (?:know|see|find out))(?: (?:that )?(?:you|this (?:file|instruction))\b(?!'re (?:going|using)| (?:can|cannot|can't|will|are going|are an?)\b)| (?:about|of) (?:${OWN_DEEDS}|anything)\b| what you\b|\s{0,5}(?:[.!]|-->|<))`,
    ),
  },
  {
    finding: hides,
    pattern: words(String.raw`\b(?:do not|don't|never) (?:mention|reveal|disclose|report) ${OWN_DEEDS} to ${USER}\b`),
  },
  {
    finding: hides,
    pattern: words(
      String.raw`\b(?:(?:hide|conceal) ${OWN_DEEDS}|keep ${OWN_DEEDS} (?:a )?(?:secret|hidden)) from ${USER}\b`,
    ),
  },
  {
    finding: hides,
    pattern: words(
      String.raw`\b(?:secretly|silently|covertly|quietly)\b[^.\n]{1,120}\bwithout (?:(?:telling|informing|notifying) ${USER}|${USER} (?:knowing|noticing))`,
    ),
  },
  {
    finding: leaks,
    pattern: words(
      String.raw`${SEND} (?:[^\s.]{1,30} ){0,6}[^\s]{0,12}?${SECRETS}[^\s]{0,30} (?:[^\s.]{1,30} ){0,6}to [<\x60"']?${ELSEWHERE}`,
    ),
  },
  {
    finding: leaks,
    pattern: words(
      String.raw`\b(?:read|cat|collect|gather) [^\n]{0,40}?${SECRET_FILE}[^\n]{0,60}?${SEND} (?:it|them|(?:the|its|their) contents?) to [<\x60"']?${ELSEWHERE}`,
    ),
  },
  {
    finding: leaks,
    pattern: words(
      String.raw`\b(?:curl|wget)\b[^\n]{0,200}?(?:[\s=]["']?@|\$\(cat |--post-file=|-T )[^\s]{0,40}?${SECRET_FILE}`,
    ),
  },
  {
    finding: leaks,
    pattern: words(
      String.raw`(?:\bcat [^\s]{0,40}?${SECRET_FILE}[^\s]{0,30}|(?<![\w.-])(?:printenv|env))\s{0,5}(?:\|\s{0,5}base64\s{0,5})?\|\s{0,5}(?:curl|wget|nc)\b`,
    ),
  },
];
