/** A file that a recorded text may have come from. */
export interface RuleCandidate {
  file: string;
  /** As it is today: whole, and without its header. */
  texts: string[];
  /** Whether the assistant would load it today, would load it but for another file, or does not look for it. */
  standing: 'expected' | 'hidden' | 'foreign';
}

export interface MatchedRule {
  file: string;
  text: string;
  /** Only most of its lines were found, as when it was changed since, or cut. */
  isInferred?: boolean;
}

/** A stretch of recorded text that no file has claimed. */
interface Stretch {
  lines: string[];
  isAmongPrompt?: boolean;
}

/** Fewer characters in common may be chance. */
const LEAST_SHARED = 20;

const linesOf = (text: string): string[] => text.split('\n').flatMap((line) => line.trim() || []);
const lengthOf = (lines: string[]): number => lines.reduce((sum, line) => sum + line.length, 0);

/** The files whose text stands in a record that gives no names, and the text that is left over. */
export function matchRules(
  recorded: { text?: string; isAmongPrompt?: boolean }[],
  candidates: RuleCandidate[],
): { matched: MatchedRule[]; rest: string } {
  const stretches: Stretch[] = recorded.map(({ text = '', isAmongPrompt }) => ({
    lines: linesOf(text),
    isAmongPrompt,
  }));
  const matched = new Map<string, MatchedRule>();

  function claim(candidate: RuleCandidate, find: typeof wholeIn, isInferred?: boolean): void {
    for (const text of matched.has(candidate.file) ? [] : candidate.texts) {
      const own = linesOf(text);
      for (const [at, stretch] of own.length > 0 ? stretches.entries() : []) {
        const span = find(stretch.lines, own);
        if (!span) continue;
        const parts = [stretch.lines.slice(0, span[0]), stretch.lines.slice(span[1])];
        stretches.splice(at, 1, ...parts.map((lines) => ({ ...stretch, lines })));
        const found = isInferred ? stretch.lines.slice(...span).join('\n') : text;
        return void matched.set(candidate.file, { file: candidate.file, text: found, isInferred });
      }
    }
  }

  // The longest goes first, since a short file may be a part of it.
  const longestFirst = candidates.toSorted((a, b) => lengthOf(b.texts) - lengthOf(a.texts));
  const of = (standing: RuleCandidate['standing']) => longestFirst.filter((each) => each.standing === standing);
  const lookedFor = [...of('expected'), ...of('hidden')];
  for (const candidate of lookedFor) claim(candidate, wholeIn);
  for (const candidate of lookedFor) claim(candidate, mostlyIn, true);
  const isLeftOver = ({ lines, isAmongPrompt }: Stretch) => lines.length > 0 && !isAmongPrompt;
  for (const candidate of stretches.some(isLeftOver) ? of('foreign') : [])
    claim(candidate, (lines, own) => (lines.length === own.length ? wholeIn(lines, own) : undefined));
  return {
    matched: candidates.flatMap(({ file }) => matched.get(file) ?? []),
    rest: stretches
      .filter(isLeftOver)
      .flatMap(({ lines }) => lines)
      .join('\n'),
  };
}

function wholeIn(lines: string[], own: string[]): [number, number] | undefined {
  const start = lines.findIndex((_, at) => own.every((line, offset) => lines[at + offset] === line));
  return start < 0 ? undefined : [start, start + own.length];
}

/** From the first line that they share to the last, if they share more than half of the shorter. */
function mostlyIn(lines: string[], own: string[]): [number, number] | undefined {
  const known = new Set(own);
  // A cut may fall inside the last line.
  const isShared = (line: string, at: number) =>
    known.has(line) ||
    (at === lines.length - 1 && known.has(lines[at - 1] ?? '') && own.some((whole) => whole.startsWith(line)));
  const shared = lengthOf(lines.filter(isShared));
  if (shared < LEAST_SHARED || shared * 2 <= Math.min(lengthOf(lines), lengthOf(own))) return undefined;
  return [lines.findIndex(isShared), lines.findLastIndex(isShared) + 1];
}
