import { dirname } from 'pathe';
import { distinctProblems } from '../base/problems';
import { SEPARATOR } from '../base/text';
import { loadTokenCounter } from '../base/tokens';
import type { DocsName } from '../references/hostSources';
import type { Gate } from '../workspace/gate';
import { mergeConfig } from './config';
import { readContextEntries } from './contextEntries';
import type { ContextDocument } from './document';
import { placesInPlay } from './formats/discovery';
import { withUserFiles } from './formats/userFiles';
import { IncludeGraph } from './includes/includeGraph';
import { resolveTargets } from './includes/targets';
import {
  flattenSources,
  type ContextChoices,
  type ContextRequest,
  type ProjectContext,
  type Source,
} from './projectContext';
import { writePrompt, type Written } from './prompt';
import { displayOf, selectRules, selectTheory, type Rule } from './selection';

/** Decides what the model sees. The prompt, the editor's views and the command line all show this result. */
export async function loadProjectContext(gate: Gate, request: ContextRequest): Promise<ProjectContext> {
  return loadFromGraph(await openGraph(gate, request), request);
}

/** The names under `docs:` in the `.hermes.md` files that apply, the nearest file's first. */
export async function loadDocsNames(gate: Gate, request: ContextRequest): Promise<DocsName[]> {
  const { configFiles } = await selectContext(await openGraph(gate, request), request);
  const { readDocsNames } = await import('./docsNames');
  return configFiles.toReversed().flatMap((document) => readDocsNames(gate, document).names);
}

/** The loader lists and checks the files that are switched off, so its gate lets them through and its graph knows them. */
export async function openGraph(gate: Gate, choices: ContextChoices): Promise<IncludeGraph> {
  const off = Object.entries(choices.switches ?? {}).filter(([, isOn]) => !isOn);
  const found = await Promise.all(off.map(([file]) => gate.workspace.stat(file)));
  const unswitched = await withUserFiles(gate.with({ switchedOff: undefined }), choices);
  return new IncludeGraph(unswitched, { ...choices, switchedOff: found.flatMap((info) => info?.realPath ?? []) });
}

/** The editor keeps a graph between loads, so that a reload reads only the file that was edited. */
export async function loadFromGraph(graph: IncludeGraph, request: ContextRequest): Promise<ProjectContext> {
  return loadSelection(await selectContext(graph, request));
}

/** Reads the includes of the selected rules, and cuts them to the request's window. */
export async function loadSelection(selection: ContextSelection): Promise<ProjectContext> {
  const { graph, request, inPlay, configFiles, config } = selection;
  const { folder, filesInPlay = [], window, knownSkills } = request;
  const rules = [...selection.rules, ...(await selectTheory(graph, request, config.theory))];

  // A project without rules never pays for the tokenizer.
  const count = rules.length > 0 ? await loadTokenCounter() : () => 0;
  const prompt = await writePrompt(rules, { graph, count, window, knownSkills, personality: config.personality });
  const attached = await Promise.all(configFiles.map((document) => readContextEntries(graph, document)));
  const context = attached
    .flatMap(({ entries }) => entries)
    .filter((entry) => !('file' in entry && (prompt.files.has(entry.file) || graph.switchedOff.has(entry.file))));

  const sources = new Map(rules.map((rule) => [rule, sourceOf(graph.gate, rule, prompt.written.get(rule))]));
  return {
    sections: prompt.sections.map(({ label, text, rule }) => ({ label, text, source: rule && sources.get(rule) })),
    text: prompt.sections.map(({ text }) => text).join(SEPARATOR),
    tokens: prompt.tokens,
    sources: withEverySwitch(graph, [...sources.values()], prompt.files),
    config: { ...config, context },
    keptInPlay: [...new Set([...filesInPlay, ...(inPlay.isFolderAlone ? [folder] : [])])],
    problems: distinctProblems(
      [
        ...rules,
        ...rules.flatMap(({ state, document }) => (state === 'loaded' && document) || []),
        ...prompt.written.values(),
        ...attached,
      ].flatMap(({ problems }) => problems),
    ),
  };
}

/** A file that is switched off keeps a row, where it can be ticked again, even when nothing leads to it any more. */
function withEverySwitch({ gate, switchedOff }: IncludeGraph, sources: Source[], written: Set<string>): Source[] {
  const listed = new Set(flattenSources(sources).map(({ realPath }) => realPath));
  const unlisted = [...switchedOff].filter((file) => !listed.has(file));
  const off = { state: 'inactive' as const, reason: 'Switched off', tokens: 0, includes: [], switchedOn: false };
  return [
    // The user's own files only start switched off, which does not undo an include that the user has approved.
    ...sources.map((source): Source =>
      source.switchedOn === false && written.has(source.realPath ?? '')
        ? { ...source, state: 'duplicate', reason: 'Another file includes it', switchedOn: true }
        : source,
    ),
    ...unlisted.map((file) => ({ path: gate.display(file), file, realPath: file, ...off })),
  ];
}

export type ContextSelection = Awaited<ReturnType<typeof selectContext>>;

/** Which rules apply, and what they configure. No include is read yet, and no token counted. */
export async function selectContext(graph: IncludeGraph, request: ContextRequest) {
  const inPlay = await placesInPlay(graph.gate, request.folder, request.filesInPlay ?? []);
  const rules = await selectRules(graph, request, inPlay);
  const configFiles = rules.flatMap(({ state, format, document }) =>
    state === 'loaded' && format.configures && document ? [document] : [],
  );
  const config = mergeConfig(configFiles);
  const readOnly = await readOnlyPathsOf(graph.gate, configFiles);
  if (readOnly.length > 0) config.readOnly = readOnly;
  config.theory &&= request.theory !== false;
  if (rules.some(({ offer }) => offer)) config.hasSkills = true;
  return { graph, request, inPlay, rules, configFiles, config };
}

export function sourceOf(gate: Gate, rule: Rule, written?: Omit<Written, 'text' | 'problems'>): Source {
  return {
    path: displayOf(gate, rule),
    file: rule.file,
    realPath: rule.realPath,
    state: written?.state ?? rule.state,
    reason: written?.reason || rule.reason,
    remedy: rule.remedy,
    tokens: written?.tokens ?? 0,
    includes: written?.includes ?? [],
    kind: rule.format.kind,
    switchedOn: rule.switchedOn,
    span: written?.span,
  };
}

/** The real paths of the files and folders that these `.hermes.md` files list under `readOnly:`. */
async function readOnlyPathsOf(gate: Gate, documents: ContextDocument[]): Promise<string[]> {
  const found = documents.flatMap(({ header, realPath }) =>
    (header.values('readOnly') ?? []).map(({ text }) => resolveTargets(gate, [dirname(realPath)], text)),
  );
  return (await Promise.all(found)).flatMap(({ targets }) => targets.map(({ realPath, file }) => realPath ?? file));
}
