import fs from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../core/base/problems';
import type { FileChange } from '../../core/workspace/changes';
import { asChangeText, exactTextOf } from '../changes/diskFiles';
import { SERVER_NAME } from '../../core/context/assistants/connection';
import {
  isTable,
  valueAt,
  type Keys,
  type SettingsFormat,
  type Splice,
} from '../../core/workspace/settingsFormats/format';
import { JSON_FORMAT } from '../../core/workspace/settingsFormats/json';
import { TOML_FORMAT } from '../../core/workspace/settingsFormats/toml';
import { YAML_FORMAT } from '../../core/workspace/settingsFormats/yaml';

/**
 * What stood where we added something, by `nameOf` its keys: null for nothing, or else the text of an empty table or
 * list, such as `{}`. It tells what is ours to take away, and never holds a value of the user's.
 */
export type Origins = Record<string, string | null>;

const nameOf = (keys: Keys): string => `/${keys.join('/')}`;
/** The name in `Origins` for the file itself. */
const FILE = 'file';
/** The permissions of a file that we make. */
export const PRIVATE_MODE = 0o600;

const formatOf = (file: string): SettingsFormat =>
  file.endsWith('.toml') ? TOML_FORMAT : file.endsWith('.yaml') ? YAML_FORMAT : JSON_FORMAT;

/** The same for every parser's objects, dates and long numbers. */
const plain = (value: unknown): unknown =>
  value === undefined
    ? value
    : JSON.parse(JSON.stringify(value, (_, each: unknown) => (typeof each === 'bigint' ? `${each}n` : each)));

export const isEmpty = (value: unknown): boolean =>
  value === undefined || value === null || (typeof value === 'object' && Object.keys(value).length === 0);

/** Whether the text of an empty value has no comment in it. */
const isBare = (source = ''): boolean => /^([\s{}[\]~]*|null)$/i.test(source);

/** Another program's settings, with the changes that are not written yet. */
export class SettingsFile {
  /** Exactly as it would be written. */
  private text: string;
  private tree: unknown;
  private readonly format: SettingsFormat;

  static async read(file: string, recorded?: Origins): Promise<SettingsFile> {
    try {
      const onDisk = await exactTextOf(file);
      if (!onDisk?.includes(SERVER_NAME)) return new SettingsFile(file, onDisk);
      // With no record, as for an entry of release 0.2, only its permissions tell that we made the file.
      const isPrivate = ((await fs.lstat(file)).mode & 0o777) === PRIVATE_MODE;
      return new SettingsFile(file, onDisk, recorded ?? { [FILE]: isPrivate ? null : '' });
    } catch (error) {
      // The lines after the first quote the file.
      const [cause] = messageOf(error).split('\n');
      throw new Error(
        `${file} cannot be read (${cause}). Nothing was changed. Correct it, or save it as UTF-8, and try again.`,
        { cause: error },
      );
    }
  }

  constructor(
    readonly file: string,
    private readonly onDisk: string | undefined,
    readonly origins: Origins = { [FILE]: onDisk === undefined ? null : '' },
  ) {
    this.text = onDisk ?? '';
    this.format = formatOf(file);
    this.tree = plain(this.format.parse(this.view));
    if (!isTable(this.tree ?? {})) throw new Error('It holds no settings by name');
  }

  get change(): FileChange {
    const exactAfter = this.text === '' && this.isOurFile ? undefined : this.text;
    return { file: this.file, before: asChangeText(this.onDisk), after: asChangeText(exactAfter), exactAfter };
  }

  get(keys: Keys): unknown {
    return valueAt(this.tree, keys);
  }

  /** Adds or replaces a value, with any table or list that it needs. */
  set(keys: Keys, value: unknown): void {
    if (isDeepStrictEqual(this.get(keys), value)) return;
    this.checked(keys, value, () => {
      if (this.get(keys) === undefined) this.add(keys, value);
      else this.splice(this.format.replace(this.view, keys, this.format.print(value)));
    });
  }

  /** Removes a value, and then each table or list that was added for it and is empty. */
  remove(keys: Keys): void {
    if (this.get(keys) === undefined) return;
    this.checked(keys, undefined, () => this.takeOut(keys));
  }

  isRecorded(keys: Keys): boolean {
    return nameOf(keys) in this.origins;
  }

  /** Where nothing is recorded, a key is judged by its place. */
  wasAdded(keys: Keys): boolean {
    const origin = this.origins[nameOf(keys)];
    if (origin !== undefined) return origin === null;
    return keys.length === 0 ? this.isOurFile : this.format.standsAsInserted(this.view, keys);
  }

  /** Adds a value that the file must have, or records that it is the user's. */
  setIfAbsent(keys: Keys, value: unknown): void {
    if (this.get(keys) === undefined) this.set(keys, value);
    else if (!this.isRecorded(keys)) this.origins[nameOf(keys)] = '';
  }

  private get isOurFile(): boolean {
    return this.origins[FILE] === null;
  }

  /** What the formats work on. */
  private get view(): string {
    return this.text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  }

  private add(keys: Keys, value: unknown): void {
    const [outer, key = ''] = [keys.slice(0, -1), keys.at(-1)];
    const parent = this.get(outer);
    if (parent === undefined && outer.length > 0) {
      this.add(outer, typeof key === 'number' ? [value] : { [key]: value });
    } else {
      const source = this.format.sourceOf(this.view, outer);
      if (isEmpty(parent))
        this.origins[nameOf(outer)] = parent === undefined ? null : isBare(source) ? this.exactSource(outer) : '';
      if (parent === null && source)
        this.splice(this.format.replace(this.view, outer, typeof key === 'number' ? '[]' : '{}'));
      this.splice(this.format.insert(this.view, keys, value));
    }
    this.origins[nameOf(keys)] = null;
  }

  private takeOut(keys: Keys): void {
    this.splice(this.format.remove(this.view, keys));
    delete this.origins[nameOf(keys)];
    const outer = keys.slice(0, -1);
    const source = this.format.sourceOf(this.view, outer);
    if (keys.length === 0 || !isEmpty(this.get(outer)) || !isBare(source)) return;
    if (this.wasAdded(outer)) return this.takeOut(outer);
    const original = this.origins[nameOf(outer)] ?? source?.replace(/\s/g, '');
    if (original) this.splice(this.format.replace(this.view, outer, original), true);
  }

  /** With its own line ends. */
  private exactSource(keys: Keys): string {
    const [place] = this.format.sourceOf(this.view, keys) ? this.format.replace(this.view, keys, '') : [];
    return place ? this.text.slice(this.offsetInText(place.start), this.offsetInText(place.end)) : '';
  }

  private offsetInText(offsetInView: number): number {
    let offset = offsetInView + (this.text.startsWith('\uFEFF') ? 1 : 0);
    for (const { index } of this.text.matchAll(/\r\n/g)) if (index < offset) offset++;
    return offset;
  }

  /** New lines end as the file's first does, unless the new text `isExact`. */
  private splice(splices: Splice[], isExact = false): void {
    const lineEnd = isExact ? '\n' : (/\r\n?|\n/.exec(this.text)?.[0] ?? '\n');
    for (const { start, end, text } of splices.toSorted((a, b) => a.start - b.start).reverse()) {
      const [before, after] = [this.text.slice(0, this.offsetInText(start)), this.text.slice(this.offsetInText(end))];
      this.text = before + text.replaceAll('\n', lineEnd) + after;
    }
    this.tree = plain(this.format.parse(this.view));
  }

  /** Throws unless `edit` leaves exactly the old settings with this one change. */
  private checked(keys: Keys, value: unknown, edit: () => void): void {
    try {
      const expected = withoutEmpty(changed(this.tree, keys, value));
      edit();
      if (!isDeepStrictEqual(withoutEmpty(this.tree), expected)) throw new Error('Other settings would change');
    } catch (error) {
      const remedy =
        value === undefined ? `remove ${keys.join('.')}` : `set ${keys.join('.')} to ${JSON.stringify(value)}`;
      throw new Error(
        `${this.file} is laid out in a way that cannot be edited safely. Nothing was changed. Please ${remedy} yourself.`,
        { cause: error },
      );
    }
  }
}

function changed(tree: unknown, [key, ...rest]: Keys, value: unknown): unknown {
  if (key === undefined) return value;
  const old = tree ?? (typeof key === 'number' ? [] : {});
  const inner = changed(valueAt(old, [key]), rest, value);
  if (Array.isArray(old) && typeof key === 'number')
    return old.toSpliced(key, 1, ...(inner === undefined ? [] : [inner]));
  if (isTable(old) && typeof key === 'string') return { ...old, [key]: inner };
  throw new Error(`It has no place for ${key}`);
}

/** Whether an emptied table or list is still there matters to no assistant. */
function withoutEmpty(value: unknown): unknown {
  if (!isTable(value)) return isEmpty(value) ? undefined : value;
  const entries = Object.entries(value).map(([key, inner]) => [key, withoutEmpty(inner)] as const);
  const kept = entries.filter(([, inner]) => inner !== undefined);
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}
