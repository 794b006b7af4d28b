import { basename, dirname, relative } from 'pathe';
import { childOf } from '../../workspace/paths';
import type { Assistant } from '../assistants/assistant';
import { importsInProse } from '../assistants/imports';
import { everySource, type Reading } from '../assistants/reading';
import { formatOf } from '../formats/formats';
import { rewriteSpans } from '../formats/markdown';
import { isEditedCopy } from '../includes/copyStamp';
import { formatInclude } from '../includes/formatInclude';
import { importStyleOf, skillFoldersOf } from '../team/losses';
import type { Arrivals } from './arrivals';
import { isCopyable, scopedAt, scopedCopyOf, skillBridgeOf } from './copies';
import { appended, type ProjectDraft, type PlannedEdit } from './projectDraft';
import {
  IncludedText,
  inPlaceIncludeOf,
  linesOfSite,
  withLineEdits,
  withLinksFor,
  type LineEdit,
} from './includedText';
import { withoutShared } from './ownCopies';
import { pointerListIn, pointerListOf } from './pointers';
import { settingEdit } from './settingEdit';
import { SHARED_NAME, type SharedItem, type SharedRule, type SharedSkill } from './sharedRules';

/** Edits that belong together. */
export type SyncRemedy = PlannedEdit[];

const SIZE_STEP = 32 * 1024;

/** What might bring an item to an assistant once, the smallest change first. Only the loaders can tell which does. */
export async function* remediesFor(
  arrivals: Arrivals,
  items: SharedItem[],
  assistant: Assistant,
  item: SharedItem,
): AsyncGenerator<SyncRemedy, void> {
  const { draft } = arrivals;
  if (item.kind === 'skill') return yield* skillBridges(draft, assistant, item);
  yield await roomFor(arrivals, assistant, item);
  const reading = await arrivals.readingOf(assistant, item);
  if (item.kind === 'scoped') {
    if (reading.sources.some(({ realPath }) => realPath === item.document.realPath))
      return void (yield await includesInPlace(draft, item));
    yield* scopedCopies(draft, assistant, item);
    return yield* pointers(draft, items, assistant, item, reading);
  }
  const removals = await removalsIn(arrivals, items, assistant, item);
  yield* removals;
  yield* settings(draft, assistant, item);
  const shared = childOf(item.directory, SHARED_NAME);
  const isNameFree = item.file.toLowerCase() !== shared.toLowerCase() && !(await draft.finder.stat(shared));
  const renamed = isNameFree ? await renaming(draft, item, shared) : [];
  if (renamed.length > 0) renamed.push(...(await importsFollowing(arrivals, item, shared)));
  yield renamed;
  yield* bridges(draft, assistant, item);
  const inPlace = await includesInPlace(draft, item);
  yield inPlace;
  // One edit may help only with another, as when the bridge that one assistant needs is a repeat for the next.
  const readers = [...new Set([assistant, ...arrivals.assistants])];
  for (const first of [...removals, inPlace]) yield* withRoutes(draft, first, readers, item);
  yield* withRoutes(draft, renamed, readers, { ...item, ...draft.gate.placeOf(shared) });
  if (isNameFree) yield await copying(draft, item, shared);
}

/** Raises the assistant's limit if it cuts a file. */
export async function roomFor(arrivals: Arrivals, assistant: Assistant, item: SharedItem): Promise<SyncRemedy> {
  if (!assistant.sizeSetting || item.kind === 'skill') return [];
  const { sources } = await arrivals.readingOf(assistant, item);
  if (!sources.some(({ verdict }) => verdict === 'cut')) return [];
  let bytes = 0;
  // A checkout with CRLF has one more byte in each line.
  for (const { file, verdict } of sources) {
    const text = verdict === 'hidden' ? '' : ((await arrivals.draft.textOf(file)) ?? '');
    bytes += new TextEncoder().encode(text.replaceAll('\n', '\r\n')).length;
  }
  const size = Math.ceil(bytes / SIZE_STEP) * SIZE_STEP;
  const why = `Keeps ${assistant.name} from cutting the rules, once you trust the project there`;
  return settingEdit(arrivals.draft, assistant.sizeSetting, (old) => Math.max(size, Number(old) || 0), why);
}

/** Takes the rule out of each tool's own file in its folder that repeats it, and then out of all of them. */
async function removalsIn(
  arrivals: Arrivals,
  items: SharedItem[],
  assistant: Assistant,
  rule: SharedRule,
): Promise<SyncRemedy[]> {
  const { draft } = arrivals;
  const shared = new Set(
    items.flatMap((item) => (item.kind === 'skill' ? [] : item.parts.map((part) => part.realPath))),
  );
  const edits: PlannedEdit[] = [];
  for (const { file, realPath } of everySource((await arrivals.readingOf(assistant, rule)).sources)) {
    const found = formatOf(file);
    const text = await draft.textOf(file);
    if (found?.directory !== rule.directory || found.format.configures || realPath !== file || !text) continue;
    if (shared.has(file) || text.startsWith('---') || edits.some((edit) => edit.file === file)) continue;
    const rest = await withoutShared(draft, file, text, rule);
    if (rest !== text)
      edits.push({
        file,
        text: rest || undefined,
        why: `${assistant.name} would get ${rule.path} again from this file`,
      });
  }
  return [...edits.map((edit) => [edit]), ...(edits.length > 1 ? [edits] : [])];
}

/** The `first` edits, each time with one more that makes an assistant read the rule's file. */
async function* withRoutes(
  draft: ProjectDraft,
  first: SyncRemedy,
  readers: Assistant[],
  rule: SharedRule,
): AsyncGenerator<SyncRemedy, void> {
  const next = draft.with(first);
  for (const reader of first.length > 0 ? readers : [])
    for (const routes of [settings(next, reader, rule), bridges(next, reader, rule)])
      for await (const route of routes) if (route.length > 0) yield [...first, ...route];
}

/** Gives a file that stands in for `AGENTS.md` that name. */
async function renaming(
  draft: ProjectDraft,
  { file, directory, path, document }: SharedRule,
  renamed: string,
): Promise<SyncRemedy> {
  const { sites } = await draft.graph.sitesOf(document);
  // From another folder its paths would lead elsewhere, and under the new name a path in a sentence is no include.
  const hasPaths = sites.length > 0 || /\]\((?!\w+:|#)/.test(document.body);
  if (sites.some(({ inline }) => inline) || (hasPaths && dirname(file) !== directory)) return [];
  const why = `${path} becomes ${draft.gate.display(renamed)}, which more assistants read`;
  return [
    { file: renamed, text: await draft.textOf(file), why },
    { file, text: undefined, why },
  ];
}

/** Makes each import of the rule, such as a bridge that was planned before, lead to its new name. */
async function importsFollowing(arrivals: Arrivals, rule: SharedRule, renamed: string): Promise<SyncRemedy> {
  const { draft } = arrivals;
  const importers = new Set<string>();
  for (const reader of arrivals.assistants)
    for (const { realPath, includes } of everySource((await arrivals.readingOf(reader, rule)).sources))
      if (realPath && includes.some(({ file }) => file === rule.file)) importers.add(realPath);
  const edits: SyncRemedy = [];
  for (const file of importers) {
    const old = (await draft.textOf(file)) ?? '';
    const imports = await draft.finder.importsIn(old, dirname(file), importsInProse);
    const spans = imports.filter(({ realPath }) => realPath === rule.file);
    const text = rewriteSpans(old, spans, () => formatInclude(dirname(file), renamed));
    if (text !== old) edits.push({ file, text, why: `Imports ${rule.path} by its new name` });
  }
  return edits;
}

/** An `AGENTS.md` that holds a copy of the file which stood in for it. */
async function copying(draft: ProjectDraft, rule: SharedRule, file: string): Promise<SyncRemedy> {
  const text = await new IncludedText(draft, rule.directory, new Set(rule.above)).whole(rule.document);
  const include = isCopyable(rule) && (await inPlaceIncludeOf(relative(rule.directory, rule.file), text));
  return include
    ? [{ file, text: `${include}\n`, why: `Holds ${rule.path} for the assistants that read only this name` }]
    : [];
}

async function* settings(
  draft: ProjectDraft,
  assistant: Assistant,
  { file, directory }: SharedRule,
): AsyncGenerator<SyncRemedy, void> {
  const { namesSetting, nestedSetting } = assistant;
  const name = relative(directory, file);
  if (namesSetting && name === basename(file)) {
    const withName = (old: unknown): unknown[] => [
      ...new Set(old ? [old, name].flat() : [name, ...namesSetting.defaults]),
    ];
    yield await settingEdit(draft, namesSetting, withName, `Makes ${assistant.name} read each ${name}`);
  }
  if (nestedSetting && directory !== draft.gate.root)
    yield await settingEdit(draft, nestedSetting, () => true, `Makes ${assistant.name} read rules below the root`);
}

async function* bridges(
  draft: ProjectDraft,
  assistant: Assistant,
  { file, directory, path }: SharedRule,
): AsyncGenerator<SyncRemedy, void> {
  const { bridge = [] } = assistant;
  const why = `Imports ${path} for ${assistant.name}`;
  const files = await Promise.all(
    bridge.map(async (own) => ({ file: childOf(directory, own), text: await draft.textOf(childOf(directory, own)) })),
  );
  for (const own of files.sort((a, b) => Number(b.text !== undefined) - Number(a.text !== undefined))) {
    const line = formatInclude(dirname(own.file), file, importStyleOf(assistant));
    if (own.file !== file && !own.text?.startsWith('---') && !own.text?.split('\n').includes(line))
      yield [{ file: own.file, text: appended(own.text, line), why }];
  }
}

async function includesInPlace(draft: ProjectDraft, { document, included }: SharedRule): Promise<SyncRemedy> {
  const file = document.realPath;
  // The places of its includes hold for that text alone.
  if ((await draft.textOf(file)) !== document.stored) return [];
  const edits: LineEdit[] = [];
  const following: string[] = [];
  const linked = [];
  for (const [site, text] of included) {
    const include = site.closingLine ? undefined : await inPlaceIncludeOf(site.written, text);
    if (include && site.inline) {
      following.push(include);
      linked.push(site);
    } else if (include) {
      // A comment beside the include stays.
      const line = document.stored.split('\n')[site.at.line - 1] ?? '';
      const comment = (line.slice(0, site.at.columns[0]) + line.slice(site.at.columns[1])).trim();
      edits.push({ ...linesOfSite(site), text: comment ? `${comment}\n${include}` : include });
    }
  }
  const text = following.reduce(appended, withLineEdits(withLinksFor(linked, document.stored), edits));
  return text === document.stored
    ? []
    : [{ file, text, why: 'Writes out its includes, which some assistants leave as text' }];
}

async function* scopedCopies(
  draft: ProjectDraft,
  assistant: Assistant,
  rule: SharedRule,
): AsyncGenerator<SyncRemedy, void> {
  const { root } = draft.gate;
  const name = basename(rule.file).replace(/(\.instructions)?\.\w+$/, '');
  const longName = rule.path
    .replace(/(\.instructions)?\.\w+$/, '')
    .replace(/^\.|(?<=\/)\./g, '')
    .replaceAll('/', '-');
  for (const form of isCopyable(rule) ? (assistant.scopedForms ?? []) : []) {
    for (const file of [name, longName].map((own) =>
      childOf(
        root,
        form.path.replace('*', () => own),
      ),
    )) {
      if (await draft.finder.stat(file)) continue;
      yield [{ file, text: await scopedCopyOf(draft, rule, form, file), why: `${rule.path} for ${assistant.name}` }];
      break;
    }
  }
}

async function* pointers(
  draft: ProjectDraft,
  items: SharedItem[],
  assistant: Assistant,
  rule: SharedRule,
  reading: Reading,
): AsyncGenerator<SyncRemedy, void> {
  const { root } = draft.gate;
  const source = items.find(({ kind, directory }) => kind === 'always' && directory === root);
  const own = (assistant.bridge ?? []).slice(0, 1).map((name) => childOf(root, name));
  for (const file of [source?.document.realPath ?? childOf(root, SHARED_NAME), ...own]) {
    const text = await draft.textOf(file);
    const list = await pointerListIn(text ?? '');
    if (list && (list.paths.includes(rule.path) || (await isEditedCopy(list.text)))) continue;
    const wanted = await pointerListOf([...scopedAt(items, list?.paths ?? []), rule]);
    const after = list ? withLineEdits(text ?? '', [{ ...list, text: wanted }]) : appended(text, wanted);
    yield [{ file, text: after, why: 'Points to the scoped rules, for assistants that have no scopes' }];
    // A list in its own file too would be a repeat, once the next assistant needs one here.
    const isRead = reading.sources.some(({ realPath, state }) => realPath === file && state === 'loaded');
    if (isRead && !(await draft.whyUnwritable(file))) return;
  }
}

async function* skillBridges(
  draft: ProjectDraft,
  assistant: Assistant,
  skill: SharedSkill,
): AsyncGenerator<SyncRemedy, void> {
  // Most assistants read this one.
  const folders = skillFoldersOf(assistant).sort(
    (a, b) => Number(b.startsWith('.agents')) - Number(a.startsWith('.agents')),
  );
  for (const folder of isCopyable(skill) ? folders : []) {
    const file = childOf(skill.directory, `${folder}/${skill.name}/SKILL.md`);
    if (!(await draft.finder.stat(dirname(file))))
      yield [
        { file, text: await skillBridgeOf(skill, file), why: `Offers the skill ${skill.name} to ${assistant.name}` },
      ];
  }
}
