import { remember } from '../../base/memoize';
import { decodeText } from '../../workspace/decode';
import { MAX_FILE_BYTES } from '../../workspace/gate';
import { foldName } from '../../workspace/paths';
import { fileOf, sidesOf, SUBMODULE_MODE, type Change, type Side } from './changes';
import type { Repository } from './repository';

/** A version's unredacted text, with its lines numbered as git numbers them, or why there is none. */
export type Content = { text: string } | { text?: undefined; note: string };

export const NOT_IN_CLONE = { note: 'not in this clone' };

const BATCH_BYTES = 4 * 1024 * 1024;
const BATCH_FILES = 50;
const [LF, CR, SPACE] = [10, 13, 32];
const TOO_LARGE = { note: 'over 10 MB' };

/** Runs of changes that share a comparison, and whose files together are small enough to hold in memory. */
export async function* inBatches(changes: Change[]): AsyncGenerator<Change[]> {
  const keyOf = ({ repository, comparison }: Change) => repository.prefix + JSON.stringify(comparison);
  for (let at = 0; at < changes.length; at += BATCH_FILES) {
    const some = changes.slice(at, at + BATCH_FILES);
    const sizes = await sizesOf(some.flatMap(sidesOf));
    let batch: Change[] = [];
    let room = BATCH_BYTES;
    for (const change of some) {
      change.repository.signal?.throwIfAborted();
      const size = sidesOf(change).reduce((sum, side) => sum + (sizes.get(side) ?? 0), 0);
      if (batch[0] && (size > room || keyOf(batch[0]) !== keyOf(change))) {
        yield batch;
        [batch, room] = [[], BATCH_BYTES];
      }
      batch.push(change);
      room -= size;
    }
    yield batch;
  }
}

/** The changes with a version of more than `maxBytes`. */
export async function ofLargeFiles(changes: Change[], maxBytes: number): Promise<Set<Change>> {
  const sizes = await sizesOf(changes.flatMap(sidesOf));
  return new Set(changes.filter((change) => sidesOf(change).some((side) => (sizes.get(side) ?? 0) > maxBytes)));
}

/** In bytes. A blob that the clone lacks has none. */
async function sizesOf(sides: Side[]): Promise<Map<Side, number>> {
  const sizes = new Map<Side, number>();
  for (const [repository, named] of storedByRepository(sides)) {
    const stored = await inClone(repository, named);
    const lines = (await repository.run(['cat-file', '--batch-check'], { input: idsOf(stored) })).split('\n');
    for (const [at, side] of stored.entries()) {
      const [, type, size] = lines[at]?.split(' ') ?? [];
      if (type === 'blob') sizes.set(side, Number(size));
    }
  }
  for (const side of sides.filter(({ blob }) => !blob))
    sizes.set(side, (await side.repository.gate.workspace.stat(fileOf(side)))?.size ?? 0);
  return sizes;
}

/** `cat-file` may fail whole for one blob that a partial clone lacks. */
export async function inClone(repository: Repository, stored: Side[]): Promise<Side[]> {
  if (!repository.isPartial) return stored;
  const listing = ['rev-list', '--objects', '--no-object-names', '--missing=allow-any', '--ignore-missing', '--stdin'];
  const present = new Set((await repository.run(listing, { input: idsOf(stored) })).split('\n'));
  return stored.filter(({ blob = '' }) => present.has(blob));
}

function storedByRepository(sides: Side[]): Map<Repository, Side[]> {
  const groups = new Map<Repository, Side[]>();
  for (const side of sides)
    if (side.blob && side.mode !== SUBMODULE_MODE) remember(groups, side.repository, () => []).push(side);
  return groups;
}

const idsOf = (sides: Side[]) => sides.map(({ blob }) => `${blob}\n`).join('');

/** Reads the versions of one batch with few calls of git. */
export async function readSides(sides: Side[]): Promise<Map<Side, Content>> {
  const contents = new Map<Side, Content>();
  const sizes = await sizesOf(sides.filter(({ blob }) => blob));
  const readable: Side[] = [];
  for (const side of sides) {
    const size = sizes.get(side);
    if (side.mode === SUBMODULE_MODE) contents.set(side, { note: 'a repository of its own' });
    else if (!side.blob) contents.set(side, await readFromDisk(side.repository, side.path));
    else if (size === undefined) contents.set(side, NOT_IN_CLONE);
    else if (size > MAX_FILE_BYTES) contents.set(side, TOO_LARGE);
    else readable.push(side);
  }
  for (const [repository, stored] of storedByRepository(readable)) {
    const output = await repository.run(['cat-file', '--batch'], { input: idsOf(stored), encoding: 'latin1' });
    let at = 0;
    for (const side of stored) {
      const start = output.indexOf('\n', at) + 1;
      const bytes = new Uint8Array(sizes.get(side) ?? 0);
      for (let index = 0; index < bytes.length; index++) bytes[index] = output.charCodeAt(start + index);
      contents.set(side, await contentOf(bytes));
      at = start + bytes.length + 1;
    }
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

export async function contentOf(bytes: Uint8Array): Promise<Content> {
  // To git a lone carriage return ends no line.
  const isUtf16 = bytes[0] === 0xff || bytes[0] === 0xfe;
  const hasReturns = !isUtf16 && bytes.includes(CR);
  const aligned = hasReturns ? bytes.map((byte, at) => (byte === CR && bytes[at + 1] !== LF ? SPACE : byte)) : bytes;
  return (await decodeText(aligned)) ?? { note: 'binary' };
}
