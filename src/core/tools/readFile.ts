import * as z from 'zod';
import { TRUNCATION_MARKER } from '../base/markers';
import { isSent } from '../base/state';
import { linesOf } from '../base/text';
import { resolveFile } from '../references/kinds/file';
import { resolvePath } from '../references/kinds/path';
import {
  defineTool,
  lineArgument,
  linesWithin,
  MARKER_TOKENS,
  textArgument,
  ToolError,
  type UncheckedArguments,
} from './tool';

export const readFile = defineTool({
  name: 'read_file',
  description: 'Read a file a page at a time, or list a folder. Each line follows its number and a tab.',
  input: z.object({
    path: textArgument('Relative to the project'),
    start_line: lineArgument('From 1').optional(),
    end_line: lineArgument('Inclusive', Infinity).optional(),
  }),
  tidy: withLinesFromPath,
  label: { kind: 'read', verb: 'Read', subject: 'path' },

  async run({ path, start_line: start = 1, end_line: end = Infinity }, host) {
    if (start > end) throw new ToolError('"start_line" must not be after "end_line".');
    const range = start > 1 || end < Infinity ? { start, end } : undefined;
    const reference = { kind: 'file', value: path, text: path, offset: 0, range };
    const asText = { ...host, takesImages: false };
    const read = (await resolvePath(reference, asText, '')) ?? (await resolveFile(reference, asText, ''));
    const { content = '', files, drawnFrom, problems = [] } = read ?? {};
    if (!read || !isSent(read.state))
      return { text: problems.map(({ message }) => message).join('\n'), isError: true, problems };

    const { firstLine } = read;
    const lines = linesOf(content).map((line, at) => (firstLine ? `${firstLine + at}\t${line}` : line));
    const room = host.resultTokens - MARKER_TOKENS;
    const page = linesWithin(lines, room, host.count);
    if (page.length === lines.length)
      return { text: lines.join('\n') || '(The file is empty.)', files, drawnFrom, problems };
    const next = start + Math.max(page.length, 1);
    // No letter takes more than four tokens.
    const shown =
      page.length > 0
        ? page
        : [`${lines[0]?.slice(0, room / 4).toWellFormed()} ${TRUNCATION_MARKER}: the line is too long]`];
    const advice = firstLine
      ? `Read on with start_line ${next}; the last line is ${start + lines.length - 1}`
      : 'Name a folder further down';
    return { text: [...shown, `${TRUNCATION_MARKER}. ${advice}]`].join('\n'), files, drawnFrom, problems };
  },
});

/** Models copy `path:line` from a search or a citation. */
function withLinesFromPath(written: UncheckedArguments): UncheckedArguments {
  const [, path, start_line, end_line] = /^(?:@file:)?(.+?):(\d+)(?:-(\d+))?$/.exec(String(written.path)) ?? [];
  return path ? { start_line, end_line, ...written, path } : written;
}
