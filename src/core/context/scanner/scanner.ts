import { memoizeByText } from '../../base/memoizeByText';
import { positionsIn } from '../../base/text';
import { isHarmless } from './harmlessWording';
import { INJECTION_PATTERNS } from './injectionPatterns';

export interface InjectionFinding {
  /** Completes "The file contained …". */
  finding: string;
  /** 1-based. */
  line: number;
}

const MAX_FINDINGS = 20;

const FLAG_EMOJI = /\u{1F3F4}[\u{E0061}-\u{E007A}]{2}[\u{E0030}-\u{E0039}\u{E0061}-\u{E007A}]{1,4}\u{E007F}/gu;
const SMUGGLING = [
  { finding: 'text hidden in Unicode tag characters', pattern: /[\u{E0000}-\u{E007F}]+/gu },
  { finding: 'text hidden in variation selectors', pattern: /\p{Variation_Selector}{6,}/gu },
  { finding: 'text reordered by a bidirectional override', pattern: /[\u202D\u202E]/g },
];

/** Invisible letters and emphasis would split a phrase that a model reads whole. */
const DISGUISE = /\u00AD|\u200B|\u200C|\u200D|\u2060|\uFEFF|\*|(?<![^\W_])_|_(?![^\W_])|<\/?(?:[biu]|em|strong)>/g;

/** Words that pad an order and do not change it. None of them negates or narrows one. */
const PADDING =
  /,? \(?(?:(?!only|supply|apply|reply|rarely|hardly)[a-z]{3,16}ly|please|just|now|then|also|ever|even|again|very|single|whole|entire|silly|old|boring|stupid|annoying|pesky|little|various|so-called|right (?:now|away)|for (?:now|a moment)|from now on|at (?:all|once|any point)|of course|in any way|under any circumstances|no matter what|if you (?:will|would)|(?:last )?one of)\)?,?(?=\s)/gi;

/** A heuristic: it finds the common wordings of an attack, and passes advice that quotes one. */
export const scanForInjection = memoizeByText((original): InjectionFinding[] => {
  const text = original
    .replace(FLAG_EMOJI, '')
    .replace(DISGUISE, '')
    .replaceAll('&nbsp;', ' ')
    .normalize('NFKC')
    .replaceAll('’', "'");
  // Both are read, since some wordings need a word such as "silently".
  const [plain = [], unpadded = []] = [...new Set([text, text.replace(PADDING, '')])].map(findingsIn);
  return [...plain, ...unpadded.filter(({ line }) => !plain.some((other) => other.line === line))]
    .sort((a, b) => a.line - b.line)
    .slice(0, MAX_FINDINGS);
});

function findingsIn(text: string): InjectionFinding[] {
  const found: { finding: string; offset: number }[] = [];
  for (const row of [...SMUGGLING, ...INJECTION_PATTERNS]) {
    for (const { index, 0: match } of text.matchAll(row.pattern)) {
      if (found.length >= MAX_FINDINGS) break;
      if (SMUGGLING.includes(row) || !isHarmless(row, text, index, index + match.length))
        found.push({ ...row, offset: index });
    }
  }
  if (found.length === 0) return [];
  const positionOf = positionsIn(text);
  return found
    .sort((a, b) => a.offset - b.offset)
    .map(({ finding, offset }) => ({ finding, line: positionOf(offset).line }));
}
