import fs from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../core/base/problems';
import { redactSecrets } from '../../core/workspace/secrets';
import { writeAtomically } from '../atomicWrite';
import { realPathOf } from '../diskWorkspace';
import { formatOfSettings, type Keys, type SettingsFormat } from './settingsFormats';

type Tree = Record<string | number, unknown>;

const isTree = (value: unknown): value is Tree => typeof value === 'object' && value !== null;

/** The same for every parser's objects and dates. */
const plain = (value: unknown): unknown => (value === undefined ? value : JSON.parse(JSON.stringify(value)));

const lineEndOf = (text: string) => ['\r\n', '\n', '\r'].find((end) => text.includes(end)) ?? '\n';

/** Or a change to a file of one line would show all of it twice. */
const inShortLines = (text: string) =>
  text
    .split('\n')
    .map((line) => (line.length > 200 ? line.replace(/,(?= *")/g, ',\n') : line))
    .join('\n');

/** Empty for a file that does not exist. Settings are never guessed at, since they are written back. */
async function textOf(file: string): Promise<string> {
  const bytes = await fs.readFile(file).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
  });
  return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes ?? undefined);
}

/** Another program's settings, with the changes that are not written yet. */
export class SettingsFile {
  private text: string;
  private readonly first: string;
  private readonly format: SettingsFormat;

  static async read(file: string): Promise<SettingsFile> {
    try {
      const settings = new SettingsFile(file, await textOf(file));
      const whole = settings.get([]) ?? {};
      if (!isTree(whole) || Array.isArray(whole)) throw new Error('It holds no settings by name');
      return settings;
    } catch (error) {
      // The lines after the first quote the file.
      const [cause] = messageOf(error).split('\n');
      throw new Error(
        `${file} cannot be read (${cause}). Nothing was changed. Correct it, or save it as UTF-8, and try again.`,
        { cause: error },
      );
    }
  }

  private constructor(
    readonly file: string,
    private readonly onDisk: string,
  ) {
    this.first = this.text = onDisk.replace(/^\uFEFF/, '').replaceAll(lineEndOf(onDisk), '\n');
    this.format = formatOfSettings(file);
  }

  get isChanged(): boolean {
    return this.text !== this.first;
  }

  get(keys: Keys): unknown {
    return keys.reduce<unknown>(
      (value, key) => (isTree(value) ? value[key] : undefined),
      plain(this.format.parse(this.text)),
    );
  }

  /** Undefined removes it. Throws unless the new text holds exactly the old settings with this one change. */
  set(keys: Keys, value: unknown): void {
    if (isDeepStrictEqual(this.get(keys), value)) return;
    const old = this.text;
    try {
      const expected = withoutEmpty(changed(this.get([]), keys, value));
      this.text = this.format.set(old, keys, value);
      if (!isDeepStrictEqual(withoutEmpty(this.get([])), expected)) throw new Error('Other settings would change');
    } catch (error) {
      this.text = old;
      const wish =
        value === undefined ? `remove ${keys.join('.')}` : `set ${keys.join('.')} to ${JSON.stringify(value)}`;
      throw new Error(
        `${this.file} is laid out in a way that cannot be edited safely. Nothing was changed. Please ${wish} yourself.`,
        { cause: error },
      );
    }
  }

  /** The change as a patch. The lines around it may hold other servers' keys. */
  async patch(): Promise<string> {
    const { createPatch } = await import('diff');
    const hunks = createPatch('', inShortLines(this.first), inShortLines(this.text), '', '', { context: 2 }).replace(
      /^[^]*?\n(?=@@)/,
      '',
    );
    return `${this.file}\n${(await redactSecrets(hunks, this.file)).text}`;
  }

  async write(): Promise<void> {
    if ((await textOf(this.file)) !== this.onDisk)
      throw new Error(`${this.file} changed meanwhile, so it was left alone. Try again.`);
    const mark = this.onDisk.startsWith('\uFEFF') ? '\uFEFF' : '';
    const text = this.text.replaceAll('\n', lineEndOf(this.onDisk));
    // People link such files to a repository of their own.
    const target = realPathOf(this.file);
    const old = await fs.stat(target).catch(() => undefined);
    await writeAtomically(target, mark + text);
    if (old) await fs.chmod(target, old.mode);
  }
}

function changed(tree: unknown, [key, ...rest]: Keys, value: unknown): unknown {
  if (key === undefined) return value;
  const old = tree ?? (typeof key === 'number' ? [] : {});
  if (!isTree(old) || Array.isArray(old) !== (typeof key === 'number')) throw new Error(`It has no place for ${key}`);
  const inner = changed(old[key], rest, value);
  return Array.isArray(old)
    ? old.toSpliced(Number(key), 1, ...(inner === undefined ? [] : [inner]))
    : { ...old, [key]: inner };
}

/** Whether an emptied table is still there differs between the formats, and to no assistant. */
function withoutEmpty(value: unknown): unknown {
  if (!isTree(value) || Array.isArray(value)) return value ?? undefined;
  const entries = Object.entries(value).map(([key, inner]) => [key, withoutEmpty(inner)] as const);
  const kept = entries.filter(([, inner]) => inner !== undefined);
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}
