import { parentOf, resolveFrom, toCorePath } from '../../workspace/paths';

/** Parsed JSON of a shape that nobody promised. Any key may be asked for, and the functions below give the values. */
export type Loose = { readonly [key: string]: Loose } | undefined;

export const stringIn = (value: unknown): string => (typeof value === 'string' ? value : '');
export const numberIn = (value: unknown): number =>
  Number.isSafeInteger(value) && Number(value) > 0 ? Number(value) : 0;
export const listIn = (value: unknown): Loose[] => (Array.isArray(value) ? (value as Loose[]) : []);
/** The texts of a message's content, which is a string or a list of parts. */
export const textsIn = (content: unknown): string[] =>
  listIn(Array.isArray(content) ? content : [content])
    .map((part) => stringIn(part?.text ?? part))
    .filter(Boolean);
export const jsonLength = (value: unknown): number => JSON.stringify(value)?.length ?? 0;

/** How to find and read an assistant's own records of its sessions, which are JSON Lines. */
export interface RecordFormat {
  /** The sessions that may have started in one of the checkouts. Each is then known by its first lines. */
  find(home: RecordHome, checkouts: string[]): Promise<SessionFiles[]>;
  /** Gives the function that takes each line of one agent. It passes over what it does not know. */
  reader(log: SessionLog): (entry: Loose) => void;
  /** The id of the subagent that a line is of, where those share the session's file. */
  subagentOf?(entry: Loose): string;
  /** The rules that a subagent's reads bring are not recorded, so they are inferred. */
  omitsSubagentsRules?: boolean;
  /** Matches the start of lines that are not worth parsing. */
  skips?: RegExp;
  /** A key that is not worth parsing, nor are those that follow it in a line. */
  skipsFromKey?: string;
  /** Matches a path in a worktree that it makes inside the project and removes afterwards, up to the worktree's name. */
  ownWorktree?: RegExp;
  /** What its records never tell, in a sentence. */
  gaps?: string;
}

/** Paths count from the home folder, wherever the assistant's variables have moved it. */
export interface RecordHome {
  /** The names in a folder. */
  list(folder: string): Promise<string[]>;
  json(file: string): Promise<Loose>;
}

export interface SessionFiles {
  /** One whose name does not end in `.jsonl` is reported as unread. */
  file: string;
  /** Where the session started, if the file does not tell. */
  folder?: string;
  /** The folder of its subagents' records. */
  subagents?: string;
}

/** A record may give a rule's path, its text, or both. */
export interface RecordedRule {
  /** Absolute, or from the repository's root. */
  path?: string;
  text?: string;
  /** The text holds some of the assistant's own prompt too. */
  isAmongPrompt?: boolean;
}

/** What a reader tells of a session, in the order in which it happened. Paths count from the session's folder. */
export interface SessionLog {
  /** The first value of each counts. */
  describe(facts: { id?: string; version?: string; folder?: string }): void;
  /** This record does not tell which skills, tools and files were used. */
  omitsActions(): void;
  /** These take the place of the last such rules, and outlast a compaction. */
  startRules(rules: RecordedRule[]): void;
  laterRules(rules: RecordedRule[]): void;
  laterRulesDropped(): void;
  /** Takes the rules out of what may come from our own hook or server, and gives the rest. */
  withoutServedRules(text: string): string;
  skillsListed(entries: { name: string; text: string }[]): void;
  skillUsed(name: string): void;
  skillText(name: string, text: string): void;
  serverToolUsed(server: string, tool: string): void;
  /** `text` is also told as a tool's result. */
  fileRead(path: string, text: string): void;
  fileEdited(path: string): void;
  toolResult(characters: number): void;
  conversation(characters: number): void;
  /** One request to the model, with its recorded input tokens or 0. */
  request(tokens: number): void;
  /** The count of a request that was told without one. */
  lastRequestCounted(tokens: number): void;
  windowSize(tokens: number): void;
  compaction(): void;
}

/**
 * Parts a text into its own and that of the files written into it, at any depth. A match of the global `marks` opens
 * a file if it has captured a path, and else closes one. The text's own part comes first, with `path`.
 */
export function nestedFiles(text: string, marks: RegExp, path?: string): [RecordedRule, ...RecordedRule[]] {
  const outermost = { path, text: '' };
  const [open, inner] = [[outermost], [] as RecordedRule[]];
  let done = 0;
  for (const { 0: mark, index, ...groups } of text.matchAll(marks)) {
    const outer = open.at(-1) ?? outermost;
    const written = groups[1] ?? groups[2];
    outer.text += text.slice(done, index);
    done = index + mark.length;
    if (written) {
      const file = { path: resolveFrom(parentOf(toCorePath(outer.path ?? '')) ?? '', written), text: '' };
      open.push(file);
      inner.push(file);
    } else if (open.length > 1) open.pop();
  }
  (open.at(-1) ?? outermost).text += text.slice(done);
  return [outermost, ...inner];
}
