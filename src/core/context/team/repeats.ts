import { remember } from '../../base/memoize';
import type { Place } from '../../base/problems';
import type { SentText } from '../assistants/reading';
import { blank } from '../formats/markdown';
import { ruleLinesOf, type RuleLine } from './ruleLines';

/** Text that an assistant gets again. The place is that of its first line in the later copy. */
export interface RepeatedText {
  path: string;
  file: string;
  line: number;
  /** The path of the file that brought the text first. It is `path` where one file arrives twice. */
  firstPath: string;
  text: string;
  /** Where one file arrives twice, the import that brings a copy. */
  importedAt?: Place;
}

/** Fewer words in a row are the same by chance. */
const RUN = 8;
/** Within one file, examples and tables share longer runs. */
const RUN_IN_ONE_FILE = 50;
/** Some assistants send a rule's header too. It is no part of the rule. */
const HEADER = /^---\n[^]*?\n---(?=\n)/;
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{N}\p{M}]+/gu;

interface WordedLine extends RuleLine {
  words: string[];
}

/**
 * The texts that an assistant has so far. Words are compared, so a copy that is wrapped or marked up in another way
 * counts too. Only whole lines count, so a shared phrase does not.
 */
class ReceivedText {
  /** From a run of words, or a whole line, to the first text that had it. */
  private readonly runs = new Map<string, SentText>();
  private readonly lines = new Map<string, SentText>();
  /** The lines of texts that are too short to hold a run. */
  private readonly shortTexts = new Map<string, SentText>();

  constructor(
    /** What arrived before, such as the root's rules. Nothing is added to those. */
    private readonly earlier: ReceivedText[] = [],
  ) {}

  /** Takes one more text, and tells what it repeats. */
  add(sent: SentText): RepeatedText[] {
    const lines = ruleLinesOf(sent.text.replace(HEADER, blank)).map((line) => ({
      ...line,
      words: line.text.toLowerCase().match(WORD) ?? [],
    }));
    const words = lines.flatMap((line) => line.words);
    const isShort = words.length < RUN;
    const firsts = this.addRuns(words, sent);
    const repeated = new Map<SentText, WordedLine[]>();
    let end = 0;
    for (const line of lines) {
      const own = firsts.slice(end, (end += line.words.length));
      const key = line.words.join(' ');
      const first = (own.every(Boolean) && own[0]) || this.firstIn(isShort ? 'lines' : 'shortTexts', key);
      if (first) remember(repeated, first, () => []).push(line);
      remember(this.lines, key, () => sent);
      if (isShort) remember(this.shortTexts, key, () => sent);
    }
    return [...repeated].flatMap(([first, again]) => {
      if (first === sent && again.flatMap((line) => line.words).length < RUN_IN_ONE_FILE) return [];
      const text = again.length === lines.length ? sent.text.trim() : again.map((line) => line.text).join('\n');
      const importedAt = first !== sent && first.file === sent.file ? (sent.importedAt ?? first.importedAt) : undefined;
      const line = sent.line + (again[0]?.index ?? 0);
      return [{ path: sent.path, file: sent.file, line, firstPath: first.path, text, importedAt }];
    });
  }

  /** For each word, the text that first had a run which holds it, if this is not that first time. */
  private addRuns(words: string[], sent: SentText): (SentText | undefined)[] {
    const firsts = new Array<SentText | undefined>(words.length).fill(undefined);
    for (let start = 0; start + RUN <= words.length; start++) {
      const run = words.slice(start, start + RUN).join(' ');
      const first = this.firstIn('runs', run);
      if (first) firsts.fill(first, start, start + RUN);
      else this.runs.set(run, sent);
    }
    return firsts;
  }

  private firstIn(index: 'runs' | 'lines' | 'shortTexts', key: string): SentText | undefined {
    for (const received of this.earlier) if (received[index].has(key)) return received[index].get(key);
    return this[index].get(key);
  }
}

/** What one assistant gets twice, at the root and in the folders that it enters from there. */
export class RepeatFinder {
  readonly atRoot: RepeatedText[];
  private readonly always: ReceivedText;
  private readonly rootFiles: Set<string>;

  /** Takes the texts of surveys. */
  constructor(rootTexts: SentText[]) {
    this.always = new ReceivedText();
    this.rootFiles = new Set(rootTexts.map(({ file }) => file));
    this.atRoot = this.among(rootTexts, this.always, []);
  }

  /** The root's texts are compared once, however many folders there are. */
  inFolder(texts: SentText[]): RepeatedText[] {
    const added = texts.filter(({ file, verdict }) => verdict === 'inFolder' || !this.rootFiles.has(file));
    return this.among(added, new ReceivedText([this.always]), [this.always]);
  }

  /** Scoped rules are sure to arrive together only if their globs are the same. */
  private among(texts: SentText[], unscoped: ReceivedText, earlier: ReceivedText[]): RepeatedText[] {
    const scopes = new Map<string, ReceivedText>();
    const inScope = (globs: string[]): ReceivedText =>
      remember(scopes, globs.toSorted().join('\0'), () => new ReceivedText([...earlier, unscoped]));
    return [
      ...texts.flatMap((sent) => (sent.globs ? [] : unscoped.add(sent))),
      ...texts.flatMap((sent) => (sent.globs ? inScope(sent.globs).add(sent) : [])),
    ];
  }
}
