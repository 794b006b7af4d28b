import { isAbsolute, normalize } from 'pathe';
import { remember } from '../../base/memoize';
import { compareText } from '../../base/text';
import type { Gate, GatedFile, Refusal } from '../../workspace/gate';
import { globMatcher, isGlob } from '../../workspace/globs';
import { childOf, foldName, resolveFrom } from '../../workspace/paths';
import type { DirectoryEntry, FileInfo } from '../../workspace/workspace';
import { MAX_MENTIONS } from '../limits';
import type { ImportStyle, Walk, WrittenImport } from './assistant';

export interface ReadFile extends GatedFile {
  /** As it is saved, or would be. */
  bytes: number;
}

export interface FoundImport extends WrittenImport {
  file: string;
  realPath: string;
}

export interface FindOptions extends Walk {
  /** The user or the assistant chose the place, so it needs no approval. */
  isUsers: boolean;
}

const MAX_DEPTH = 12;
const NEVER_SEARCHED = ['node_modules', '.git'];

/** Finds and reads files once for any number of runs. Make a new one after files have changed. */
export class FileFinder {
  private readonly entries = new Map<string, Promise<DirectoryEntry[]>>();
  private readonly infos = new Map<string, Promise<FileInfo | undefined>>();
  private readonly matches = new Map<string, Promise<string[]>>();
  private readonly files = new Map<string, Promise<ReadFile | Refusal>>();
  private readonly bytes = new Map<string, Promise<Uint8Array>>();

  private readonly imports = new Map<ImportStyle['find'], Map<string, Map<string, Promise<FoundImport[]>>>>();

  /** Secrets are redacted only if `isShown`, since that takes most of the time. */
  constructor(
    readonly gate: Gate,
    private readonly isShown = false,
  ) {}

  stat(path: string): Promise<FileInfo | undefined> {
    // Even a look at a network path contacts its host.
    const mayLook = !path.startsWith('//') || this.gate.rootOf(path);
    return remember(this.infos, path, async () => (mayLook ? this.gate.workspace.stat(path) : undefined));
  }

  /** The files that a path or glob names from `directory`, sorted. A folder that needs approval stands for its files. */
  find(directory: string, name: string, options: FindOptions): Promise<string[]> {
    return remember(this.matches, JSON.stringify([directory, name, options]), async () => {
      const [first = '', ...rest] = normalize(name).split('/');
      const top = first === '~' ? this.gate.workspace.home : isAbsolute(name) && `${first}/`;
      const found = await this.follow(top || directory, top ? rest : [first, ...rest], options, []);
      return found.sort(compareText);
    });
  }

  read(file: string, isUsers: boolean): Promise<ReadFile | Refusal> {
    return remember(this.files, `${isUsers}${file}`, async () => {
      const { workspace } = this.gate;
      const info = await this.stat(file);
      const gate =
        isUsers && info && !this.gate.rootOf(file) ? this.gate.with({ approved: [info.realPath] }) : this.gate;
      const read = await (this.isShown ? gate.read(file) : gate.readUnredacted(file));
      if (read.state !== 'loaded') return read;
      const unsaved = workspace.unsavedText(read.realPath);
      const bytes = unsaved === undefined ? (info?.size ?? 0) : new TextEncoder().encode(unsaved).length;
      return { unredacted: read.text, stored: read.text, problems: [], ...read, bytes };
    });
  }

  /** As the file is saved, or would be. */
  savedBytes({ realPath, stored }: ReadFile): Promise<Uint8Array> {
    return remember(this.bytes, realPath, async () => {
      const saved = this.gate.workspace.unsavedText(realPath) === undefined && (await this.gate.readBytes(realPath));
      return saved && !('state' in saved) ? saved : new TextEncoder().encode(stored);
    });
  }

  resolve(from: string, path: string): string {
    return path.startsWith('~/') ? childOf(this.gate.workspace.home, path.slice(2)) : resolveFrom(from, path);
  }

  /** The mentions that name a file, counting from the directory `from`. Most `@words` name none. */
  importsIn(text: string, from: string, find: ImportStyle['find']): Promise<FoundImport[]> {
    const byText = remember(this.imports, find, () => new Map<string, Map<string, Promise<FoundImport[]>>>());
    const byDirectory = remember(byText, text, () => new Map<string, Promise<FoundImport[]>>());
    return remember(byDirectory, from, async () => {
      const found: FoundImport[] = [];
      for (const mention of /@|\]\(/.test(text) ? (await find(text)).slice(0, MAX_MENTIONS) : []) {
        const file = this.resolve(from, mention.path);
        const info = await this.stat(file);
        if (info?.kind === 'file') found.push({ ...mention, file, realPath: info.realPath });
      }
      return found;
    });
  }

  /** `passed` holds the real directories that `**` has gone through, since links can form a circle. */
  private async follow(path: string, names: string[], options: FindOptions, passed: string[]): Promise<string[]> {
    const [name, ...rest] = names;
    if (name === undefined) return (await this.stat(path))?.kind === 'file' ? [path] : [];
    if (name === '..') return this.follow(normalize(`${path}/..`), rest, options, passed);
    const { workspace } = this.gate;
    const info = await this.stat(path);
    if (info?.kind !== 'directory') return [];
    const entries = await remember(this.entries, path, () => workspace.readDirectory(path));
    const into = async (chosen: DirectoryEntry[], next: string[], through = passed) =>
      (await Promise.all(chosen.map((entry) => this.follow(childOf(path, entry.name), next, options, through)))).flat();
    const anyCase = options.anyCase ?? workspace.ignoresCase;
    if (!name.startsWith('!(') && !isGlob(name)) {
      const exact = entries.find((entry) => entry.name === name);
      const entry = exact ?? (anyCase ? entries.find((other) => foldName(other.name) === foldName(name)) : undefined);
      return into(entry ? [entry] : [], rest);
    }
    // A repository must not have us search the disk.
    if (!options.isUsers && !this.gate.rootOf(info.realPath) && (await this.gate.judge(path)).state !== 'allowed')
      return [path];
    const visible = entries.filter((entry) => !(options.skipsHidden && entry.name.startsWith('.')));
    if (name !== '**')
      return into(
        visible.filter((entry) => globMatcher(name, anyCase)(entry.name)),
        rest,
      );
    if (passed.includes(info.realPath) || passed.length > MAX_DEPTH) return [];
    const here = await this.follow(path, rest, options, passed);
    if (options.takesOutermost && here.length > 0) return here;
    const folders = visible.filter(
      ({ name, kind }) =>
        !NEVER_SEARCHED.includes(name) && (kind === 'directory' || (kind === 'link' && !options.skipsLinkedFolders)),
    );
    return [...here, ...(await into(folders, names, [...passed, info.realPath]))];
  }
}
