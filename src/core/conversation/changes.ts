/** The changes that turns made to files: which of them still stand, and how to take one back. */
import type { ChangedFile } from '../../protocol';
import { mergeChanges } from '../base/merge';
import { pauses } from '../base/pauses';
import { kindOf } from '../tools/fileChange';
import type { FileChange } from '../workspace/changes';
import { refusalMessage, type Gate } from '../workspace/gate';
import type { Conversation, MadeChange, Turn } from './conversation';

/** A file's text, or undefined where there is none. Rejects with why it cannot be read. */
type ReadText = (file: string) => Promise<string | undefined>;

export const changesIn = (turns: Turn[]): MadeChange[] =>
  turns.flatMap(({ changes = [] }) => changes).sort((a, b) => a.id - b.id);

/** With the versions that Retry and Edit replaced, whose changes are on disk all the same. */
export const everyTurn = ({ turns, shelved }: Conversation): Turn[] => [...turns, ...shelved.flat()];

export function noteChange(conversation: Conversation, turn: Turn, change: Omit<MadeChange, 'id'>): void {
  const id = (changesIn(everyTurn(conversation)).at(-1)?.id ?? 0) + 1;
  (turn.changes ??= []).push({ ...change, id });
}

/** It also reads a file that was forbidden after its change, since the user must be able to take that back. */
export function textReader(gate: Gate): ReadText {
  return async (file) => {
    let verdict = await gate.judge(file);
    if (verdict.state === 'forbidden' && gate.rootOf(file)) {
      const info = await gate.workspace.stat(file);
      if (!info) return undefined;
      if (info.realPath === file) verdict = { state: 'allowed', ...info };
    }
    const read = await gate.readJudged(verdict);
    if (read.state === 'loaded') return read.text;
    if (read.state === 'missing') return undefined;
    throw new Error(refusalMessage('It', read));
  };
}

/** What takes a change out of the files as they are now, and leaves every later edit in them. */
export async function reversalOf(change: FileChange, read: ReadText): Promise<FileChange | 'undone' | 'conflict'> {
  const { file, from, before, after } = change;
  const now = await read(file);
  if (from && (await read(from)) !== undefined) return now === undefined ? 'undone' : 'conflict';
  if (!from && now === before) return 'undone';
  const reversal = { file: from ?? file, from: from && file, before: now };
  if (now === after) return { ...reversal, after: before };
  if (now === undefined || before === undefined || after === undefined) return 'conflict';

  const merged = await mergeChanges(after, before, now);
  if (merged.conflicts > 0) return 'conflict';
  // A merge ends every line.
  const endsLine = (now.endsWith('\n') === after.endsWith('\n') ? before : now).endsWith('\n');
  const text = endsLine ? merged.text : merged.text.slice(0, -1);
  return !from && text === now ? 'undone' : { ...reversal, after: text };
}

export const inverseOf = ({ file, from, before, after }: FileChange): FileChange => ({
  file: from ?? file,
  from: from && file,
  before: after,
  after: before,
});

/** The files in memory, so that changes can be tried one upon another. */
function trialFiles(gate: Gate) {
  const readNow = textReader(gate);
  const pause = pauses();
  const texts = new Map<string, string | undefined>();
  const read: ReadText = async (file) => (texts.has(file) ? texts : texts.set(file, await readNow(file))).get(file);
  return {
    texts,
    takeOut: async (change: FileChange): Promise<'done' | 'undone' | 'conflict'> => {
      await pause();
      const reversal = await reversalOf(change, read).catch(() => 'conflict' as const);
      if (typeof reversal === 'string') return reversal;
      if (reversal.from) texts.set(reversal.from, undefined);
      texts.set(reversal.file, reversal.after);
      return 'done';
    },
  };
}

/** Finds out which changes the files still hold, however they were undone or redone. Returns the turns that changed. */
export async function refreshChanges(conversation: Conversation, gate: Gate): Promise<Turn[]> {
  const turns = everyTurn(conversation);
  const changes = changesIn(turns);
  // Changes that cancel one another leave the same files undone as standing. So one stays undone while it could be redone.
  const redone = trialFiles(gate);
  const stillUndone = new Set<MadeChange>();
  for (const change of changes)
    if (change.isUndone && (await redone.takeOut(inverseOf(change))) === 'done') stillUndone.add(change);

  // Each other change is judged with the later ones taken out.
  const { texts, takeOut } = trialFiles(gate);
  const altered = new Set<MadeChange>();
  for (const change of changes.toReversed()) {
    const { id, file, isUndone: was = false } = change;
    const outcome = stillUndone.has(change) ? 'undone' : await takeOut(change);
    const isOlderText = () =>
      texts.has(file) && changes.some((each) => each.id < id && each.file === file && each.before === texts.get(file));
    const isUndone = outcome === 'conflict' ? was || isOlderText() : outcome === 'undone';
    const isUnsaved = (change.isUnsaved || isUndone !== was) && gate.workspace.unsavedText(file) !== undefined;
    if (isUndone === was && isUnsaved === change.isUnsaved) continue;
    altered.add(Object.assign(change, { isUndone, isUnsaved, fault: undefined }));
  }
  return turns.filter(({ changes = [] }) => changes.some((change) => altered.has(change)));
}

/** One row for each file, under its last name. One that was left as it was found, such as a scratch file, has none. */
export function changedFilesOf(turns: Turn[]): ChangedFile[] {
  const groups: MadeChange[][] = [];
  for (const change of changesIn(turns)) {
    const group = groups.find((each) => each.at(-1)?.file === (change.from ?? change.file));
    if (group) group.push(change);
    else groups.push([change]);
  }
  return groups.flatMap((group) => {
    const [first, last] = [group[0], group.at(-1)];
    if (!first || !last) return [];
    const from = group.find((change) => change.from)?.diff.from;
    const undone = group.filter(({ isUndone }) => isUndone).length;
    const state = undone === 0 ? 'stands' : undone < group.length ? 'partlyUndone' : 'undone';
    if (!from && first.before === last.after && state !== 'partlyUndone') return [];
    return {
      path: last.diff.path,
      from,
      kind: kindOf({ file: last.file, from, before: first.before, after: last.after }),
      added: group.reduce((sum, { diff }) => sum + diff.added, 0),
      removed: group.reduce((sum, { diff }) => sum + diff.removed, 0),
      state,
      isUnsaved: group.some(({ isUnsaved }) => isUnsaved),
      fault: group.findLast(({ fault }) => fault)?.fault,
    };
  });
}
