import { linesOf } from '../base/text';
import { decodeText } from '../workspace/decode';
import { missedPlaces, notesOnMissed } from '../workspace/gaps';
import type { Gate } from '../workspace/gate';
import { scopeMatcher } from '../workspace/globs';
import { KnownSecrets, type KnownSecret } from '../workspace/knownSecrets';
import { listFiles, type Gap } from '../workspace/listing';
import { childOf } from '../workspace/paths';
import { gateForModel } from '../workspace/release';
import type { WorkspaceFolder } from '../workspace/workspace';
import { MAX_SEARCHED_BYTES } from './index/indexedFile';

export interface LineSearch {
  /** Matched in any letter case. Empty to list the files. */
  text: string;
  /** `text` is a regular expression that `compileRegex` accepts. */
  isRegex?: boolean;
  /** Empty for every file. */
  glob: string;
  folders: WorkspaceFolder[];
  /** No match reaches into one of these, or the model could guess at it a letter at a time. */
  knownSecrets?: KnownSecret[];
  /** The search ends once it has this many. */
  limit: number;
}

export interface FoundLine {
  /** Absolute. */
  file: string;
  /** 1-based. */
  line: number;
  /** Redacted, and cut to what is near the match. */
  text: string;
}

export interface FoundLines {
  lines: FoundLine[];
  /** How many files the glob covers. */
  files: number;
  /** The first of them, for a search without a text. */
  listed: string[];
  /** How many text files were too large to search. */
  tooLarge: number;
  /** Name the links and the gaps of a sparse checkout, which were not searched. */
  notes: string[];
}

interface Matcher {
  /** Whether a file is worth redacting and searching line by line. */
  mayMatch(text: string): boolean;
  /** `line` is redacted. */
  spanIn(line: string, realLine?: string): [start: number, end: number] | undefined;
}

const CHARACTERS_AROUND = 100;
const LONGEST_MATCH_SHOWN = 300;
const OPENING_BYTES = 8192;

/** Matching takes time in proportion to the text, whatever the expression. Rejects one that is malformed. */
export async function compileRegex(source: string) {
  const { RE2JS } = await import('re2js');
  return RE2JS.compile(source, RE2JS.CASE_INSENSITIVE);
}

/** Once `signal` aborts, it returns what it has. */
export async function findLines(plain: Gate, search: LineSearch, signal?: AbortSignal): Promise<FoundLines> {
  const gate = gateForModel(plain, new KnownSecrets(search.knownSecrets));
  const { files, notes } = await filesCovered(gate, search, signal);
  const found: FoundLines = { lines: [], files: files.length, listed: [], tooLarge: 0, notes };
  if (!search.text) return { ...found, listed: files.slice(0, search.limit) };
  const matcher = search.isRegex ? await regexMatcher(search.text) : textMatcher(search.text.toLowerCase());
  for (const file of files) {
    const room = search.limit - found.lines.length;
    if (room <= 0 || signal?.aborted) break;
    if (((await gate.workspace.stat(file))?.size ?? 0) <= MAX_SEARCHED_BYTES)
      found.lines.push(...(await linesIn(gate, file, matcher)).slice(0, room));
    else if (await isText(gate, file)) found.tooLarge++;
  }
  return found;
}

async function isText(gate: Gate, file: string): Promise<boolean> {
  if ((await gate.judge(file)).state !== 'allowed') return false;
  return Boolean(await gate.workspace.readPart(file, 0, OPENING_BYTES).then(decodeText, () => undefined));
}

function textMatcher(wanted: string): Matcher {
  return {
    mayMatch: (text) => text.toLowerCase().includes(wanted),
    spanIn(line) {
      const at = line.toLowerCase().indexOf(wanted);
      return at < 0 ? undefined : [at, at + wanted.length];
    },
  };
}

async function regexMatcher(source: string): Promise<Matcher> {
  const regex = await compileRegex(source);
  return {
    mayMatch: (text) => text.split('\n').some((line) => regex.test(line)),
    spanIn(line, realLine) {
      // `KEY=(guess|\[REDACTED)` would match a line with a secret before and after redaction only if the guess is right.
      if (line !== realLine || !regex.test(line)) return undefined;
      const match = regex.matcher(line);
      return match.find() ? [match.start(), match.end()] : undefined;
    },
  };
}

async function filesCovered(gate: Gate, { glob, folders }: LineSearch, signal?: AbortSignal) {
  const covers = scopeMatcher([glob, `${glob}/`], gate.workspace);
  const files: string[] = [];
  const notes: string[] = [];
  for (const { name, path } of folders) {
    const gaps: Gap[] = [];
    const listed = await listFiles(gate, path, signal, gaps);
    notes.push(...notesOnMissed(await missedPlaces(gate, path, listed, gaps), folders.length > 1 ? `${name}/` : ''));
    for (const file of listed) {
      if (!glob || covers(file) || (folders.length > 1 && covers(`${name}/${file}`))) files.push(childOf(path, file));
    }
  }
  return { files, notes };
}

async function linesIn(gate: Gate, file: string, matcher: Matcher): Promise<FoundLine[]> {
  const plain = await gate.readPlain(file);
  if (plain.state !== 'loaded' || !matcher.mayMatch(plain.text)) return [];
  // Matching again after redaction keeps the model from guessing at a secret.
  const read = await gate.read(file);
  if (read.state !== 'loaded') return [];
  const realLines = read.unredacted.split('\n');
  return linesOf(read.text).flatMap((whole, index) => {
    const [start, end] = matcher.spanIn(whole, realLines[index]) ?? [];
    if (start === undefined || end === undefined) return [];
    const last = Math.min(end, start + LONGEST_MATCH_SHOWN) + CHARACTERS_AROUND;
    const around = whole.slice(Math.max(0, start - CHARACTERS_AROUND), last);
    return { file, line: index + 1, text: around.trim().toWellFormed() };
  });
}
