/** One line of a passage, as the model wrote it and as the file has it. */
export interface LinePair {
  written: string;
  real: string;
}

export const indentOf = (line: string): string => line.slice(0, line.length - line.trimStart().length);

/**
 * A replacement's lines at the file's depth. Those that the model repeated stay as the file has them.
 * Undefined unless one rule turns every indentation that it wrote into the file's.
 */
export function reindented(pairs: LinePair[], lines: string[]): string[] | undefined {
  const filled = pairs.filter(({ real }) => real.trim());
  const levels = filled.map(({ written, real }) => ({ written: indentOf(written), real: indentOf(real) }));
  const convert = conversionFor(levels);
  if (levels.some(({ written, real }) => convert(written) !== real)) return undefined;
  // One line without its indentation does not tell whether the lines added to it have theirs.
  const isBare = levels.length === 1 && levels.every(({ written, real }) => !written && real);
  if (isBare && lines.some((line, at) => line.trim() && (at > 0 || indentOf(line)))) return undefined;

  const fitted: string[] = [];
  let next = 0;
  for (const line of lines) {
    const same = filled.findIndex(({ written }, at) => at >= next && written === line);
    const indent = line.trim() ? convert(indentOf(line)) : '';
    if (indent === undefined) return undefined;
    fitted.push(filled[same]?.real ?? indent + line.trimStart());
    next = Math.max(next, same + 1);
  }
  return fitted;
}

type Conversion = (indent: string) => string | undefined;

/** The passage was moved sideways as a whole, or has another unit, such as four spaces for a tab. */
function conversionFor(levels: LinePair[]): Conversion {
  if (levels.every(({ written, real }) => written === real)) return (indent) => indent;
  const [base = { written: '', real: '' }, ...rest] = levels.toSorted((a, b) => a.written.length - b.written.length);
  const deeper = rest.find(({ written }) => written !== base.written);
  const step = deeper
    ? { written: deeper.written.slice(base.written.length), real: deeper.real.slice(base.real.length) }
    : base;
  const changesCharacter = Boolean(step.written && step.real) && step.written[0] !== step.real[0];
  const changesUnit = changesCharacter || (deeper !== undefined && step.written !== step.real);
  const scaled: Conversion = (indent) => {
    const length = (indent.length * step.real.length) / step.written.length;
    const isWhole = Number.isInteger(length) && !indent.replaceAll(step.written.charAt(0), '');
    return isWhole && step.real ? step.real.charAt(0).repeat(length) : undefined;
  };
  if (changesUnit && scaled(base.written) === base.real) return scaled;
  if (changesUnit && !changesCharacter) return () => undefined;

  return (indent) => {
    // Nothing tells how far out a line is meant that lies outside the whole passage.
    if (!indent.startsWith(base.written)) return undefined;
    const more = indent.slice(base.written.length);
    const added = changesUnit ? scaled(more) : more;
    const mixesCharacters = !deeper && added && base.real && added[0] !== base.real[0];
    return added === undefined || mixesCharacters ? undefined : base.real + added;
  };
}

/**
 * Whether an exact match that leaves out `skipped`, the start of its line's indentation, can be replaced as written.
 * Only the replacement's first line gets that indentation.
 */
export function keepsDepth(skipped: string, oldText: string, newText: string): boolean {
  const [[oldFirst = '', ...oldRest], [newFirst = '', ...newRest]] = [oldText.split('\n'), newText.split('\n')];
  if (!oldFirst.trim()) return true;
  // What follows a removed line would inherit its indentation.
  if (!newText.trim()) return oldRest.length === 0;
  if (indentOf(newFirst) !== indentOf(oldFirst)) return false;
  const added = newRest.filter((line) => line.trim());
  if (added.length === 0) return true;
  if (indentOf(oldFirst)) return false;
  // The passage's other lines show that the model knows the real depth.
  if (oldRest.some((line) => line.trim())) return true;
  const opensBlock = /[:{[(]\s*$/.test(newFirst);
  return added.every((line) => line.startsWith(skipped)) && !(opensBlock && indentOf(added[0] ?? '') === skipped);
}
