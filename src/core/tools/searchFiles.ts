import { isAbsolute } from 'pathe';
import * as z from 'zod';
import { TRUNCATION_MARKER } from '../base/markers';
import { messageOf } from '../base/problems';
import { plural } from '../base/text';
import { compileRegex } from '../codebase/lineSearch';
import { nameOfPath } from '../references/locate';
import { isInside, toCorePath } from '../workspace/paths';
import { defineTool, flagArgument, linesWithin, MARKER_TOKENS, textArgument, ToolError, type ToolHost } from './tool';

const MAX_MATCHES = 200;
const LONGEST_TEXT = 1000;
const LOOKS_LIKE_REGEX = /\w\|\w|\.[*+]|\\[bdsw.(]|^\^/;

export const searchFiles = defineTool({
  name: 'search_files',
  description: 'Find the lines that hold a text, in any letter case. With only a glob, find files by name.',
  input: z.object({
    text: textArgument('On one line').optional(),
    regex: flagArgument('The text is a regular expression (RE2)').optional(),
    glob: textArgument('Such as src/**/*.ts or *config*').optional(),
  }),
  label: { kind: 'search', verb: 'Search for', subject: ({ text, glob }) => text || glob },

  async run({ text = '', regex: isRegex, glob = '' }, host) {
    if (!text.trim() && !glob) throw new ToolError('Give "text" to find lines, or "glob" to find files.');
    if (text.includes('\n') || text.length > LONGEST_TEXT)
      throw new ToolError(`"text" must be one line of at most ${LONGEST_TEXT} characters.`);
    if (isRegex) await compileRegex(text).catch(refuseRegex);

    const search = { text, isRegex, glob: relativeGlob(glob, host), folders: host.folders, limit: MAX_MATCHES + 1 };
    const knownSecrets = host.gate.credentials?.known.all;
    const { lines, files, listed, tooLarge, notes } = await host.codebase.findLines(
      { ...search, knownSecrets },
      host.signal,
    );
    const matches = [
      ...listed.map((file) => ({ file, row: nameOfPath(host, file) })),
      ...lines.map(({ file, line, text }) => ({ file, row: `${nameOfPath(host, file)}:${line}: ${text}` })),
    ];
    const rows = matches.slice(0, MAX_MATCHES).map(({ row }) => row);
    const shown = linesWithin(rows, host.resultTokens - MARKER_TOKENS - host.count(notes.join('\n')), host.count);
    const drawnFrom = [...new Set(matches.slice(0, shown.length).map(({ file }) => file))];
    if (shown.length < matches.length)
      shown.push(`${TRUNCATION_MARKER}: more ${text ? 'lines' : 'files'} match. Narrow the search]`);
    if (files === 0) shown.push(`No file matches the glob.${glob.includes('*') ? '' : ' For part of a name, use *.'}`);
    else if (matches.length === 0) {
      const hint = !isRegex && LOOKS_LIKE_REGEX.test(text) ? ' For a regular expression, set "regex" to true.' : '';
      shown.push(`No line matches in ${plural(files, 'file')}.${hint}`);
    }
    if (tooLarge > 0) shown.push(`Text files over 1 MB were not searched: ${tooLarge}.`);
    return { text: [...shown, ...notes].join('\n'), drawnFrom };
  },
});

function refuseRegex(error: unknown): never {
  throw new ToolError(`"text" is not valid RE2, which has no lookaround or backreference: ${messageOf(error)}.`);
}

/** Models write absolute globs, and `.` for everything. */
function relativeGlob(glob: string, host: ToolHost): string {
  const path = toCorePath(glob);
  const isInFolder = host.folders.some((folder) => isInside(folder.path, path, host.gate.workspace.ignoresCase));
  const relative = isAbsolute(path) && isInFolder ? nameOfPath(host, path) : glob;
  return /^\.\/?$/.test(relative) ? '' : relative;
}
