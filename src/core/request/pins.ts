import { relative } from 'pathe';
import { formatReference } from '../references/format';
import { parseReferences } from '../references/grammar';
import { kindNamed } from '../references/kinds';
import { locate, locatePath, nameOfPath } from '../references/locate';
import { isPath, type LineRange, type Reference, type ReferenceHost } from '../references/reference';
import { ReferenceResolver } from '../references/resolve';
import { globMatcher, isGlob } from '../workspace/globs';
import { listFiles } from '../workspace/listing';
import { childOf, isInside, relativeInside } from '../workspace/paths';
import { withSlashes } from '../workspace/writtenPath';

/** A reference that goes with every request of a project. A file's or folder's value is its absolute path. */
export interface Pin {
  kind: string;
  value: string;
  range?: LineRange;
  readOnly: boolean;
  /** Of a pinned conversation, whose title may change. */
  chatId?: string;
}

type Folders = Pick<ReferenceHost, 'gate' | 'folders'>;

export const labelOfPin = (pin: Pin, host: Folders): string =>
  formatReference(isPath(pin) ? { ...pin, value: nameOfPath(host, pin.value) } : pin);

export const referenceOfPin = (pin: Pin, host: Folders): Reference => ({
  kind: pin.kind,
  value: pin.chatId ?? pin.value,
  ...(pin.chatId && { isId: true }),
  range: pin.range,
  text: labelOfPin(pin, host),
  offset: 0,
});

export const isSamePin = (a: Pin, b: Pin): boolean =>
  a.chatId && b.chatId
    ? a.chatId === b.chatId
    : a.kind === b.kind && a.value === b.value && a.range?.start === b.range?.start && a.range?.end === b.range?.end;

/** A pin that is there already keeps its place and takes the new `readOnly`. */
export const withPins = (pins: Pin[], added: Pin[]): Pin[] =>
  [...pins, ...added]
    .map((pin) => added.find((other) => isSamePin(pin, other)) ?? pin)
    .filter((pin, index, all) => all.findIndex((other) => isSamePin(pin, other)) === index);

const MOST_FROM_A_GLOB = 100;

const asPath = (value: string): Reference => ({ kind: 'path', value, text: value, offset: 0 });

/**
 * What a command's argument names. The `@` is optional before a path, and so are quotes around a single one. A glob
 * stands for the files that it matches now, or for those `among` these pins.
 */
export async function pinsNamedBy(argument: string, host: Folders, readOnly: boolean, among?: Pin[]): Promise<Pin[]> {
  if (argument && (await locate(asPath(argument), host)).inProject)
    return [await pinOf(asPath(argument), host, readOnly)];
  const words = argument.match(/(?:"[^"]*"|(?<![^\s:@])(?:'[^']*'|`[^`]*`)|\S)+/g) ?? [];
  const named = words.map(async (word) => {
    const reference = parseReferences(word.startsWith('@') ? word : `@file:${word}`)[0] ?? asPath(word);
    // The grammar takes a last `*` for Markdown.
    const glob = word.replace(/^@(file:)?/, '').replace(/^(["'`])(.*)\1$/, '$2');
    const isPattern = isPath(reference) && reference.kind !== 'folder' && isGlob(glob);
    if (!isPattern || (await isThere([asPath(glob), ...(glob.includes('*') ? [] : [reference])], host)))
      return pinOf(reference, host, readOnly);
    return (await filesMatching(glob, host, among)).map((value): Pin => ({ kind: 'file', value, readOnly }));
  });
  return (await Promise.all(named)).flat();
}

/** Brackets may be part of a name, as in `app/[id].tsx`. */
const isThere = async (readings: Reference[], host: Folders) =>
  (await Promise.all(readings.map((each) => locate(each, host)))).some(({ inProject }) => inProject);

async function pinOf(reference: Reference, host: Folders, readOnly: boolean): Promise<Pin> {
  const { kind, value, range } = reference;
  if (!isPath(reference) || !value) return { kind, value, range, readOnly };
  const { path } = await locate(reference, host);
  const verdict = await host.gate.judge(path);
  const isFolder = verdict.state === 'allowed' ? verdict.kind === 'directory' : kind === 'folder';
  return { kind: isFolder ? 'folder' : 'file', value: path, range, readOnly };
}

async function filesMatching(glob: string, host: Folders, among?: Pin[]): Promise<string[]> {
  const names = withSlashes(glob).split('/');
  const start = Math.max(0, names.findIndex(isGlob));
  const { path: folder } = await locatePath(asPath(names.slice(0, start).join('/') || '.'), host);
  const matches = globMatcher(names.slice(start).join('/'), host.gate.workspace.ignoresCase);
  const inside = among?.filter(isPath).flatMap(({ value }) => relativeInside(folder, value) ?? []);
  const found = (inside ?? (await listFiles(host.gate, folder))).filter((file) => matches(file));
  if (found.length === 0) throw new Error(`${glob} matches no ${among ? 'pin' : 'file'}, so nothing was changed.`);
  if (!among && found.length > MOST_FROM_A_GLOB)
    throw new Error(
      `${glob} matches ${found.length} files, and at most ${MOST_FROM_A_GLOB} are pinned at once. Narrow it, or use @codebase.`,
    );
  return found.map((file) => childOf(folder, file));
}

/** Why it could never be attached. What may work later, such as a file that awaits approval, can be pinned. */
export async function whyNotPinnable(pin: Pin, host: ReferenceHost): Promise<string | undefined> {
  const [attachment] = await new ReferenceResolver().resolve([referenceOfPin(pin, host)], host);
  const hopeless = ['file.missing', 'file.forbidden', 'reference.invalid'];
  if (attachment?.state === 'loaded') return undefined;
  return attachment?.problems.find(({ code }) => hopeless.includes(code))?.message;
}

/** A pin as an entry of the `context:` in `folder`. Undefined for one that would mean nothing to a teammate. */
export function entryOfPin(pin: Pin, folder: string, root: string): string | undefined {
  if (!isPath(pin)) return kindNamed(pin.kind)?.userOnly ? undefined : formatReference(pin);
  if (!isInside(root, pin.value)) return undefined;
  const value = (relative(folder, pin.value) || '.').replace(/^[~$@]|^null$/, './$&');
  return pin.range ? formatReference({ ...pin, value }) : value;
}
