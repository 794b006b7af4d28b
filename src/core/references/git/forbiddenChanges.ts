import { MAX_FILE_BYTES, type Gate } from '../../workspace/gate';
import { fileOf, sidesOf, SUBMODULE_MODE, type Change, type Side } from './changes';
import { contentOf, inBatches, inClone, readSides } from './contents';
import type { Repository } from './repository';

const MAX_COMPARED_FILES = 500;
const MAX_HELD_LINES = 4_000_000;

/** The hashes of a text's distinct lines, ascending. */
type Lines = Int32Array;

/**
 * Returns a test for the changes that may be shown. `history` holds related sets of changes: a path that any of them
 * moves to or from a forbidden one is hidden in all.
 */
export async function screenChanges(
  repositories: Repository[],
  history: Change[][],
): Promise<(change: Change) => boolean> {
  const changes = history.flat();
  const pathsOf = (change: Change) => [pathOf(change), pathOf(change.before ?? change)];
  const hidden = new Set<string>();
  const gates = new Map(changes.flatMap((change) => pathsOf(change).map((path) => [path, change.repository.gate])));
  for (const [path, gate] of gates) if (await isForbidden(gate, path)) hidden.add(path);
  const isHidden = (change: Change) => pathsOf(change).some((path) => hidden.has(path));

  const renames = changes.filter(({ before, path }) => before && before.path !== path);
  const followRenames = () => {
    for (let known = 0; known < hidden.size;) {
      known = hidden.size;
      for (const path of renames.filter(isHidden).flatMap(pathsOf)) hidden.add(path);
    }
  };
  followRenames();
  for (const path of await movedPaths(repositories, changes, isHidden)) hidden.add(path);
  followRenames();
  return (change) => !isHidden(change);
}

/** Absolute. An untracked folder's ends with a slash. */
const pathOf = ({ repository, path }: Change | Side) => repository.pathOf(path);

async function isForbidden(gate: Gate, path: string): Promise<boolean> {
  return (await gate.forbids(path.replace(/\/$/, ''), path.endsWith('/'))) !== undefined;
}

/** Git sees no rename in a plain `mv`, so lines are compared. Forbidden text is read for that alone. */
async function movedPaths(repositories: Repository[], changes: Change[], isHidden: (change: Change) => boolean) {
  const secret = changes.filter(isHidden);
  const open = changes.filter((change) => !isHidden(change) && !change.note);
  const moved = await unverifiablePaths(secret, open);

  const vanished = secret.flatMap(({ before, after }) => (before && !after ? before : []));
  for await (const secrets of linesOfSecrets(vanished)) {
    for await (const { path, before, after } of withLines(open.filter(({ after }) => after))) {
      const added = after.filter((line) => !holds(before, line));
      if (secrets.some((lines) => resemble(lines, added))) moved.push(path);
    }
  }

  const deleted = open.filter(({ before, after }) => before && !after);
  if (deleted.length === 0) return moved;
  const destinations = secret.flatMap(({ after }) => after ?? []);
  for (const holder of new Set([...repositories, ...deleted.map((change) => change.repository)]))
    destinations.push(...(await ignoredSecrets(holder)));
  for await (const secrets of linesOfSecrets(destinations)) {
    for await (const { path, before } of withLines(deleted))
      if (secrets.some((lines) => resemble(before, lines, true))) moved.push(path);
  }
  return moved;
}

/** A forbidden file that a partial clone lacks cannot be compared, so whatever may be its other name is hidden. */
async function unverifiablePaths(secret: Change[], open: Change[]): Promise<string[]> {
  const paths: string[] = [];
  for (const change of secret) {
    const [side, other] = sidesOf(change);
    if (!side?.blob || other || side.mode === SUBMODULE_MODE) continue;
    const counterparts = open.filter(
      ({ comparison, before, after }) => comparison === change.comparison && (change.before ? !before : !after),
    );
    if (counterparts.length > 0 && (await inClone(change.repository, [side])).length === 0)
      paths.push(...counterparts.map(pathOf));
  }
  return paths;
}

/** Forbidden files that `.gitignore` keeps out of the changes. */
async function ignoredSecrets(repository: Repository): Promise<Side[]> {
  const others = ['ls-files', '-z', '--others'];
  const paths: string[] = [];
  for (const path of await repository.list([...others, '--ignored', '--exclude-standard', '--directory'])) {
    if (paths.length >= MAX_COMPARED_FILES || !(await isForbidden(repository.gate, repository.pathOf(path)))) continue;
    paths.push(
      ...(path.endsWith('/') ? await repository.list([...others, '--', path]) : [path]).slice(0, MAX_COMPARED_FILES),
    );
  }
  return paths.map((path) => ({ repository, path, mode: '' }));
}

/** In groups that are small enough to hold in memory. */
async function* linesOfSecrets(sides: Side[]): AsyncGenerator<Lines[]> {
  const onDisk = sides.filter(({ blob, mode }) => !blob && mode !== SUBMODULE_MODE).slice(0, MAX_COMPARED_FILES);
  let group: Lines[] = [];
  let held = 0;
  for (const side of [...sides.filter(({ blob }) => blob), ...onDisk]) {
    const lines = distinctLines(await textOfSecret(side));
    if (lines.length > 0) group.push(lines);
    if ((held += lines.length) < MAX_HELD_LINES) continue;
    yield group;
    [group, held] = [[], 0];
  }
  if (group.length > 0) yield group;
}

async function textOfSecret(side: Side): Promise<string | undefined> {
  if (side.blob) return (await readSides([side])).get(side)?.text;
  const { workspace } = side.repository.gate;
  const path = fileOf(side);
  const info = await workspace.stat(path);
  if (info?.kind !== 'file' || info.realPath !== path || info.size > MAX_FILE_BYTES) return undefined;
  return (await workspace.readBytes(path).then(contentOf, () => undefined))?.text;
}

async function* withLines(changes: Change[]) {
  for await (const batch of inBatches(changes)) {
    const contents = await readSides(batch.flatMap(sidesOf));
    const linesIn = (side?: Side) => distinctLines(side && contents.get(side)?.text);
    for (const change of batch)
      yield { path: pathOf(change), before: linesIn(change.before), after: linesIn(change.after) };
  }
}

function distinctLines(text = ''): Lines {
  const hashes: number[] = [];
  for (const [line] of text.matchAll(/[^\n]+/g)) if (/[\p{L}\p{N}]/u.test(line)) hashes.push(hashOf(line.trim()));
  return Int32Array.from(hashes)
    .sort()
    .filter((hash, at, all) => hash !== all[at - 1]);
}

/** FNV-1a. A collision can only make two files seem more alike. */
function hashOf(line: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < line.length; at++) hash = Math.imul(hash ^ line.charCodeAt(at), 0x01000193);
  return hash;
}

function holds(lines: Lines, line: number): boolean {
  let [low, high] = [0, lines.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((lines[middle] ?? 0) < line) low = middle + 1;
    else high = middle;
  }
  return lines[low] === line;
}

/** Whether half of the original's lines are in the other, or, unless `wholly`, half of the other's are the original's. */
function resemble(original: Lines, other: Lines, wholly = false): boolean {
  const [fewer, more] = original.length < other.length ? [original, other] : [other, original];
  let shared = 0;
  for (const line of fewer) if (holds(more, line)) shared++;
  return shared > 0 && shared * 2 >= (wholly ? original : fewer).length;
}
