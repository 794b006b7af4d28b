import { countLines, plural } from '../../base/text';
import { missedPlaces, notesOnMissed } from '../../workspace/gaps';
import type { Gate } from '../../workspace/gate';
import { listFiles, type Gap } from '../../workspace/listing';
import { childOf } from '../../workspace/paths';
import { invalid, refused } from '../failures';
import { locate } from '../locate';
import type { Resolver } from '../reference';
import { shownPath } from '../roots';
import { outline, type FolderTreeRow } from './folderTree';

const MAX_COUNTED_BYTES = 1024 * 1024;

export const resolveFolder: Resolver = async (written, host) => {
  const { gate, signal } = host;
  const { path, reference } = await locate(written, host);
  const folder = await gate.judge(path);
  if (folder.state !== 'allowed') return refused(folder, reference, host);
  if (folder.kind !== 'directory') return invalid(reference, 'is not a folder. Use @file: for a file');

  const gaps: Gap[] = [];
  const files = await listFiles(gate, folder.realPath, signal, gaps);
  const lines = [`${shownPath(host, folder.realPath)}/ (${plural(files.length, 'file')})`];
  const rows = outline(files);
  for (const row of rows) {
    signal?.throwIfAborted();
    lines.push('  '.repeat(row.depth + 1) + (await describe(gate, folder.realPath, row)));
  }
  lines.push(...notesOnMissed(await missedPlaces(gate, folder.realPath, files, gaps)));
  return {
    state: 'loaded',
    reference: reference.text,
    key: `folder:${folder.realPath}`,
    folder: folder.realPath,
    content: lines.join('\n'),
    drawnFrom: rows.flatMap(({ file }) => (file === undefined ? [] : childOf(folder.realPath, file))),
  };
};

async function describe(gate: Gate, folder: string, { label, file }: FolderTreeRow): Promise<string> {
  if (file === undefined) return label;
  const path = childOf(folder, file);
  const verdict = await gate.judge(path);
  if (verdict.state === 'allowed' && verdict.size > MAX_COUNTED_BYTES)
    return `${label} (${plural(verdict.size, 'byte')})`;
  const read = await gate.readPlain(path, verdict);
  if (read.state === 'loaded') return `${label} (${plural(countLines(read.text), 'line')})`;
  return `${label} (${read.binary ? 'binary' : read.state})`;
}
