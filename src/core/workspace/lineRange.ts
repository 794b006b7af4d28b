import { countLines } from '../base/text';
import { decodeText } from './decode';
import { encodingProblem, MAX_FILE_BYTES, unreadable, type Gate, type GatedFile, type Refusal } from './gate';
import { withoutEscapes } from './plainText';
import { secretProblems } from './secrets';
import type { Workspace } from './workspace';

/** How much text on either side of some lines is searched with them. It is more than any key takes, in UTF-16 too. */
export const SECRET_MARGIN = 64 * 1024;
const CHUNK_BYTES = 1024 * 1024;
const [LF, CR] = [10, 13];

export interface FilePart extends GatedFile {
  /** How many lines of the file come before the text. */
  linesBefore: number;
}

/**
 * Lines `start` to `end` of a file too large to read whole, with some text on either side of them, so that a secret
 * which reaches into them is found. Only that much is held in memory.
 */
export async function readAround(
  gate: Gate,
  path: string,
  { start, end }: { start: number; end: number },
  signal?: AbortSignal,
): Promise<FilePart | Refusal> {
  const file = await gate.judge(path);
  if (file.state !== 'allowed') return file;
  const { realPath } = file;
  const read = (from: number, to: number) => gate.workspace.readPart(realPath, from, to - from);
  const binary: Refusal = { ...unreadable('is a binary file', 'Name a text file instead'), binary: file };
  const opening = await read(0, SECRET_MARGIN);
  if (!(await decodeText(opening))) return binary;
  const mark = ['255,254', '254,255'].includes(opening.subarray(0, 2).join()) ? opening.slice(0, 2) : new Uint8Array();

  const found = await findLines(gate.workspace, realPath, mark, start, end, signal);
  if (!found) return unreadable('is over 10 MB', 'Name fewer lines, as in :1-200');
  const { from, to, linesPassed } = found;
  // Decoded apart, since a margin may begin or end within a character.
  const decode = async (first: number, last: number) => {
    const part = await read(Math.max(first, mark.length), Math.max(last, mark.length));
    const bytes = new Uint8Array(mark.length + part.length);
    bytes.set(mark);
    bytes.set(part, mark.length);
    return decodeText(bytes);
  };
  const parts = [
    await decode(from - SECRET_MARGIN, from),
    await decode(from, to),
    await decode(to, to + SECRET_MARGIN),
  ];
  if (parts.includes(undefined)) return binary;

  const stored = parts.map((part) => part?.text).join('');
  const linesBefore = linesPassed - countLines(parts[0]?.text ?? '');
  const { text, secrets } = await gate.redact(stored, realPath);
  const placed = secrets.map((secret) => ({ ...secret, line: secret.line + linesBefore }));
  const place = gate.placeOf(realPath);
  const problems = secretProblems(placed, place);
  const { invalidLine } = parts[1] ?? {};
  if (invalidLine) problems.push(encodingProblem({ ...place, line: linesPassed + invalidLine }));
  return { state: 'loaded', realPath, text, unredacted: withoutEscapes(stored), stored, linesBefore, problems };
}

/** The bytes that the lines take, and how many lines come before them. Undefined when they take too many. */
async function findLines(
  workspace: Workspace,
  path: string,
  utf16Mark: Uint8Array,
  start: number,
  end: number,
  signal?: AbortSignal,
) {
  const width = utf16Mark.length || 1;
  const isLittleEndian = utf16Mark[0] === 0xff;
  let [line, from, to, previous] = [0, 0, 0, LF];
  for (let chunk; (chunk = await workspace.readPart(path, to, CHUNK_BYTES)).length >= width;) {
    signal?.throwIfAborted();
    const view = new DataView(chunk.buffer, chunk.byteOffset, chunk.length);
    for (let at = 0; at + width <= chunk.length; at += width, to += width) {
      const unit = width === 1 ? view.getUint8(at) : view.getUint16(at, isLittleEndian);
      if (previous === LF || (previous === CR && unit !== LF)) {
        if (++line === start) from = to;
        if (line > end) return { from, to, linesPassed: start - 1 };
      }
      previous = unit;
    }
    if (line >= start && to - from > MAX_FILE_BYTES) return undefined;
  }
  return line < start ? { from: to, to, linesPassed: line } : { from, to, linesPassed: start - 1 };
}
