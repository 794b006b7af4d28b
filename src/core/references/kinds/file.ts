import { basename } from 'pathe';
import { linesOf, plural, printable } from '../../base/text';
import { MAX_FILE_BYTES, unreadable, type GatedFile, type Refusal } from '../../workspace/gate';
import { readAround } from '../../workspace/lineRange';
import { isNotebook } from '../../workspace/notebook';
import { REDACTION_MARKER } from '../../workspace/secrets';
import { ambiguous, invalid, refused } from '../failures';
import { locate, nameOfPath } from '../locate';
import type { LineRange, Reference, ReferenceHost, Resolved, Resolver } from '../reference';
import { resolveBinary } from './binary';

export const resolveFile: Resolver = async (written, host) => {
  const { path, reference, namesakes } = await locate(written, host);
  if (namesakes && namesakes.length > 1) return ambiguous(reference, namesakes, host);
  const heading = namesakes ? `${reference.text} (${printable(nameOfPath(host, path))})` : reference.text;
  const { range } = reference;
  const fault = faultOfRange(reference);
  if (fault) return fault;

  const file = await readText(host, path, range);
  if (file.state === 'loaded') {
    const resolved = excerpt(file, reference);
    if (resolved.state !== 'loaded') return resolved;
    return { ...resolved, reference: heading, language: isNotebook(path) ? '' : fenceLanguageOf(path) };
  }
  if (file.binary) return { ...(await resolveBinary(host, file.binary)), reference: heading };
  const verdict = await host.gate.judge(path);
  if (verdict.state === 'allowed' && verdict.kind === 'directory') {
    return refused(unreadable('is a folder', 'Use @folder: for its tree'), reference, host);
  }
  return refused(file, reference, host);
};

export function faultOfRange(reference: Reference): Resolved | undefined {
  const { range } = reference;
  if (range && range.start < 1) return invalid(reference, 'starts at line 0. Count lines from 1');
  if (range && range.end < range.start) return invalid(reference, `is reversed. Write :${range.end}-${range.start}`);
  return undefined;
}

async function readText(
  { gate, signal }: ReferenceHost,
  path: string,
  range?: LineRange,
): Promise<GatedFile | Refusal> {
  const verdict = await gate.judge(path);
  const isLarge = verdict.state === 'allowed' && verdict.kind === 'file' && verdict.size > MAX_FILE_BYTES;
  if (!isLarge) return gate.read(path);
  // Its cells are known only once all of it is read.
  if ([path, verdict.realPath].some(isNotebook)) return unreadable('is a notebook of over 10 MB', 'Clear its outputs');
  return range
    ? readAround(gate, path, range, signal)
    : unreadable('is over 10 MB', 'Name a range of its lines, as in :1-200');
}

/** The lines of the reference's range, with the problems that lie in them. */
export function excerpt(file: GatedFile & { linesBefore?: number }, reference: Reference): Resolved {
  const { text, realPath, problems, linesBefore = 0 } = file;
  const lines = linesOf(text);
  const total = linesBefore + lines.length;
  const { start, end } = reference.range ?? { start: 1, end: Infinity };
  if (start > Math.max(total, 1)) {
    return invalid(reference, `starts past the end: the file has ${plural(total, 'line')}. Correct the range`);
  }
  const last = Math.min(end, total);
  const content = lines.slice(start - 1 - linesBefore, last - linesBefore).join('\n');
  return {
    state: 'loaded',
    key: `file:${realPath}:${start}-${last}`,
    content: lines.length > 0 ? `${content}\n` : '',
    firstLine: start,
    files: [realPath],
    problems: problems.filter(({ code, line = start }, index) => {
      if (code !== 'secret.redacted' || (line >= start && line <= last)) return true;
      // A key that starts above the range may reach into it.
      const isLastAbove = line < start && (problems[index + 1]?.line ?? Infinity) >= start;
      return isLastAbove && content.startsWith(REDACTION_MARKER);
    }),
  };
}

export function fenceLanguageOf(path: string): string {
  return (
    /\.([a-z][a-z\d+#]{0,11})$|^(dockerfile|makefile)$/.exec(basename(path).toLowerCase())?.slice(1).join('') ?? ''
  );
}
