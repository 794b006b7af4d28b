import { coversPath } from '../context/globs';
import { TRUNCATION_MARKER } from '../context/markers';
import { nameOfPath } from '../references/locate';
import { listFiles } from '../workspace/listing';
import { childOf } from '../workspace/paths';
import { linesWithin, parameters, ToolError, type Tool, type ToolHost } from './tool';

const MAX_MATCHES = 200;
const MAX_FILE_BYTES = 1024 * 1024;
const FILES_AT_ONCE = 16;
const CHARACTERS_AROUND = 100;
const MARKER_TOKENS = 40;

export const searchFiles: Tool = {
  name: 'search_files',
  description: 'Find the lines that hold a text, in any letter case. It is not a regular expression.',
  parameters: parameters(['text'], { text: ['string', 'On one line'], glob: ['string', 'Such as src/**/*.ts'] }),

  async run(input, host) {
    const wanted = input.text('text').toLowerCase();
    if (!wanted.trim() || wanted.includes('\n')) throw new ToolError('"text" must be some text on one line.');
    const files = await filesMatching(input.text('glob', ''), host);

    const matches: string[] = [];
    let searched = 0;
    let tooLarge = 0;
    for (; searched < files.length && matches.length <= MAX_MATCHES; searched += FILES_AT_ONCE) {
      host.signal?.throwIfAborted();
      const batch = await Promise.all(
        files.slice(searched, searched + FILES_AT_ONCE).map((file) => matchesIn(file, wanted, host)),
      );
      tooLarge += batch.filter((found) => !found).length;
      matches.push(...batch.flatMap((found) => found ?? []));
    }
    const shown = linesWithin(matches.slice(0, MAX_MATCHES), host.resultTokens - MARKER_TOKENS, host.count);
    if (shown.length < matches.length)
      shown.push(`${TRUNCATION_MARKER}: more lines match. Narrow the text or the glob]`);
    if (matches.length === 0) shown.push(`No line matches in ${files.length} files.`);
    if (tooLarge > 0) shown.push(`Files over 1 MB were not searched: ${tooLarge}.`);
    return { text: shown.join('\n') };
  },
};

async function filesMatching(glob: string, { gate, folders, signal }: ToolHost): Promise<string[]> {
  const files: string[] = [];
  for (const { name, path } of folders) {
    const covers = (file: string) => coversPath([glob, `${glob}/`], file, gate.workspace);
    for (const file of await listFiles(gate, path, signal)) {
      if (!glob || covers(file) || (folders.length > 1 && covers(`${name}/${file}`))) files.push(childOf(path, file));
    }
  }
  return files;
}

/** Undefined for a file that is too large. */
async function matchesIn(file: string, wanted: string, host: ToolHost): Promise<string[] | undefined> {
  const { gate } = host;
  if (((await gate.workspace.stat(file))?.size ?? 0) > MAX_FILE_BYTES) return undefined;
  const plain = await gate.readUnredacted(file);
  // Matching again after redaction keeps the model from guessing at a secret.
  const read =
    plain.state === 'loaded' && plain.text.toLowerCase().includes(wanted) ? await gate.read(file) : undefined;
  if (read?.state !== 'loaded') return [];
  const name = nameOfPath(host, file);
  const matches = read.text.split('\n').flatMap((line, index) => {
    const at = line.toLowerCase().indexOf(wanted);
    if (at < 0) return [];
    const around = line.slice(Math.max(0, at - CHARACTERS_AROUND), at + wanted.length + CHARACTERS_AROUND);
    return `${name}:${index + 1}: ${around.trim().toWellFormed()}`;
  });
  return matches.slice(0, MAX_MATCHES + 1);
}
