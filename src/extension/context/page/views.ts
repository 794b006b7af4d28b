import { basename } from 'pathe';
import { withRemedy } from '../../../core/base/problems';
import { isSent } from '../../../core/base/state';
import { listOf, plural } from '../../../core/base/text';
import { formatTokens, loadTokenCounter, tokensOf } from '../../../core/base/tokens';
import type { Verdict as Finding } from '../../../core/context/assistants/reading';
import { formatOf } from '../../../core/context/formats/formats';
import type { Source } from '../../../core/context/projectContext';
import type { Delivery } from '../../../core/context/team/delivery';
import { assistantGrid } from '../../../core/operations/assistantGrid';
import { attachedRows } from '../../../core/operations/show';
import { showAs } from '../../../core/operations/showAs';
import type { Gate } from '../../../core/workspace/gate';
import type { ContextView, GridView, SourceRow, GridVerdict, Viewpoint } from '../../../pageProtocol';
import type { ContextService } from '../contextService';

const BASES = { recordings: 'This rests on recorded runs of it.', documents: 'This rests on its documents.' };
const SHOWN_AS: Record<Finding, GridVerdict> = {
  always: 'always',
  sameText: 'copy',
  matching: 'sometimes',
  inFolder: 'sometimes',
  startedThere: 'sometimes',
  onRequest: 'sometimes',
  cut: 'cut',
  rejected: 'cut',
  hidden: 'hidden',
  leftAsText: 'unread',
  notRead: 'unread',
};
const BEYOND_US = 'The agent is expected to read it by itself all the same';

/** What our own chat, or an assistant, would load now. Undefined with no folder open. */
export async function contextView(
  service: ContextService,
  { assistant, folder }: Viewpoint,
): Promise<ContextView | undefined> {
  const live = await service.liveIn(folder);
  if (!live) return undefined;
  const gate = service.gate(live.project);
  const inPlay = listOf(service.namesInPlay(live));
  const folders = service.projects.all.map(({ name, path }) => ({ name, path }));
  const common = { assistant, folder: live.project.path, folders };
  if (assistant) {
    const request = { folder: live.project.path, filesRead: live.filesInPlay };
    const candidates = await service.candidatesOf(live.project);
    const { assistant: label, text, tokens, sources } = await showAs(gate, assistant, { ...request, candidates });
    const place = `started in ${basename(live.project.path)}${inPlay && `, after reading ${inPlay}`}`;
    const basis = `${label.name} ${label.version}, ${place}. ${BASES[label.basis]}`;
    return { ...common, basis, tokens, text, sources: rowsOf(gate, sources) };
  }

  const shown = await service.shownIn(folder);
  if (!shown) return undefined;
  const rows = rowsOf(gate, shown.sources).map((row) =>
    !isSent(row.state) && row.state !== 'duplicate' && service.readByAgent.includes(row.path)
      ? { ...row, reason: `${row.reason}. ${BEYOND_US}` }
      : row,
  );
  const attached = attachedRows(gate, shown.attachments).map((row): SourceRow => ({ ...row, depth: 0, group: 'sent' }));
  const count = await loadTokenCounter();
  // The first is the introduction.
  const notes = shown.sections.slice(1).flatMap(({ label, text, source }): SourceRow[] => {
    const reason = "Made from the files' headers";
    return source ? [] : [{ path: label, depth: 0, state: 'note', tokens: count(text), reason, group: 'sent' }];
  });
  const window = shown.window ? ` The window is ${plural(shown.window, 'token')}.` : '';
  const basis = `${inPlay ? `In play: ${inPlay}.` : 'No file is in play.'}${window}`;
  return { ...common, basis, tokens: shown.tokens, text: shown.text, sources: [...rows, ...notes, ...attached] };
}

type Row = SourceRow & Pick<Source, 'state'>;

function rowsOf(gate: Gate, sources: Source[], depth = 0, outer?: SourceRow['group']): Row[] {
  return sources.flatMap(({ path, file, realPath, state, tokens, includes, kind, ...why }) => {
    // A file that is held back by mistake belongs where it is seen.
    const isResting = state === 'inactive' || state === 'duplicate';
    const group = outer ?? kind ?? formatOf(file)?.format.kind ?? (isResting ? 'unsent' : 'sent');
    const opens = state === 'missing' || state === 'untrusted' ? undefined : (realPath ?? file);
    const isProjectRule = group !== 'skill' && group !== 'command' && gate.rootOf(file) !== undefined;
    return [
      { path, file: opens, depth, state, reason: withRemedy(why), tokens, group, isProjectRule },
      ...rowsOf(gate, includes, depth + 1, group),
    ];
  });
}

const TOTALS: Record<string, (delivery: Delivery) => GridView['totals'][0]['cells'][0]> = {
  'Files at the start': ({ files }) => ({ figure: files.length, details: files.map(({ path }) => path) }),
  'Tokens in every request': ({ tokens, files, listed }) => ({
    figure: tokens,
    details: [...files, ...listed].map((part) => `${part.path}: ${formatTokens(part.tokens)}`),
  }),
  'Tokens sent twice': ({ repeats }) => ({
    figure: tokensOf(repeats),
    details: repeats.map(({ path, line, firstPath }) =>
      path === firstPath ? `${path} has text that arrives twice` : `${path}:${line} repeats ${firstPath}`,
    ),
    isFault: repeats.length > 0,
  }),
  Losses: ({ losses }) => ({
    figure: losses.length,
    details: losses.map(({ cause }) => cause),
    isFault: losses.length > 0,
  }),
};

export async function gridView(service: ContextService, folder: string): Promise<GridView | undefined> {
  const project = (await service.liveIn(folder))?.project;
  if (!project) return undefined;
  const { assistants, others, rows, totals } = await assistantGrid(
    service.gate(project),
    await service.candidatesOf(project),
  );
  return {
    assistants: [
      ...assistants.map(({ id, name, sign }) => ({ id, name, sign: `The project has ${sign}` })),
      ...others.map(({ id, name }) => ({ id, name })),
    ],
    rows: rows.map(({ path, file, cells }) => ({
      path,
      file,
      cells: cells.map(({ verdict, reason }) => ({ verdict: SHOWN_AS[verdict], reason })),
    })),
    totals: Object.entries(TOTALS).map(([label, cellOf]) => ({ label, cells: totals.map(cellOf) })),
  };
}
