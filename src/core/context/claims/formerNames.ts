/** What git's history tells of a name that the code lacks. */
import { remember } from '../../base/memoize';
import { pauses } from '../../base/pauses';
import { MAX_SEARCHED_BYTES } from '../../codebase/index/indexedFile';
import { languageOf } from '../../codebase/languages/table';
import type { Gate } from '../../workspace/gate';
import { childOf } from '../../workspace/paths';
import type { GitOptions } from '../../workspace/workspace';
import { whenText, type DatedCommit } from '../checks/history';
import type { Refutation } from './claim';
import { holdsCode, isTestFile, withoutCommentLines, wordsOfCode, type CodeWords } from './codeWords';
import { definitionLineOf } from './definitions';

export interface OldFile {
  commit: string;
  path: string;
  blob: string;
}

const MOST_OLD_BYTES = 100 * 1024 * 1024;
const BATCH_BYTES = 8 * 1024 * 1024;
const MOST_HOLDERS = 6;
// No program of the repository's may run, and no setting may change what is parsed.
const PATCH = ['-p', '-U0', '--no-ext-diff', '--no-textconv', '--no-color', '--no-renames', '--relative'];

export class FormerNames {
  /** For each word that only tests have now, or nothing has, some old files that held it. */
  private readonly holders = new Map<string, OldFile[]>();
  private readonly readBlobs = new Set<string>();
  private readonly readCommits = new Map<string, Promise<boolean>>();
  private readonly ruleLogs = new Map<string, Promise<{ commit: string; added: string }[]>>();
  private readonly removals = new Map<string, Promise<Refutation | undefined>>();
  private room = MOST_OLD_BYTES;

  constructor(
    private readonly gate: Gate,
    private readonly head: string,
    private readonly words: CodeWords,
  ) {}

  /** The commit in which a rule first had `name`. The last one, if that is not committed. */
  async commitThatNamed(rulePath: string, name: string): Promise<string> {
    const log = await remember(this.ruleLogs, rulePath, async () => {
      const output = await this.git(['log', '--follow', ...PATCH, '-M', '--format=%x00%H', this.head, '--', rulePath]);
      return output
        .split('\0')
        .map((record) => ({
          commit: record.split('\n', 1)[0] ?? '',
          added: record.match(/^\+.*/gm)?.join('\n') ?? '',
        }));
    });
    return log.findLast(({ added }) => added.includes(name))?.commit ?? this.head;
  }

  /** Reads the files of a commit that differ from today's. False if there was no room for them, or git lacks some. */
  readCommit(commit: string): Promise<boolean> {
    return remember(this.readCommits, commit, async () => {
      const changes = await this.git([
        'diff-index',
        '-z',
        '--no-renames',
        '--relative',
        '--ignore-submodules',
        commit,
        '--',
      ]);
      const files = Array.from(
        changes.matchAll(/:100\d+ \d+ ([\da-f]+) \S+ \w\0([^\0]+)\0/g),
        ([, blob = '', path = '']) => ({ commit, path, blob }),
      );
      const unread = files.filter(({ path, blob }) => languageOf(path) && holdsCode(path) && !this.readBlobs.has(blob));
      const sizes = (await this.git(['cat-file', '--batch-check=%(objectsize)'], { input: idsOf(unread) }))
        .split('\n')
        .map(Number);
      const small = unread
        .map((file, at) => ({ ...file, size: sizes[at] ?? NaN }))
        .filter(({ size }) => size <= MAX_SEARCHED_BYTES);
      const bytes = small.reduce((sum, { size }) => sum + size, 0);
      if (bytes > this.room) return false;
      this.room -= bytes;
      while (small.length > 0) {
        let taken = 0;
        await this.read(small.splice(0, small.filter(({ size }) => (taken += size) < BATCH_BYTES).length));
      }
      return !sizes.some(Number.isNaN);
    });
  }

  private async read(files: (OldFile & { size: number })[]): Promise<void> {
    const output = await this.git(['cat-file', '--batch'], { input: idsOf(files), encoding: 'latin1' });
    const pause = pauses();
    let at = 0;
    for (const file of files) {
      await pause();
      const start = output.indexOf('\n', at) + 1;
      at = start + file.size + 1;
      this.readBlobs.add(file.blob);
      for (const word of wordsOfCode(file.path, output.slice(start, at))) {
        const [holder] = this.words.filesWith(word);
        if (holder !== undefined && (isTestFile(file.path) || !isTestFile(holder))) continue;
        // A copy, since a slice would keep the whole batch in memory.
        const holders = this.holders.get(word) ?? remember(this.holders, structuredClone(word), () => []);
        const isDefiner = definitionLineOf(file.path, lineWith(output, word, start), word) !== undefined;
        if (isDefiner) holders.unshift(file);
        else if (holders.length < MOST_HOLDERS) holders.push(file);
      }
    }
  }

  filesWith(word: string): OldFile[] {
    return this.holders.get(word)?.slice(0, MOST_HOLDERS) ?? [];
  }

  /** Undefined for a file that the gate forbids, of which nothing may be told. */
  async textOf({ commit, path }: Omit<OldFile, 'blob'>): Promise<string | undefined> {
    if (await this.gate.forbids(childOf(this.gate.root, path))) return undefined;
    return this.git(['cat-file', 'blob', `${commit}:./${path}`]);
  }

  /** When `name` left a file that had it in `commit`, and what took its place. `subject` is how the rule writes it. */
  removalOf(name: string, { commit, path }: Omit<OldFile, 'blob'>, subject: string): Promise<Refutation | undefined> {
    return remember(this.removals, `${subject}\0${path}`, async () => {
      const pickaxe = ['--pickaxe-regex', `-S(^|[^A-Za-z0-9_])${name}([^A-Za-z0-9_]|$)`];
      const log = await this.git([
        'log',
        '-1',
        ...PATCH,
        ...pickaxe,
        '--format=%H %ct',
        `${commit}..${this.head}`,
        '--',
        path,
      ]);
      const [, id, seconds] = /^([\da-f]+) (\d+)/.exec(log) ?? [];
      const last = await this.textOf({ commit: this.head, path });
      const isUncommitted = last !== undefined && wordsOfCode(path, last).has(name);
      const removal: DatedCommit | undefined = id && !isUncommitted ? { id, seconds: Number(seconds) } : undefined;
      const read = isUncommitted ? await this.gate.readPlain(childOf(this.gate.root, path)) : undefined;
      const [before, after] =
        read?.state === 'loaded' ? [last ?? '', read.text] : ['-', '+'].map((sign) => signedLines(log, sign));
      const successor = successorOf(name, path, before ?? '', after ?? '');
      const isAlive = successor !== undefined && this.words.filesWith(successor).length > 0;
      const when = removal || isUncommitted ? whenText(removal) : `after ${commit.slice(0, 7)}`;
      const added = isAlive ? ` That ${removal ? 'commit' : 'change'} added \`${successor}\` in its place.` : '';
      const evidence = `\`${subject}\` was removed from ${path} ${when}.${added}`;
      return { evidence, replacement: isAlive ? { text: successor, isCertain: true } : undefined };
    });
  }

  private async git(args: string[], options?: GitOptions): Promise<string> {
    return (await this.gate.workspace.git?.(this.gate.root, ['--literal-pathspecs', ...args], options))?.output ?? '';
  }
}

const idsOf = (files: OldFile[]): string => files.map(({ blob }) => `${blob}\n`).join('');

function lineWith(text: string, word: string, from: number): string {
  const at = text.indexOf(word, from);
  return text.slice(text.lastIndexOf('\n', at) + 1, text.indexOf('\n', at));
}

const signedLines = (patch: string, sign: string): string =>
  patch
    .split('\n')
    .flatMap((line) => (line.startsWith(sign) && !line.startsWith(sign.repeat(3)) ? line.slice(1) : []))
    .join('\n');

/** The new name of a definition whose line changed in nothing else. */
function successorOf(name: string, path: string, before: string, after: string): string | undefined {
  const line = before.split('\n')[(definitionLineOf(path, before, name) ?? 0) - 1]?.trim();
  const at = line?.search(new RegExp(`\\b${name}\\b`)) ?? -1;
  if (!line || at < 0) return undefined;
  const [start, end] = [line.slice(0, at), line.slice(at + name.length)];
  const old = wordsOfCode(path, before);
  const names = withoutCommentLines(path, after)
    .split('\n')
    .map((other) => other.trim())
    .flatMap((other) =>
      other.startsWith(start) && other.endsWith(end) ? other.slice(at, other.length - end.length) : [],
    )
    .filter((other) => /^\w+$/.test(other) && !old.has(other));
  const others = before
    .split('\n')
    .filter((other) => other.trim().startsWith(start) && other.trim().endsWith(end) && !after.includes(other));
  // Where several alike went, nothing tells which became which.
  return new Set(names).size === 1 && others.length === 1 ? names[0] : undefined;
}
