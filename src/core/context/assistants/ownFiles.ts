import { isSent } from '../../base/state';
import { Gate } from '../../workspace/gate';
import type { Workspace } from '../../workspace/workspace';
import { fingerprintOf } from '../document';
import { formatOf } from '../formats/formats';
import { STAMP_WORDS } from '../includes/copyStamp';
import { nameOfSkill } from '../skills/skill';
import type { ProjectDraft } from '../sync/projectDraft';
import type { Assistant, Start } from './assistant';
import { FileFinder } from './fileFinder';
import { readAs, type AssistantSource } from './reading';

/** A rule file that an assistant puts in its own prompt as a session starts. */
export interface OwnFile {
  /** For people. */
  path: string;
  realPath: string;
  /** Absent unless the assistant surely has the text that we would send. */
  fingerprint?: string;
  /** Set in its place if the assistant surely has all that comes before `line`, of the text with this fingerprint. */
  cut?: { fingerprint: string; line: number };
}

/**
 * What an assistant loads by itself, and the names of the skills that it lists. The start counts, and the scoped
 * rules of `filesRead`. A file or skill is sure only if every known version loads it whole.
 */
export async function loadedBy(gate: Gate, assistant: Assistant, { folder, startedAt }: Start, filesRead?: string[]) {
  // It reads the disk, and knows nothing of our switches.
  const disk = Object.create(gate.workspace, { unsavedText: { value: () => undefined } }) as Workspace;
  const finder = new FileFinder(new Gate(disk, { ...gate.policy, switchedOff: [] }));

  async function fingerprint({
    state,
    file,
    realPath = '',
    lostFromLine,
  }: AssistantSource): Promise<string | undefined> {
    const isAsLoaded = ((await finder.stat(file))?.modified ?? Infinity) <= startedAt;
    const isHeld = state === 'loaded' || state === 'duplicate' || lostFromLine !== undefined;
    if (!isHeld || !isAsLoaded || gate.workspace.unsavedText(realPath) !== undefined) return undefined;
    const approving = finder.gate.with({ approved: [realPath] });
    const [read, bytes] = [await approving.readUnredacted(file), await approving.readBytes(file)];
    if (read.state !== 'loaded' || 'state' in bytes) return undefined;
    const saved = new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
    // An assistant reads other encodings than UTF-8 as noise.
    return /[\0\ufffd]/.test(saved) || assistant.mayReject?.(saved) ? undefined : fingerprintOf(read.text);
  }

  let draft: ProjectDraft | undefined;
  /** Who has a copy that `sync` wrote has its original. */
  async function originalsIn(file: string): Promise<OwnFile[]> {
    const read = await finder.read(file, false);
    if (read.state !== 'loaded' || !read.text.includes(STAMP_WORDS)) return [];
    const { originalsHeldBy } = await import('../sync/copies');
    draft ??= (await import('../sync/projectDraft')).ProjectDraft.of(finder.gate);
    const files: OwnFile[] = [];
    for (const { realPath, stored } of await originalsHeldBy(draft, file))
      if (gate.workspace.unsavedText(realPath) === undefined)
        files.push({ path: gate.display(realPath), realPath, fingerprint: await fingerprintOf(stored) });
    return files;
  }

  /** What a doubtful file imports is in doubt too. */
  async function filesAmong(sources: AssistantSource[], isSure: boolean): Promise<OwnFile[]> {
    const files: OwnFile[] = [];
    for (const source of sources) {
      const { path, realPath, verdict, state, includes, lostFromLine: line } = source;
      if (!realPath || !(verdict === 'always' || (['cut', 'matching'].includes(verdict) && isSent(state)))) continue;
      const print = isSure ? await fingerprint(source) : undefined;
      const held = print && line ? { cut: { fingerprint: print, line } } : { fingerprint: print };
      files.push({ path, realPath, ...held }, ...(await filesAmong(includes, held.fingerprint !== undefined)));
      if (held.fingerprint) files.push(...(await originalsIn(realPath)));
    }
    return files;
  }

  /** The user's own files have a limit apart from the project's. */
  async function mayBeCut(sources: AssistantSource[]): Promise<boolean> {
    const sent = sources.filter(({ verdict, file }) => verdict === 'always' && gate.rootOf(file));
    const sizes = await Promise.all(sent.map(async ({ file }) => ((await finder.stat(file))?.size ?? 0) + file.length));
    return sizes.reduce((sum, size) => sum + size, 0) > (assistant.neverCutBytes ?? Infinity);
  }

  const versions: OwnFile[][] = [];
  const skillLists: string[][] = [];
  for (const lookups of [assistant.lookups, ...(assistant.olderLookups ?? [])]) {
    const { sources } = await readAs(finder, { ...assistant, lookups }, { folder, filesRead });
    versions.push(await filesAmong(sources, !(await mayBeCut(sources))));
    const skills = sources.filter(({ state, file }) => state === 'loaded' && formatOf(file)?.format.kind === 'skill');
    skillLists.push(skills.map(({ file }) => nameOfSkill(file)));
  }

  const isSure = ({ realPath }: OwnFile) =>
    versions.every((files) => files.some((file) => file.realPath === realPath && file.fingerprint));
  const files = new Map<string, OwnFile>();
  for (const file of versions.flat())
    if (!files.get(file.realPath)?.fingerprint)
      files.set(file.realPath, { ...file, fingerprint: isSure(file) ? file.fingerprint : undefined });
  const skills = skillLists.reduce((sure, names) => sure.filter((name) => names.includes(name)));
  return { files: [...files.values()], skills };
}
