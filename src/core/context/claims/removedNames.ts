/** Tells when a name left the code, and what took its place. */
import { remember } from '../../base/memoize';
import { languageOf } from '../../codebase/languages/table';
import type { Gate } from '../../workspace/gate';
import { childOf } from '../../workspace/paths';
import { whenText, type History } from '../checks/history';
import type { Refutation } from './claim';
import { holdsCode, isTestFile, wordsOfCode, type CodeWords } from './codeWords';
import { definitionLineOf } from './definitions';
import type { FormerNames, OldFile } from './formerNames';
import { PATCH, patchesIn, quietGit, type FilePatch } from './patches';

/** Each takes a tenth of a second or more in a long history. Past them, the evidence is a commit that still had the name. */
const MOST_LOGS = 40;
const MOST_MOVES = 4;
const FORMAT = '--format=%x00%H %ct';

export class RemovedNames {
  private readonly logs = new Map<string, Promise<FilePatch[]>>();

  constructor(
    private readonly gate: Gate,
    private readonly history: History,
    private readonly words: CodeWords,
    private readonly former: FormerNames,
  ) {}

  /** `file` had `name`, which the rule writes as `subject`. */
  async evidenceOn(name: string, file: OldFile, subject: string): Promise<Refutation> {
    const removal =
      (await this.uncommittedRemoval(name, file.path)) ?? (await this.lastRemoval(name, file, MOST_MOVES));
    if (!removal)
      return {
        evidence: `\`${subject}\` was in ${file.path} at ${file.commit.slice(0, 7)}, and has been removed since.`,
      };
    const { commit, path, removed, added } = removal;
    const evidence = `\`${subject}\` was removed from ${path} ${whenText(commit)}.`;
    const text = successorOf(name, path, removed, added);
    if (!text || this.words.filesWith(text).length === 0) return { evidence };
    const change = commit ? 'That commit added' : 'They add';
    return { evidence: `${evidence} ${change} \`${text}\` in its place.`, replacement: { text, isCertain: true } };
  }

  private async uncommittedRemoval(
    name: string,
    path: string,
  ): Promise<(Omit<FilePatch, 'commit'> & { commit?: undefined }) | undefined> {
    if (this.history.lastRemoval(path).commit) return undefined;
    const last = (await this.former.textOf({ commit: this.history.head, path })) ?? '';
    if (!last.includes(name) || !definitionLineOf(path, last, name)) return undefined;
    const read = await this.gate.readPlain(childOf(this.gate.root, path));
    const [before, after] = [last, read.state === 'loaded' ? read.text : ''].map((text) => text.split(/\r?\n/));
    const without = (lines: string[] = [], others = new Set<string>()): string =>
      lines.filter((line) => !others.has(line)).join('\n');
    return { path, removed: without(before, new Set(after)), added: without(after, new Set(before)) };
  }

  /** A name that left one file for another in the same commit is followed there. */
  private async lastRemoval(name: string, { commit, path }: OldFile, moves: number): Promise<FilePatch | undefined> {
    const has = (text: string): boolean => text.includes(name) && wordsOfCode(path, text).has(name);
    const last = this.history.lastRemoval(path).commit?.id ?? this.history.head;
    const ofFile = await this.log(['log', ...PATCH, FORMAT, `${commit}..${last}`, '--', path]);
    const removal = ofFile?.find(({ removed, added }) => has(removed) && !has(added));
    if (!removal) return undefined;
    const ofCommit = await this.log(['diff-tree', '-r', '--diff-filter=AM', ...PATCH, FORMAT, removal.commit.id]);
    const isCode = (other: string): boolean => !!languageOf(other) && holdsCode(other) && !isTestFile(other);
    const moved = ofCommit?.find(
      (other) => isCode(other.path) && has(other.added) && definitionLineOf(other.path, other.added, name),
    );
    if (!ofCommit || (moved && (moves === 0 || (await this.gate.forbids(childOf(this.gate.root, moved.path))))))
      return undefined;
    return moved ? this.lastRemoval(name, { commit: removal.commit.id, path: moved.path }, moves - 1) : removal;
  }

  private async log(args: string[]): Promise<FilePatch[] | undefined> {
    const key = args.join('\0');
    if (this.logs.size >= MOST_LOGS && !this.logs.has(key)) return undefined;
    return remember(this.logs, key, async () => patchesIn(await quietGit(this.gate, args)));
  }
}

/** The new name of a definition whose line changed in nothing else. */
function successorOf(name: string, path: string, removed: string, added: string): string | undefined {
  const line = removed.split('\n')[(definitionLineOf(path, removed, name) ?? 0) - 1]?.trim();
  const at = line?.search(new RegExp(`\\b${name}\\b`)) ?? -1;
  if (!line || at < 0) return undefined;
  const [start, end] = [line.slice(0, at), line.slice(at + name.length)];
  const namesIn = (text: string): Set<string> =>
    new Set(
      text
        .split('\n')
        .map((other) => other.trim())
        .flatMap((other) =>
          other.startsWith(start) && other.endsWith(end) ? other.slice(at, other.length - end.length) : [],
        )
        .filter((other) => /^\w+$/.test(other)),
    );
  const [old, fresh] = [namesIn(removed), namesIn(added)];
  const [[successor, second], gone] = [
    [...fresh].filter((other) => !old.has(other)),
    [...old].filter((other) => !fresh.has(other)),
  ];
  // Where several alike came or went, nothing tells which became which.
  return !second && gone.length === 1 ? successor : undefined;
}
