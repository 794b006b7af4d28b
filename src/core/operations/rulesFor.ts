import type { Problem } from '../base/problems';
import { isSent } from '../base/state';
import { listOf } from '../base/text';
import { shareOfLimit, type TextLimit } from '../base/textLimit';
import type { Assistant } from '../context/assistants/assistant';
import { loadedBy, type OwnFile } from '../context/assistants/ownFiles';
import { assistantWithId } from '../context/assistants/table';
import { fingerprintOf } from '../context/document';
import { loadFromGraph, loadProjectContext, openGraph } from '../context/loader';
import { flattenSources, type ContextRequest, type Source } from '../context/projectContext';
import { nameOfSkill } from '../context/skills/skill';
import type { MissingEnd } from '../request/withoutKnownFiles';
import { howTheoryIsBehind } from '../theory/behind';
import type { Gate } from '../workspace/gate';
import { releaseWithNotes } from './notes';
import { deliverRules, type DeliveredRules, type MissingRules } from './ruleDelivery';

/** Another assistant, which has loaded some rules by itself. */
export interface RulesReader {
  /** Its id in the table of assistants, if it is there. */
  assistant?: string;
  /** Our chat has sent it the rules that apply with no file in play. */
  isInOurChat?: boolean;
  /** It has not seen what was changed after this time. */
  startedAt: number;
}

/** For a reader that cuts a long text. */
export interface RulesRoom {
  /** It holds for the rules together with `opening` and the notes on their problems. */
  limit: TextLimit;
  opening?: string;
  /** How to get the files that do not fit. */
  remedy: string;
}

export interface ServedRules extends DeliveredRules {
  /** The names of the files that the reader has already. */
  leftOut: string[];
  problems: Problem[];
}

/** So large that the loader cuts nothing which could fit a reader's limit. */
const WIDE_WINDOW = 2_000_000;

/** The project's rules, without what `reader` surely has. */
export async function rulesFor(
  gate: Gate,
  request: ContextRequest,
  reader?: RulesReader,
  room?: RulesRoom,
): Promise<ServedRules> {
  const assistant = assistantWithId(reader?.assistant);
  const start = reader && { ...reader, folder: request.folder };
  const own =
    assistant && start && (await loadedBy(gate, assistant, start, await filesToBeRead(gate, assistant, request)));
  const knownSkills = own?.skills ?? [];
  const graph = await openGraph(gate, request);
  const window = request.window ?? (room && WIDE_WINDOW);
  const { sections, sources, config, problems: all } = await loadFromGraph(graph, { ...request, window, knownSkills });
  const sent = flattenSources(sources).filter(({ state }) => isSent(state));
  const { known, missingEnds } = await heldAmong(gate, sent, own?.files ?? []);
  if (reader?.isInOurChat) for (const file of await sentByOurChat(gate, request, reader)) known.add(file);

  // These may take seconds, so they are fetched only if the model wants them.
  const entries = config.context.map((entry) => ('file' in entry ? gate.display(entry.file) : entry.reference));
  const wanted = entries.length > 0 ? `The project also wants you to have seen: ${listOf(entries, 30)}.` : '';
  const missing = { sections, known, missingEnds, remarks: [wanted, await howTheoryIsBehind(graph, sources)] };

  // These would say that the reader lacks text which it has read for itself.
  const isMoot = ({ code, file = '' }: Problem) =>
    code === 'skill.invalid'
      ? knownSkills.includes(nameOfSkill(file))
      : (code === 'file.truncated' && missingEnds.has(file)) ||
        (known.has(file) && (code === 'file.truncated' || code === 'secret.redacted'));
  const problems = all.filter((found) => !isMoot(found));
  return {
    ...(room ? await deliverWithin(gate, missing, problems, room) : deliverRules(missing)),
    leftOut: sent.filter(({ realPath = '' }) => known.has(realPath)).map(({ path }) => path),
    problems,
  };
}

/** An assistant reads a file before it edits it, and so loads its scoped rules. It does not read one that it creates. */
async function filesToBeRead(
  gate: Gate,
  { basis }: Assistant,
  { filesInPlay = [] }: ContextRequest,
): Promise<string[] | undefined> {
  if (basis !== 'recordings' || filesInPlay.length === 0) return undefined;
  const files: string[] = [];
  for (const file of filesInPlay) {
    const info = await gate.workspace.stat(file);
    if (!info) return undefined;
    if (info.kind === 'file') files.push(file);
  }
  return files;
}

/** The notes and the last look for secrets both lengthen a text, so it is measured as it will be sent. */
async function deliverWithin(
  gate: Gate,
  missing: MissingRules,
  problems: Problem[],
  room: RulesRoom,
): Promise<DeliveredRules> {
  const { limit, opening = '', remedy } = room;
  for (let most = 1; ;) {
    const rules = deliverRules(missing, (text) => shareOfLimit(text, limit) <= most, remedy);
    const excess =
      shareOfLimit(await releaseWithNotes(gate, [opening, rules.text], rules.files, problems, limit), limit) - 1;
    if (excess <= 0 || most <= 0) return rules;
    most = Math.min(most, shareOfLimit(rules.text, limit)) - Math.max(excess, 0.01);
  }
}

/** Files are compared by their text, since the loader may send a copy in place of the one that the reader has. */
async function heldAmong(
  gate: Gate,
  sent: Source[],
  own: OwnFile[],
): Promise<Pick<MissingRules, 'known' | 'missingEnds'>> {
  const known = new Set(own.flatMap(({ fingerprint, realPath }) => (fingerprint ? realPath : [])));
  const missingEnds = new Map<string, MissingEnd>();
  for (const { realPath } of own.length > 0 ? sent : []) {
    const read = realPath && !known.has(realPath) ? await gate.read(realPath) : undefined;
    if (read?.state !== 'loaded') continue;
    const print = await fingerprintOf(read.stored);
    const line = own.find(({ cut }) => cut?.fingerprint === print)?.cut?.line;
    const lines = read.text.split('\n');
    // Hiding a secret of several lines may move those after it.
    const text =
      line && lines.length === read.stored.split('\n').length
        ? lines
            .slice(line - 1)
            .join('\n')
            .trimEnd()
        : undefined;
    if (text === '' || own.some(({ fingerprint }) => fingerprint === print)) known.add(read.realPath);
    else if (line && text) missingEnds.set(read.realPath, { line, text });
  }
  return { known, missingEnds };
}

async function sentByOurChat(gate: Gate, request: ContextRequest, { startedAt }: RulesReader): Promise<string[]> {
  const { sources } = await loadProjectContext(gate, { ...request, filesInPlay: [] });
  const files: string[] = [];
  for (const { state, realPath } of flattenSources(sources)) {
    const info = state === 'loaded' && realPath ? await gate.workspace.stat(realPath) : undefined;
    if (info && info.modified <= startedAt) files.push(info.realPath);
  }
  return files;
}
