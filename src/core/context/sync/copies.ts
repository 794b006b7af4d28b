import { dirname, relative } from 'pathe';
import { resolveFrom } from '../../workspace/paths';
import type { ScopedForm } from '../assistants/assistant';
import { ASSISTANTS } from '../assistants/table';
import type { ContextDocument } from '../document';
import { splitFrontmatter } from '../formats/frontmatter';
import { copiedContentOf, isEditedCopy, stampedFile, stampIn } from '../includes/copyStamp';
import { findInPlace } from '../includes/inPlace';
import type { ProjectDraft } from './projectDraft';
import { IncludedText, inPlaceIncludeOf, type LineEdit } from './includedText';
import { pointerListIn, pointerListOf } from './pointers';
import type { SharedItem, SharedRule, SharedSkill } from './sharedRules';

/** Something that `sync` wrote, and that is not what it would write today. */
export interface DriftedCopy {
  file: string;
  /** From 1. */
  line: number;
  /** What it was made from, in words. */
  original: string;
  isEdited: boolean;
  /** It is written in place, and the file that it names does not exist. */
  isIncludeMissing?: boolean;
  /** Absent if the original may not be copied. */
  edit?: LineEdit;
}

/** A skill that offers itself as the original does, and sends the model there. Scripts and other files stay in one place. */
export function skillBridgeOf({ name, path, file, document }: SharedSkill, bridge: string): Promise<string> {
  const { header } = document;
  const quoted = (text = ''): string => (/^[a-z][a-z\d]*(-[a-z\d]+)*$/.test(text) ? text : JSON.stringify(text));
  const lines = [`name: ${quoted(header.text('name') ?? name)}`, `description: ${quoted(header.text('description'))}`];
  const link = relative(dirname(bridge), file).replaceAll(' ', '%20');
  return stampedFile(path, lines, `Read [${path}](${link}) and follow it. Its relative paths start in its own folder.`);
}

export async function scopedCopyOf(
  draft: ProjectDraft,
  rule: SharedRule,
  form: ScopedForm,
  copy: string,
): Promise<string> {
  const body = await new IncludedText(draft, dirname(copy), new Set()).whole(rule.document);
  return stampedFile(rule.path, form.header(rule.globs), body);
}

/** Neither a secret nor an exception among the globs can be carried over. */
export const isCopyable = (item: SharedItem): boolean =>
  !item.document.problems.some(({ code }) => code === 'secret.redacted' || code === 'file.encoding') &&
  (item.kind === 'skill' || !item.globs.some((glob) => glob.startsWith('!')));

export async function driftedCopiesAmong(
  draft: ProjectDraft,
  files: string[],
  items: SharedItem[],
): Promise<DriftedCopy[]> {
  const drifted: DriftedCopy[] = [];
  const realPaths = await Promise.all(files.map(async (file) => (await draft.finder.stat(file))?.realPath ?? []));
  for (const file of new Set(realPaths.flat())) {
    const text = (await draft.textOf(file)) ?? '';
    const original = stampIn(text)?.original;
    const found = original
      ? [await wholeFile(draft, items, file, text, original)]
      : [...(await includesIn(draft, items, file, text)), await pointersIn(items, text)];
    for (const copy of found) {
      if (!copy) continue;
      const { first, last, wanted } = copy;
      const current = text
        .split('\n')
        .slice(first, last + 1)
        .join('\n');
      const isSame = wanted !== undefined && isSameText(wanted, current);
      if (isSame && !(await isStampStale(copy))) continue;
      drifted.push({
        file,
        line: first + 1,
        original: copy.original,
        isIncludeMissing: copy.isIncludeMissing,
        isEdited: !isSame && !!copy.text.trim() && (await isEditedCopy(copy.text)),
        edit: wanted === undefined ? undefined : { first, last, text: wanted },
      });
    }
  }
  return drifted;
}

const isSameText = (a: string, b: string): boolean => copiedContentOf(a) === copiedContentOf(b);

/** The same edit was made in the copy and in the original. Without a new stamp, the next one would look like an edit by hand. */
const isStampStale = async ({ text }: Copy): Promise<boolean> => !!stampIn(text) && (await isEditedCopy(text));

interface Copy {
  first: number;
  last: number;
  /** What its stamp covers. */
  text: string;
  original: string;
  isIncludeMissing?: boolean;
  /** What those lines should be. */
  wanted: string | undefined;
}

async function wholeFile(
  draft: ProjectDraft,
  items: SharedItem[],
  file: string,
  text: string,
  original: string,
): Promise<Copy> {
  const copy = { first: 0, last: text.split('\n').length - 1, text, original };
  const item = items.find(({ path }) => path === original);
  if (!item) {
    const { state } = await draft.graph.read(resolveFrom(draft.gate.root, original));
    return { ...copy, wanted: state === 'missing' || state === 'loaded' ? '' : undefined };
  }
  if (!isCopyable(item)) return { ...copy, wanted: undefined };
  if (item.kind === 'skill') return { ...copy, wanted: await skillBridgeOf(item, file) };
  const keysOf = async (own: string): Promise<string> =>
    own
      .split('\n', (await splitFrontmatter(own)).bodyLine)
      .flatMap((line) => /^\w+(?=:)/.exec(line) ?? [])
      .join();
  const forms = ASSISTANTS.flatMap(({ scopedForms = [] }) => scopedForms).filter(({ path }) =>
    draft.gate.display(file).startsWith(`${dirname(path)}/`),
  );
  const texts = await Promise.all(forms.map((form) => scopedCopyOf(draft, item, form, file)));
  for (const wanted of texts) if ((await keysOf(wanted)) === (await keysOf(text))) return { ...copy, wanted };
  return { ...copy, wanted: texts[0] };
}

async function includesIn(draft: ProjectDraft, items: SharedItem[], file: string, text: string): Promise<Copy[]> {
  const includes = await findInPlace(text);
  if (includes.length === 0) return [];
  // The loader takes an edited copy for plain text, so all are emptied to learn what each stands for.
  const lines = text.split('\n');
  for (const { first, last } of includes) lines.fill('', first + 1, last);
  const emptied = draft.with([{ file, text: lines.join('\n'), why: '' }]);
  const document = await emptied.graph.read(file);
  if (document.state !== 'loaded') return [];
  const rule = items.find((item) => item.document.realPath === file);
  const above = rule?.kind === 'always' ? rule.above : [];
  const texts = [...(await new IncludedText(emptied, dirname(file), new Set(above)).bySite(document))];
  const { sites } = await emptied.graph.sitesOf(document);
  const copies: Copy[] = [];
  for (const include of includes) {
    const own = texts.find(([site]) => site.at.line === include.first + 1)?.[1];
    // Markers that we did not write may have been pasted in with their text.
    if (!stampIn(include.text) && (own === undefined || isSameText(own, include.text))) continue;
    const wanted = own === undefined ? undefined : await inPlaceIncludeOf(include.written, own);
    const site = sites.find(({ at }) => at.line === include.first + 1);
    const isIncludeMissing = site?.targets[0]?.refusal?.state === 'missing' && !(await isEditedCopy(include.text));
    copies.push({ ...include, original: include.written, wanted, isIncludeMissing });
  }
  return copies;
}

async function pointersIn(items: SharedItem[], text: string): Promise<Copy | undefined> {
  const list = await pointerListIn(text);
  return list && { ...list, original: 'the scoped rules', wanted: await pointerListOf(scopedAt(items, list.paths)) };
}

/** The files of which this one holds a whole copy that is up to date, with what they include. */
export async function originalsHeldBy(draft: ProjectDraft, file: string): Promise<ContextDocument[]> {
  const document = await draft.graph.read(file);
  if (document.state !== 'loaded') return [];
  const included = new IncludedText(draft, dirname(document.realPath), new Set());
  const path = stampIn(document.stored)?.original;
  if (path) {
    const original = await draft.graph.read(resolveFrom(draft.gate.root, path));
    const isWhole = original.state === 'loaded' && isSameText(await included.whole(original), document.body);
    return isWhole ? [original, ...included.documents] : [];
  }
  const copies = new Map((await findInPlace(document.stored)).map(({ first, text }) => [first + 1, text]));
  const held: ContextDocument[] = [];
  for (const [site, { text, documents }] of await included.withDocumentsBySite(document))
    if (site.closingLine && isSameText(text, copies.get(site.at.line) ?? '')) held.push(...documents);
  return held;
}

export const scopedAt = (items: SharedItem[], paths: string[]): SharedRule[] =>
  paths.flatMap((path) => items.filter((item): item is SharedRule => item.kind === 'scoped' && item.path === path));

export function driftMessage(path: string, { original, isEdited, edit }: DriftedCopy): string {
  if (!edit)
    return `${path} holds a copy of ${original}, which is gone or may not be copied. Restore that file, or remove the copy.`;
  if (isEdited)
    return `The copy of ${original} in ${path} was edited by hand. Make the edit in the original, then run "hermes-context sync --overwrite".`;
  return `The copy of ${original} in ${path} is out of date. Run "hermes-context sync".`;
}
