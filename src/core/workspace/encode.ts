import { decodeText, decodeWithLineEnds, encodeAs } from './decode';

// Comparing is quadratic in this. Beyond it every line counts as new.
const MOST_EDITS = 2000;

/** `text`, which has `\n` line ends, in the encoding of a file. The lines that the file has keep their own ends. */
export async function encodeLike(file: Uint8Array, text: string): Promise<Uint8Array> {
  const decoded = await decodeText(file);
  if (decoded?.text === text) return file;
  if (!decoded || decoded.invalidLine) throw new Error('it is not Unicode text');
  return encodeAs(file, await withLineEndsOf(await decodeWithLineEnds(file), text));
}

/** A line that replaces another ends as that did, and one that is added ends as the line before it. */
async function withLineEndsOf(original: string, text: string): Promise<string> {
  const ends = original.match(/\r\n?|\n/g) ?? [];
  const [first = '\n'] = ends;
  if (ends.every((end) => end === first)) return text.replaceAll('\n', first);
  const { diffArrays } = await import('diff');
  const lines = text.split('\n');
  const runs = diffArrays(original.split(/\r\n?|\n/), lines, { maxEditLength: MOST_EDITS }) ?? [];
  const chosen: string[] = [];
  let at = 0;
  let replaced: string[] = [];
  for (const { added, removed, count } of runs) {
    const own = added ? replaced : ends.slice(at, (at += count));
    replaced = removed ? own : [];
    for (let line = 0; line < count && !removed; line++) chosen.push(own[line] ?? chosen.at(-1) ?? first);
  }
  return lines
    .map((line, index) => {
      if (index === lines.length - 1) return line;
      // After a lone `\r`, an empty line's `\n` would join it as one line end.
      if (!line && chosen[index - 1] === '\r' && chosen[index] === '\n') chosen[index] = '\r';
      return line + (chosen[index] ?? first);
    })
    .join('');
}
