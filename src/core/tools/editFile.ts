import { basename } from 'pathe';
import * as z from 'zod';
import { TRUNCATION_MARKER } from '../base/markers';
import { listOf } from '../base/text';
import { cellsOf, editedTextOf, isNotebook } from '../workspace/notebook';
import { normalizeLineEnds } from '../workspace/decode';
import { refusalMessage, type Gate } from '../workspace/gate';
import { isInside } from '../workspace/paths';
import { REDACTION_MARKER } from '../workspace/secrets';
import type { FileChange } from '../workspace/changes';
import { withCells } from './notebookCells';
import { editable, replacePassage, type Editable } from './passages';
import {
  defineTool,
  flagArgument,
  pathFrom,
  textArgument,
  ToolError,
  type ToolHost,
  type UncheckedArguments,
} from './tool';

const occurrences = (text: string, part: string) => text.split(part).length - 1;

/** Whether `after` would put one of our markers where `before` had the real text. */
export function addsMarker(before: string, after: string): boolean {
  return [REDACTION_MARKER, TRUNCATION_MARKER].some(
    (marker) => occurrences(after, marker) > occurrences(before, marker),
  );
}

const EDIT = z.object({
  path: textArgument('Relative to the project'),
  old_text: textArgument('Must stand once in the file. Leave it out to create a file').optional(),
  new_text: textArgument('What replaces it').optional(),
  replace_all: flagArgument('Every occurrence').optional(),
  rename_to: textArgument('A new path').optional(),
  delete: flagArgument('The whole file').optional(),
});

type Edit = z.output<typeof EDIT>;

/** A file as the edits so far have left it. */
interface Draft extends Omit<FileChange, 'after'> {
  /** As `read_file` shows it. Absent while there is no file. */
  content?: Editable;
  /** Its content before the call. */
  asRead?: Editable;
  isEdited?: boolean;
  /** Set where its encoding is only guessed. */
  isLegacy?: boolean;
}

export const editFile = defineTool({
  name: 'edit_file',
  description:
    'Change, create, rename or delete files. Put all the edits of one change in one call. The user reviews it, and a correction from them is to be followed.',
  input: z.object({ edits: z.array(EDIT, 'must be a list').min(1, 'must not be empty') }),
  tidy(written) {
    assertNothingIgnored(written);
    return { edits: editsIn(written) };
  },
  label: { kind: 'edit', verb: 'Edit', subject: (written) => listOf(pathsIn(written), 3) },

  async run({ edits }, host) {
    const drafts: Draft[] = [];
    const slips: string[] = [];
    for (const [index, edit] of edits.entries()) {
      try {
        const slip = await addEdit(edit, drafts, host);
        if (slip) slips.push(`One passage of ${edit.path} fitted old_text, though ${slip}.`);
      } catch (error) {
        if (!(error instanceof ToolError) || edits.length === 1) throw error;
        throw new ToolError(`Edit ${index + 1} of ${edits.length}: ${error.message} None of the edits was made.`);
      }
    }
    const changes = (await Promise.all(drafts.map(changeOf))).filter((each) => each.from ?? each.before !== each.after);
    if (changes.length === 0) throw new ToolError('The edits change nothing.');
    return {
      text: slips.join('\n'),
      files: changes.flatMap(({ file, from }) => (from ? [from, file] : file)),
      changes,
    };
  },
});

/** One edit may stand by itself, as it does in older conversations. Models also write the list as a string, or one path for all. */
function editsIn({ edits, ...single }: UncheckedArguments): unknown {
  if (edits === undefined) return [single];
  let list: unknown = edits;
  try {
    if (typeof edits === 'string') list = JSON.parse(edits);
  } catch {
    return edits;
  }
  return [list].flat().map((edit: unknown) => ({ path: single.path, ...(edit as object) }));
}

/** An argument that went unread would change the call's meaning: `delete` with a `start_line` is no whole file. */
function assertNothingIgnored(written: UncheckedArguments): void {
  const fields = Object.keys(EDIT.shape);
  const givenIn = (edit: unknown): string[] =>
    typeof edit === 'object' ? Object.entries({ ...edit }).flatMap(([key, value]) => (value ? key : [])) : [];
  const beside = written.edits === undefined ? [] : givenIn(written);
  const misplaced = beside.find((key) => key !== 'path' && fields.includes(key));
  if (misplaced) throw new ToolError(`"${misplaced}" belongs inside an edit of the list. Nothing was changed.`);
  const given = [editsIn(written)].flat().flatMap(givenIn);
  const unknown = given.find((key) => !fields.includes(key));
  if (unknown) throw new ToolError(`An edit has no "${unknown}". It takes ${fields.join(', ')}. Nothing was changed.`);
}

/** The paths that the arguments of any call name, as the model wrote them. */
export function pathsIn(written: UncheckedArguments): string[] {
  const paths = [editsIn(written)].flat().map((edit) => (edit as UncheckedArguments).path);
  return [...new Set(paths.filter((path) => typeof path === 'string'))];
}

/** Returns the slip that it forgave, if any. */
async function addEdit(edit: Edit, drafts: Draft[], host: ToolHost): Promise<string | undefined> {
  const { path: name, rename_to: newName } = edit;
  const { file, isLink } = await writablePath(name, host);
  let draft = drafts.find((each) => each.file === file || each.from === file);
  if (!draft) drafts.push((draft = await openDraft(file, name, host)));
  const target = newName ? await renameTarget(draft, newName, drafts, host) : undefined;

  if (!edit.delete && !target) return editText(draft, edit, file);
  if (file === draft.from)
    throw new ToolError(`${name} is gone once an earlier edit has renamed it. Leave this edit out.`);
  const hasText = Boolean(edit.old_text || edit.new_text);
  if (edit.delete && (hasText || target)) throw new ToolError('"delete" removes the whole file, and stands alone.');
  const slip = hasText ? editText(draft, edit, file) : undefined;

  if (!draft.content) throw new ToolError(`${name} does not exist.`);
  if (isLink) throw new ToolError(`${name} is a link, which only the user renames or deletes.`);
  if (host.gate.workspace.unsavedText(file) !== undefined)
    throw new ToolError(`${name} has unsaved edits. Ask the user to save it first.`);
  if (target) {
    if (draft.before !== undefined) draft.from ??= draft.file;
    draft.file = target;
  } else Object.assign(draft, { file: draft.from ?? draft.file, from: undefined, content: undefined });
  return slip;
}

/** Undefined for the name that it has, which a model that fills in every field gives. */
async function renameTarget(draft: Draft, name: string, drafts: Draft[], host: ToolHost): Promise<string | undefined> {
  const { file } = await writablePath(name, host);
  if (file === draft.file && basename(name) === basename(file)) return undefined;
  if (file === draft.file)
    throw new ToolError(`${name} is the same file. To change only letter case, give it another name first.`);
  if (drafts.some((each) => each.file === file) || (await host.gate.workspace.stat(file)))
    throw new ToolError(`${name} exists. Delete it in a call of its own first.`);
  return file;
}

function editText(draft: Draft, edit: Edit, file: string) {
  const { path: name, old_text = '', new_text, replace_all } = edit;
  if (new_text === undefined) throw new ToolError('Give "new_text", "rename_to" or "delete".');
  if (new_text.includes('\0')) throw new ToolError('new_text holds a NUL character. Write it as an escape.');
  // As the file will read afterwards, or Undo would take the difference for an edit of the user's.
  const [oldText, newText] = [
    normalizeLineEnds(old_text),
    normalizeLineEnds(new_text)
      .toWellFormed()
      .replace(/^\ufeff/, ''),
  ];
  const { content } = draft;
  if (addsMarker(content?.text ?? '', oldText) || addsMarker(oldText, newText)) {
    throw new ToolError(
      'The edit holds a redaction or truncation marker, which is not in the real file. Edit the text around it.',
    );
  }
  if (draft.isLegacy)
    throw new ToolError(`${name} is not UTF-8, so an edit could damage it. Ask the user to save it as UTF-8.`);
  draft.isEdited = true;
  if (!oldText) {
    if (file === draft.from) throw new ToolError(`${name} is being renamed. Create it anew in a call of its own.`);
    if (content?.text) throw new ToolError(`${name} exists. Give the passage to replace as old_text.`);
    draft.content = { text: newText, masked: newText };
    return undefined;
  }
  if (!content) throw new ToolError(`${name} does not exist. Correct the path, or leave out old_text to create it.`);
  const { slip, ...edited } = replacePassage(content, { oldText, newText, all: replace_all }, name, draft.asRead);
  draft.content = edited;
  return slip;
}

async function writablePath(name: string, host: ToolHost): Promise<{ file: string; isLink: boolean }> {
  const { gate, readOnly } = host;
  if (/[/\\]$/.test(name)) throw new ToolError(`${name} names a folder. Give the whole path of a file.`);
  const path = await pathFrom(name, host);
  const verdict = await gate.judge(path);
  if (verdict.state !== 'allowed' && verdict.state !== 'missing') throw new ToolError(refusalMessage(name, verdict));
  const unfollowed = await gate.realPathOfMissing(path);
  const file = verdict.state === 'allowed' ? verdict.realPath : unfollowed;
  const reason = whyNotWritable(gate, file, readOnly);
  if (reason) throw new ToolError(`${name} ${reason}.`);
  return { file, isLink: !isInside(file, unfollowed, gate.workspace.ignoresCase) };
}

/** For the real path of a file that the gate allows. It completes a sentence that starts with the file's name. */
export function whyNotWritable(gate: Gate, file: string, readOnly: string[]): string | undefined {
  if (!gate.rootOf(file)) return 'is outside the project, where an approval only allows reading';
  if (readOnly.some((pinned) => isInside(pinned, file, gate.workspace.ignoresCase)))
    return 'is pinned read-only. Ask the user to drop the pin';
  return /\/\.(hermes|cursor)ignore$/i.test(file) ? 'says what you may read, so only the user edits it' : undefined;
}

async function openDraft(file: string, name: string, { gate }: ToolHost): Promise<Draft> {
  const whole = await gate.readUnredacted(file);
  if (whole.state === 'missing') return { file };
  if (whole.state !== 'loaded') throw new ToolError(refusalMessage(name, whole));
  const read = await gate.read(file);
  if (read.state !== 'loaded') throw new ToolError(refusalMessage(name, read));
  const content = editable(editedTextOf(read), read.text);
  return { file, before: whole.text, content, asRead: content, isLegacy: whole.invalidLine !== undefined };
}

async function changeOf({ file, from, before, content, isEdited }: Draft): Promise<FileChange> {
  let after = content && (isEdited ? content.text : before);
  if (after !== undefined && isEdited && isNotebook(from ?? file) && cellsOf(after) === undefined)
    after = await withCells(before, after);
  return { file, from, before, after };
}
