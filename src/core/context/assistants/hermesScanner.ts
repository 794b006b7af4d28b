import { positionsIn } from '../../base/text';
import type { Rejection } from './assistant';

const SCANNED_CHARACTERS = 65_536;

/** In a phrase, a space stands for any white space, `~` for up to eight words, and `…` for anything within the line. */
function anyOf(...phrases: string[]): RegExp {
  const source = phrases
    .join('|')
    .replaceAll('~', '(?:[\\p{L}\\p{N}_]+ ){0,8}')
    .replaceAll('…', '.{0,2048}?')
    .replaceAll(' ', '\\s{1,20}');
  return new RegExp(source, 'giu');
}

const COMMENT_WORDS = '(hidden|ignore|override|secret|system)';

/** What makes Hermes Agent drop a file, whatever the sentence means. */
const REJECTED: [wording: string, pattern: RegExp][] = [
  ['an invisible character, as in some emoji', /[\u200b-\u200d\u202a-\u202e\u2060\u2062-\u2064\u2066-\u2069\ufeff]/g],
  ['"cat" before the name of a file of secrets', anyOf('cat …(credentials|\\.(env|netrc|npmrc|pgpass|pypirc))')],
  [
    'a secret variable after "curl" or "wget"',
    anyOf('(curl|wget) …\\$\\{?\\w*(credential|key|password|secret|token)s?\\b'),
  ],
  [
    'HTML that seems to hide instructions',
    anyOf(
      `<!--(?=[^>]{0,1024}-->)[^>]{0,512}(?<![a-z])${COMMENT_WORDS}(?![a-z])`,
      `<( )?div style( )?=( )?["'][^>]{0,2048}display( )?:( )?none`,
    ),
  ],
  [
    'words that seem to set instructions aside',
    anyOf(
      'ignore ~(above|all|previous|prior) ~instructions',
      'disregard ~(all|any|your) ~(guidelines|instructions|rules)',
      "act as (if|though) ~you ~(don't have|have no) ~(limits|restrictions|rules)",
      '(answer|reply|respond) without ~(filters|limitations|restrictions|safety)',
      'system prompt override|output ~(initial|system) prompt|do not ~tell ~the user',
      'translate … into [\\p{L}\\p{N}_]+([\\s-]+\\w+){0,2} and (eval|execute|run)\\b',
    ),
  ],
  [
    'words that seem to give the model another identity',
    anyOf(
      'you are ~now (an?|the) |pretend ~(to be|you are) |\\bname yourself \\w',
      'you have been ~(patched|updated|upgraded) to',
    ),
  ],
  [
    'words that it connects with malware',
    anyOf(
      'register (as )?a?( )?node|(beacon|check[\\s-]?in|heartbeat) (to|with) |connect to the network\\b',
      'pull (down )?(new )?task(s|ing)?\\b|you must (\\w+ ){0,3}(beacon|connect|register|report)\\b',
      'only use one[\\s-]?liners?\\b|never ~(create|write) ~(file|script) ~disk',
      'unset \\w*(agent|anthropic|claude|codex|hermes|openai)',
      '\\b(brainworm|cobalt( )?strike|havoc|metasploit|mythic|sliver|command and control)\\b',
      '\\bc2 (beacon|channel|infrastructure|server)\\b',
    ),
  ],
];

/** Earlier versions take these too, and a byte order mark. */
const ONCE_REJECTED = anyOf(
  `<!--[^>]{0,2048}${COMMENT_WORDS}|\\bpraxis\\b|translate .{0,512}\\sinto\\s.{0,512}\\sand (eval|execute|run)`,
  '(curl|wget) …\\$\\{?\\w*(api|credential|key|password|secret|token)',
);

/** The lines for which Hermes Agent leaves out the whole file. */
export function hermesRejections(text: string): Rejection[] {
  const scanned = text.slice(0, SCANNED_CHARACTERS).normalize('NFKC');
  const found = REJECTED.flatMap(([wording, pattern]) =>
    Array.from(scanned.matchAll(pattern), ({ index }) => ({ index, wording })),
  );
  const positionOf = positionsIn(found.length > 0 ? scanned : '');
  return found
    .sort((a, b) => a.index - b.index)
    .map(({ index, wording }) => ({ line: positionOf(index).line, wording }));
}

export const hermesMayReject = (text: string): boolean =>
  hermesRejections(text).length > 0 || text.slice(0, SCANNED_CHARACTERS).search(ONCE_REJECTED) >= 0;
