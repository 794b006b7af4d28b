import { decodeText } from '../../workspace/decode';
import { MAX_FILE_BYTES } from '../../workspace/gate';
import { foldName } from '../../workspace/paths';
import { SUBMODULE_MODE, type Side } from './changes';
import type { Repository } from './repository';

/** A version's unredacted text, with its lines numbered as git numbers them, or why there is none. */
export type Content = { text: string } | { text?: undefined; note: string };

const BATCH_BYTES = 32 * 1024 * 1024;
const [LF, CR, SPACE] = [10, 13, 32];
const TOO_LARGE = { note: 'over 10 MB' };

/** Reads many versions with few calls of git. */
export async function readSides(repository: Repository, sides: Side[]): Promise<Map<Side, Content>> {
  const ids = sides.flatMap(({ blob, mode }) => (blob && mode !== SUBMODULE_MODE ? blob : []));
  const blobs = await readBlobs(repository, [...new Set(ids)]);
  const contents = new Map<Side, Content>();
  for (const side of sides) {
    if (side.mode === SUBMODULE_MODE) contents.set(side, { note: 'a repository of its own' });
    else if (side.blob) contents.set(side, blobs.get(side.blob) ?? { note: 'not in this clone' });
    else contents.set(side, await readFromDisk(repository, side.path));
  }
  return contents;
}

async function readFromDisk(repository: Repository, relative: string): Promise<Content> {
  const path = repository.pathOf(relative);
  const verdict = await repository.gate.judge(path);
  if (verdict.state !== 'allowed') return { note: verdict.state };
  // Compared loosely, because a disk may spell a name in another case or normal form than git does.
  if (foldName(verdict.realPath) !== foldName(path)) return { note: 'a symbolic link' };
  if (verdict.size > MAX_FILE_BYTES) return TOO_LARGE;
  const bytes = await repository.gate.readBytes(path);
  return 'state' in bytes ? { note: bytes.state } : contentOf(bytes);
}

async function readBlobs(repository: Repository, ids: string[]): Promise<Map<string, Content>> {
  const contents = new Map<string, Content>();
  if (ids.length === 0) return contents;
  const batches: string[][] = [];
  let room = 0;
  for (const line of (await repository.run(['cat-file', '--batch-check'], { input: `${ids.join('\n')}\n` })).split(
    '\n',
  )) {
    const [id = '', type, size] = line.split(' ');
    if (type !== 'blob') continue;
    if (Number(size) > MAX_FILE_BYTES) {
      contents.set(id, TOO_LARGE);
      continue;
    }
    if (Number(size) >= room) {
      batches.push([]);
      room = BATCH_BYTES;
    }
    room -= Number(size);
    batches.at(-1)?.push(id);
  }
  for (const batch of batches) {
    const output = await repository.run(['cat-file', '--batch'], {
      input: `${batch.join('\n')}\n`,
      encoding: 'latin1',
    });
    let at = 0;
    for (const id of batch) {
      const start = output.indexOf('\n', at) + 1;
      const bytes = new Uint8Array(Number(output.slice(at, start).split(' ')[2]));
      for (let index = 0; index < bytes.length; index++) bytes[index] = output.charCodeAt(start + index);
      contents.set(id, await contentOf(bytes));
      at = start + bytes.length + 1;
    }
  }
  return contents;
}

export async function contentOf(bytes: Uint8Array): Promise<Content> {
  // To git a lone carriage return ends no line.
  const isUtf16 = bytes[0] === 0xff || bytes[0] === 0xfe;
  const hasReturns = !isUtf16 && bytes.includes(CR);
  const aligned = hasReturns ? bytes.map((byte, at) => (byte === CR && bytes[at + 1] !== LF ? SPACE : byte)) : bytes;
  return (await decodeText(aligned)) ?? { note: 'binary' };
}
