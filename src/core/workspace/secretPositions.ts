/** Where a value may stand, seen from its name. A line may open with a diff's sign. */

import { Threshold } from './secretValues';

export interface ValuePosition {
  /** Matches from the end of the name to the start of the value. */
  lead: RegExp;
  /** Must match the end of the line before the name, or the name itself. */
  before?: RegExp;
  name?: RegExp;
  threshold: Threshold;
  /** How a value without quotes is read. Without this, it needs quotes. */
  bare?: 'assigned' | 'argument' | 'element' | 'word';
}

const { raw } = String;
const lead = (source: string) => new RegExp(source, 'iy');

const GAP = raw`[ \t]{0,120}`;
export const NEXT_LINE = raw`${GAP}\r?\n[+-]?${GAP}`;
const ANY_GAP = raw`(?:${NEXT_LINE}|${GAP})`;
const QUOTE = raw`\\?["'\x60]`;
/** The end of a quoted, indexed or bold name. */
const CLOSE = raw`(?:${QUOTE}\]?|\]|\*\*)?`;
const TYPE = raw`(?:\[\w{0,20}\]|[?!]?${GAP}: ?(?:&'static )?[\w&.<>[\]?]{1,40}(?: \| \w{1,20})?(?= =)| (?:string|text|as string|n?varchar\(\d+\))(?= :?=)| \{ get;[\w ;]{0,20}\})?`;
const ASSIGN = raw`${CLOSE}${TYPE}${GAP}(?:=>|<-|(?:[:?]|\|\||\?\?)?=(?![=~])|:(?![:/]))(?:\*\*(?= ))?`;
const STRING = raw`${QUOTE}[^\n"'\x60]{0,200}${QUOTE}`;
const FALLBACK = raw`${ANY_GAP}(?:\|\||\?\?|\?:|or\b|\.(?:unwrap_or(?:_else)?|orElse|getOrElse|default)\((?:\|_?\| )?|\| ?default\(|\{(?= ?["']))${ANY_GAP}`;
const BETWEEN_FIELDS = raw`${GAP}[,{]?${ANY_GAP}`;
const OTHER_FIELD = raw`${QUOTE.replace(']', ']?')}(?:type|description|sensitive|secret|noecho|required|nullable|enabled)${CLOSE}${GAP}[:=]${GAP}(?:${STRING}|[\w][^\n,"]{0,200})`;
const VALUE_FIELD = raw`(?:${QUOTE}|--)?(?:parameter|default|\w{1,20}:)?(?:value|default)${CLOSE}(?:${GAP}(?:=>|[:=])|(?<=--value) )${GAP}`;
/** The end of the name of a function whose first argument says what to look for. */
const LOOKS_UP = raw`(?:\b(?:get|find|query|read|lookup)\w{0,30}|\b(?:pop|fetch|select|locator|header|cookie)|env|value|param)`;
const READS_SETTINGS =
  /(?:env\w*|define|property|fetch|config|settings?|setdefault|put\w*|set)(?:\.\w+)?\(\s*(?:["':][\w.:]*)?$/i;

/** The first that leads to a secret counts. */
export const POSITIONS: ValuePosition[] = [
  // ${NAME:-value}
  { before: /\$\{[\w.]*$/, lead: lead(':?[-=]|:(?![?+])'), threshold: Threshold.anyValue, bare: 'argument' },
  // user, name = "user", "value"
  { before: /^[+-]?\s*\w+, $/, lead: lead(` = ${STRING}, `), threshold: Threshold.anyValue },
  // name: &anchor value
  { lead: lead(raw`${CLOSE}: (?:&[\w-]{1,60}|!!\w{1,20}) `), threshold: Threshold.anyValue, bare: 'argument' },
  // name = value, and "name": "value"
  { lead: lead(ASSIGN + GAP), threshold: Threshold.anyValue, bare: 'assigned' },
  // name = ${OTHER:-value}
  {
    lead: lead(raw`${ASSIGN}${GAP}["']?\$\{[\w.]{1,60}:[-=]?(?![?+])`),
    threshold: Threshold.anyValue,
    bare: 'argument',
  },
  // name = (↵ "value", name={"value"}, and name = Secret("value")
  {
    lead: lead(
      raw`${ASSIGN}${GAP}(?:\(|\\(?=\s)|(?<==)\{|(?:new )?(?:\w{0,20}(?:Secret|String)(?:Str)?|\[\]byte|Some|Buffer\.from|String::from)\()?${ANY_GAP}(?!${STRING}${GAP}[:=])`,
    ),
    threshold: Threshold.anyValue,
  },
  // name = anything("value"), and name = ["value"]
  {
    lead: lead(raw`${ASSIGN}${GAP}(?:(?:new )?[\w.:]{1,60}(?<!${LOOKS_UP})\(|\[)${ANY_GAP}`),
    threshold: Threshold.generated,
  },
  // name = Field(default="value")
  { lead: lead(raw`${ASSIGN}${GAP}[\w.]{1,60}\(${ANY_GAP}default ?[=:] ?`), threshold: Threshold.notJustWords },
  // name = getenv("OTHER", "value"), and name = env.OTHER || "value"
  {
    lead: lead(
      raw`${ASSIGN}${GAP}[\w.:$]{1,60}(?:[([]${STRING}(?:,${GAP}(?:default ?[=:] ?)?|[)\]]${FALLBACK})|${FALLBACK})`,
    ),
    threshold: Threshold.notJustWords,
  },
  // env.NAME || "value"
  { lead: lead(raw`${CLOSE}\)?${FALLBACK}`), name: /^[A-Z\d_]+$/, threshold: Threshold.anyValue },
  // getenv("NAME", "value")
  {
    before: READS_SETTINGS,
    lead: lead(raw`${CLOSE},${ANY_GAP}(?:default(?:Value)? ?[=:] ?)?`),
    threshold: Threshold.anyValue,
  },
  { lead: lead(raw`${QUOTE}(?:,| to )${ANY_GAP}(?:default ?[=:] ?)?`), threshold: Threshold.notJustWords },
  // setName("value"), and name == "value"
  { name: /^(?:set|with)/i, lead: lead(raw`\(${ANY_GAP}`), threshold: Threshold.notJustWords },
  { lead: lead(raw`${CLOSE}(?:\(|\.equals\(|${GAP}[!=]==?|\)?${FALLBACK})${GAP}`), threshold: Threshold.notJustWords },
  // name: NAME ↵ value: value
  {
    lead: lead(raw`${CLOSE}:?${BETWEEN_FIELDS}(?:${OTHER_FIELD}${BETWEEN_FIELDS}){0,4}${VALUE_FIELD}`),
    threshold: Threshold.anyValue,
    bare: 'assigned',
  },
  // <name>value</name>, and <key>name</key><string>value</string>
  {
    before: /<[\w:.]*$|<[^<>]*(?:name|key|id)=["'][\w.:]*$/i,
    lead: lead(raw`["']?(?: [^<>\n]{0,120})?(?<!/)>${ANY_GAP}(?:<value>)?(?:<!\[CDATA\[)?`),
    threshold: Threshold.anyValue,
    bare: 'element',
  },
  { lead: lead(raw`</(?:key|name)>${ANY_GAP}<(?:string|value)>`), threshold: Threshold.anyValue, bare: 'element' },
  // --name value
  {
    name: /^-{1,3}[a-z]/i,
    before: /(?:^|[\s"'`[])$/,
    lead: lead(raw`(?: \\${NEXT_LINE}|[ \t]{1,40}|${NEXT_LINE}- )(?!-)`),
    threshold: Threshold.anyValue,
    bare: 'argument',
  },
  // ENV NAME value, and PASSWORD 'value'
  {
    before: /\b(?:ENV|[sS]et[eE]nv|setx|set(?: -\w+)?|define) +[\w.]*$/,
    lead: lead('[ \t]{1,120}'),
    threshold: Threshold.anyValue,
    bare: 'argument',
  },
  { name: /^PASSWORD$/, lead: lead(" (?=[NE]?')"), threshold: Threshold.anyValue },
  // "name for staging: value", and "name (staging): value"
  { lead: lead(raw` (?:for [\w .@-]{1,40}|\([\w .@-]{1,40}\)): `), threshold: Threshold.notJustWords, bare: 'word' },
  // name value, "the name is value", and | name | value |. Here "pass" is a verb.
  {
    name: /^(?!pass$)/i,
    lead: lead(raw`${CLOSE}(?: is:?| ?\|)?[ \t]{1,120}`),
    threshold: Threshold.notJustWords,
    bare: 'word',
  },
];
