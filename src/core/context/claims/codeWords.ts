import { LRUCache } from 'lru-cache';
import { basename } from 'pathe';
import { pauses } from '../../base/pauses';
import { MAX_SEARCHED_BYTES, isBinaryByName } from '../../codebase/index/indexedFile';
import { roleByPath } from '../../codebase/index/roles';
import { commentLines } from '../../codebase/passages/comments';
import type { Gate } from '../../workspace/gate';
import { childOf } from '../../workspace/paths';
import { formatOf } from '../formats/formats';

/** With hyphens too, as flags and keys have them. */
const WORD = /[A-Za-z_]\w*(?:-[a-z]\w*)*/g;
const PROSE_OR_DATA =
  /\.(mdx?|mdc|markdown|rst|adoc|svg|po|csv|tsv|jsonl|log|golden|patch|diff|snap|map|lock)$|(^|\/)(changelog|changes|history|news|release[-_]?notes)[^/]*$|-lock\.\w+$|(^|\/)\.changeset\//i;
const HASH_COMMENTS = /\.(ya?ml|toml|cfg|ini)$/;
export const MOST_FILES_OF_A_WORD = 200;
export const MOST_CODE_MEGABYTES = 200;
const MOST_CODE_BYTES = MOST_CODE_MEGABYTES * 1024 * 1024;

/** Whether a name that stands in this file is alive. A comment, a manual or a changelog keeps none alive. */
export const holdsCode = (path: string): boolean =>
  !PROSE_OR_DATA.test(path) &&
  !isBinaryByName(path) &&
  !/(^|\/)(vendor|node_modules)\//.test(path) &&
  !(/(^|\/)\./.test(path) && formatOf(`/${path}`));

const NO_FILES: string[] = [];
const ROLES = ['source', 'data', 'docs', 'foreign', 'test'];
const ranks = new LRUCache<string, number>({ max: 100_000, memoMethod: (path) => ROLES.indexOf(roleByPath(path)) });
const rankOf = (path: string): number => ranks.get(path) ?? ranks.memo(path);

export const isTestFile = (path: string): boolean => rankOf(path) === ROLES.indexOf('test');

export function withoutCommentLines(path: string, text: string): string {
  const lines = text.split('\n');
  const isComment = commentLines(path.replace(HASH_COMMENTS, '.sh'), lines);
  return lines.filter((_, at) => !isComment[at + 1]).join('\n');
}

export function wordsOfCode(path: string, text: string): Set<string> {
  const words = new Set(withoutCommentLines(path, text).match(WORD));
  for (const word of words) if (word.includes('-')) for (const part of word.split('-')) words.add(part);
  return words;
}

// The editor reads the project again after each save, and few files have changed by then.
const wordsByVersion = new LRUCache<string, string>({
  maxSize: 30_000_000,
  sizeCalculation: (words) => words.length + 200,
});

/** Which files of the project hold each word outside their comments. Paths are relative to the root. */
export class CodeWords {
  private readonly holders = new Map<string, string[]>();
  /** Some of the code was not read. */
  isPartial = false;

  static async read(this: void, gate: Gate, files: string[]): Promise<CodeWords> {
    const all = new CodeWords();
    const pause = pauses();
    let room = MOST_CODE_BYTES;
    // A word keeps only its first files, and those of the source tell most.
    const paths = files.filter(holdsCode).sort((a, b) => rankOf(a) - rankOf(b));
    for (const path of paths) {
      await pause();
      const file = await gate.judge(childOf(gate.root, path));
      all.isPartial ||= file.state === 'missing' || room < 0;
      if (file.state !== 'allowed' || file.size > MAX_SEARCHED_BYTES || (room -= file.size) < 0) continue;
      const isSettled = file.modified > 0 && gate.workspace.unsavedText(file.realPath) === undefined;
      const version = `${file.size} ${file.modified} ${file.realPath}`;
      let words = isSettled ? wordsByVersion.get(version) : undefined;
      if (words === undefined) {
        const read = await gate.readPlain(file.realPath, file);
        words = [...wordsOfCode(path, `${basename(path)}\n${read.state === 'loaded' ? read.text : ''}`)].join(' ');
        if (isSettled) wordsByVersion.set(version, words);
      }
      for (const word of words.split(' ')) all.add(word, path);
    }
    return all;
  }

  get all(): Iterable<string> {
    return this.holders.keys();
  }

  /** Those of the source first, and tests last. */
  filesWith(word: string): string[] {
    return this.holders.get(word) ?? NO_FILES;
  }

  private add(word: string, path: string): void {
    const holders = this.holders.get(word);
    if (!holders) this.holders.set(word, [path]);
    else if (holders.length < MOST_FILES_OF_A_WORD) holders.push(path);
  }
}
