/** Whether one of the project's own classes or modules has a member. */
import { LRUCache } from 'lru-cache';
import { basename, dirname, extname } from 'pathe';
import { remember } from '../../base/memoize';
import { languageOf } from '../../codebase/languages/table';
import type { Gate } from '../../workspace/gate';
import { childOf } from '../../workspace/paths';
import { isTestFile, MOST_FILES_OF_A_WORD, withoutCommentLines, type CodeWords } from './codeWords';
import { definitionLineOf, sharedPatterns, typePattern } from './definitions';

export interface CodePlace {
  path: string;
  line: number;
}

export interface Owner {
  /** Where it is defined. */
  place: CodePlace;
  /** Every file that defines it or adds to it. */
  paths: string[];
  /** It may have members that none of its files shows: inherited, mixed in, derived or made at run time. */
  isOpen: boolean;
  /** Its nested classes and modules are not inherited, in its language. */
  hasOwnConstants: boolean;
}

const MOST_READ = 60;
const DYNAMIC =
  /^\s*(?:include|extend|use|prepend) +[A-Z]|method_missing|define_method|__getattr__|__call(?:Static)?\b|^\s*(?:from \S+ import \*|export \*|pub use |declare (?:global|module))/m;
const DECORATED = /^\s*(?:@(?!dataclass|final|moduledoc|MainActor|available)\w|#\[derive|\[\w)/;
const DERIVED =
  /\b(?:extends|with|partial|namespace)\b|^\s*class \w+\((?!(?:object|ABC)?\))|\w(?:<.*>|\(.*\))? ?(?::(?!:)|<) +[A-Za-z]|=/;

export class CodeSymbols {
  private readonly texts = new LRUCache<string, Promise<string>>({
    max: 200,
    memoMethod: async (path) => {
      const read = await this.gate.readPlain(childOf(this.gate.root, path));
      return read.state === 'loaded' ? read.text : '';
    },
  });
  private readonly definitions = new Map<string, Promise<CodePlace | undefined>>();
  private readonly owners = new Map<string, Promise<Owner | undefined>>();

  constructor(
    private readonly gate: Gate,
    readonly words: CodeWords,
  ) {}

  textOf(path: string): Promise<string> {
    return this.texts.memo(path);
  }

  /** The files that hold a word, with those named after it first. */
  private likelyFiles(word: string): string[] {
    const isNamesake = (path: string): boolean =>
      basename(path, extname(path)).replace(/[-_]/g, '').toLowerCase() === word.toLowerCase();
    const paths = this.words
      .filesWith(word)
      .filter((path) => languageOf(path) ?? /\.(proto|prisma|graphql)$/.test(path));
    return [...paths.filter(isNamesake), ...paths.filter((path) => !isNamesake(path))].slice(0, MOST_READ);
  }

  definitionOf(name: string): Promise<CodePlace | undefined> {
    return remember(this.definitions, name, () => this.definitionAmong(this.likelyFiles(name), name));
  }

  async definitionAmong(paths: string[], name: string, patterns?: RegExp[]): Promise<CodePlace | undefined> {
    for (const path of name.includes('-') ? [] : paths) {
      const line = definitionLineOf(path, await this.textOf(path), name, patterns);
      if (line) return { path, line };
    }
    return undefined;
  }

  /** Where the code itself writes `owner.member`. */
  async useOf(owner: string, member: string): Promise<CodePlace | undefined> {
    const pattern = new RegExp(`\\b${owner}\\s*\\??(?:\\.|::|->)${member}\\b`);
    const [ofOwner, ofMember] = [this.words.filesWith(owner), this.words.filesWith(member)];
    const [fewer, more] = ofOwner.length < ofMember.length ? [ofOwner, ofMember] : [ofMember, ofOwner];
    const both = more.length < MOST_FILES_OF_A_WORD ? fewer.filter((path) => more.includes(path)) : fewer;
    return this.definitionAmong(
      both.filter((path) => !isTestFile(path)),
      member,
      [pattern],
    );
  }

  ownerNamed(name: string, separator: string): Promise<Owner | undefined> {
    return remember(this.owners, name + separator, () =>
      /^[A-Z]/.test(name) ? this.typeNamed(name) : this.moduleNamed(name, separator),
    );
  }

  private async typeNamed(name: string): Promise<Owner | undefined> {
    let owner: Owner | undefined;
    const paths: string[] = [];
    let isOpen = false;
    for (const path of this.likelyFiles(name).filter((each) => languageOf(each) && !isTestFile(each))) {
      const text = await this.textOf(path);
      if (!definitionLineOf(path, text, name, [typePattern(name, true)])) continue;
      paths.push(path);
      const line = definitionLineOf(path, text, name, [typePattern(name)]);
      const [above = '', own = ''] = line ? ['', ...text.split('\n')].slice(line - 1) : [];
      // Go embeds other types without a word for it.
      isOpen ||= DYNAMIC.test(text) || DECORATED.test(above) || DERIVED.test(own) || path.endsWith('.go');
      if (line) owner ??= { place: { path, line }, paths, isOpen, hasOwnConstants: /\.(rb|ex)$/.test(path) };
    }
    return owner && { ...owner, isOpen };
  }

  /** A package of Go, or a module of Rust. In other languages a name in small letters is as likely a variable. */
  private async moduleNamed(name: string, separator: string): Promise<Owner | undefined> {
    const isOwn = (path: string): boolean =>
      separator === '::'
        ? `/${path}`.endsWith(`/${name}.rs`)
        : path.endsWith('.go') && basename(dirname(path)) === name;
    const paths = this.words.filesWith(name).filter(isOwn);
    const [path] = paths;
    const isOpen =
      separator === '.' ||
      (await Promise.all(paths.map((each) => this.textOf(each)))).some((text) => DYNAMIC.test(text));
    return path ? { place: { path, line: 1 }, paths, isOpen, hasOwnConstants: separator === '.' } : undefined;
  }

  /** Where the owner has the member. A call needs a definition, and anything else only the word. */
  async memberOf({ paths }: Owner, member: string, isCalled: boolean): Promise<CodePlace | undefined> {
    const use = new RegExp(
      isCalled ? `(?<!(?<!self|this)\\.)\\b${member}[?!]?\\s*(?:[(<]|[:=].*(?:=>|function|lambda))` : `\\b${member}\\b`,
    );
    return (
      (await this.definitionAmong(paths, member, isCalled ? sharedPatterns(member) : undefined)) ??
      this.definitionAmong(paths, member, [use])
    );
  }

  /** The names that its files define. */
  async membersOf({ paths }: Owner): Promise<Set<string>> {
    const texts = await Promise.all(
      paths.slice(0, MOST_READ).map(async (path) => withoutCommentLines(path, await this.textOf(path))),
    );
    return new Set(texts.join('\n').match(/[A-Za-z_]\w*/g));
  }
}
