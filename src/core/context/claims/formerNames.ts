/** Finds the old files that had a name which the code lacks. */
import { remember } from '../../base/memoize';
import { pauses } from '../../base/pauses';
import { MAX_SEARCHED_BYTES } from '../../codebase/index/indexedFile';
import { languageOf } from '../../codebase/languages/table';
import type { Gate } from '../../workspace/gate';
import { childOf } from '../../workspace/paths';
import type { History } from '../checks/history';
import { holdsCode, isTestFile, type CodeWords } from './codeWords';
import { quietGit } from './patches';

export interface OldFile {
  commit: string;
  path: string;
}

type OldBlob = OldFile & { blob: string; size: number };

export const MOST_OLD_MEGABYTES = 60;
const BATCH_BYTES = 2 * 1024 * 1024;
const MOST_HOLDERS = 4;
const OF_SEVERAL_WORDS = /\b[A-Za-z][a-z\d]*(?:[A-Z_]|-(?=[a-z]))[\w-]*/g;
const AFTER_KEYWORD = /\b(?:function|class|defp?|func|fn|fun|const|interface|enum|type|struct|module) (\w+)/g;

export class FormerNames {
  /** For each name that only tests have now, or nothing has, some old files that held it. */
  private readonly holders = new Map<string, OldFile[]>();
  private readonly readBlobs = new Set<string>();
  private readonly readCommits = new Map<string, Promise<boolean>>();
  private readonly texts = new Map<string, Promise<string | undefined>>();
  private room = MOST_OLD_MEGABYTES * 1024 * 1024;

  constructor(
    private readonly gate: Gate,
    private readonly history: History,
    private readonly words: CodeWords,
  ) {}

  /** Reads the files of a commit that differ from today's. False if there was no room for them, or git lacks some. */
  readCommit(commit: string, withTests: boolean): Promise<boolean> {
    return remember(this.readCommits, `${commit} ${withTests}`, async () => {
      const { gate, history } = this;
      const options = ['-z', '--no-renames', '--relative', '--ignore-submodules'];
      // Comparing with the disk looks at every file, and is needed only for the last commit.
      const compare =
        commit === history.head && !gate.workspace.commit
          ? ['diff-index', ...options, commit]
          : ['diff-tree', '-r', ...options, commit, history.head];
      const changes = (await quietGit(gate, [...compare, '--'])).matchAll(/:100\d+ \d+ ([\da-f]+) \S+ \w\0([^\0]+)\0/g);
      const unread = Array.from(changes, ([, blob = '', path = '']) => ({ commit, path, blob })).filter(
        ({ path, blob }) =>
          !this.readBlobs.has(blob) && languageOf(path) && holdsCode(path) && (withTests || !isTestFile(path)),
      );
      if (unread.length === 0) return true;
      const sizes = (await quietGit(gate, ['cat-file', '--batch-check=%(objectsize)'], { input: idsOf(unread) }))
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

  /** Those that seemed to define it come first. */
  filesWith(name: string): OldFile[] {
    return this.holders.get(name) ?? [];
  }

  /** Undefined for a file that the gate forbids, of which nothing may be told. */
  textOf({ commit, path }: OldFile): Promise<string | undefined> {
    return remember(this.texts, `${commit}:./${path}`, async () =>
      (await this.gate.forbids(childOf(this.gate.root, path)))
        ? undefined
        : quietGit(this.gate, ['cat-file', 'blob', `${commit}:./${path}`]),
    );
  }

  private async read(files: OldBlob[]): Promise<void> {
    const output = await quietGit(this.gate, ['cat-file', '--batch'], { input: idsOf(files), encoding: 'latin1' });
    const pause = pauses();
    let end = 0;
    for (const file of files) {
      await pause();
      const start = output.indexOf('\n', end) + 1;
      end = start + file.size + 1;
      this.readBlobs.add(file.blob);
      const isTest = isTestFile(file.path);
      const text = output.slice(start, end);
      const defined = new Set(Array.from(text.matchAll(AFTER_KEYWORD), ([, each = '']) => each));
      for (const name of new Set([...defined, ...(text.match(OF_SEVERAL_WORDS) ?? [])])) {
        const [holder] = this.words.filesWith(name);
        if (holder !== undefined && (isTest || !isTestFile(holder))) continue;
        // A copy, since a slice would keep the whole batch in memory.
        const holders = this.holders.get(name) ?? remember(this.holders, [...name].join(''), () => []);
        const others = holders.filter(({ path }) => path !== file.path);
        if (defined.has(name) && !isTest) this.holders.set(name, [file, ...others].slice(0, MOST_HOLDERS));
        else if (others.length === holders.length && holders.length < MOST_HOLDERS) holders.push(file);
      }
    }
  }
}

const idsOf = (files: { blob: string }[]): string => files.map(({ blob }) => `${blob}\n`).join('');
