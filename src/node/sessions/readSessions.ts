import fs from 'node:fs';
import pMap, { pMapSkip } from 'p-map';
import { remember } from '../../core/base/memoize';
import { ExplainedError, problem, type Problem } from '../../core/base/problems';
import { compareText, plural } from '../../core/base/text';
import { createTokenCounter, type CountTokens } from '../../core/base/tokens';
import type { Assistant } from '../../core/context/assistants/assistant';
import { homeFile } from '../../core/context/assistants/homePath';
import {
  stringIn,
  type Loose,
  type RecordFormat,
  type RecordHome,
  type SessionFiles,
} from '../../core/context/assistants/records';
import { ASSISTANTS } from '../../core/context/assistants/table';
import { safeName, type Session } from '../../core/operations/sessions/session';
import { summarize } from '../../core/operations/sessions/summarize';
import { Timeline } from '../../core/operations/sessions/timeline';
import { totalsOf } from '../../core/operations/sessions/totals';
import type { SessionsReport } from '../../core/operations/sessions/views';
import type { Gate } from '../../core/workspace/gate';
import { toCorePath } from '../../core/workspace/paths';
import { Checkouts } from './checkouts';
import { LONGEST_LINE, RecordLines } from './recordLines';

export interface SessionsRequest {
  /** Sessions that ended before this time are left out. */
  since: number;
  /** The start of the id of the only sessions to read. */
  id?: string;
  signal?: AbortSignal;
  onProgress?: (done: number, all: number) => void;
}

/** A session that was opened and closed leaves a small record with no request. A larger one was not understood. */
const LARGEST_EMPTY_RECORD = 256 * 1024;
/** One is parsed while the other waits for the disk. */
const RECORDS_AT_ONCE = 2;

interface Found extends SessionFiles {
  assistant: Assistant;
  format: RecordFormat;
}

/**
 * What the assistants' own records tell of this project's sessions. The records are private: call this only when the
 * user asks, and give the result to nobody else. Of another project's record, only the first lines are read.
 */
export async function readSessions(gate: Gate, request: SessionsRequest): Promise<SessionsReport> {
  if (gate.policy.restricted)
    throw new ExplainedError('No record of a session is read in Restricted Mode', 'Trust this folder to see them.');
  const checkouts = await Checkouts.of(gate);
  const reader = new SessionReader(gate, checkouts, request);
  const gaps: SessionsReport['gaps'] = {};
  const found: Found[] = [];
  for (const assistant of ASSISTANTS) {
    const format = await assistant.records?.();
    if (!format) continue;
    gaps[assistant.id] = format.gaps;
    for (const files of await format.find(reader.homeOf(assistant), checkouts.roots))
      found.push({ ...files, assistant, format });
  }

  const spare: RecordLines[] = [];
  let started = 0;
  const summaryOf = async (record: Found) => {
    request.onProgress?.(started++, found.length);
    const lines = spare.pop() ?? new RecordLines(request.signal);
    const session = await reader.session(record, lines);
    spare.push(lines);
    // A slice of a string would keep the whole line in memory.
    return session ? structuredClone(session) : pMapSkip;
  };
  const sessions = await pMap(found, summaryOf, { concurrency: RECORDS_AT_ONCE });
  sessions.sort((a, b) => compareText(b.startedAt, a.startedAt));
  const totals =
    sessions.length > 0
      ? totalsOf(sessions, await checkouts.rulesIn(gate.root), await reader.counter())
      : { rules: [], skills: [] };
  return { sessions, totals, gaps, problems: reader.problems() };
}

class SessionReader {
  /** By what was wrong, the files of which it was. */
  private readonly faults = new Map<string, string[]>();
  private count?: Promise<CountTokens>;

  constructor(
    private readonly gate: Gate,
    private readonly checkouts: Checkouts,
    private readonly request: SessionsRequest,
  ) {}

  counter(): Promise<CountTokens> {
    return (this.count ??= createTokenCounter());
  }

  homeOf(assistant: Assistant): RecordHome {
    const attempt = async <T>(path: string, read: (file: string) => Promise<T>): Promise<T | undefined> => {
      const file = this.fileAt(assistant, path);
      return read(file).catch((error) => this.failed(file, error));
    };
    return {
      list: async (folder) => (await attempt(folder, (file) => fs.promises.readdir(file))) ?? [],
      json: (path) =>
        attempt(path, async (file) => JSON.parse((await fs.promises.readFile(file, 'utf8')).trim()) as Loose),
    };
  }

  async session(
    { assistant, format, folder, subagents, ...record }: Found,
    lines: RecordLines,
  ): Promise<Session | undefined> {
    const { since, id = '' } = this.request;
    const file = this.fileAt(assistant, record.file);
    const stats = await fs.promises.stat(file).catch((error) => this.failed(file, error));
    if (!stats?.isFile() || stats.mtimeMs < since) return undefined;
    const unsupported = `is not in the form that ${assistant.name} ${assistant.version} writes`;
    if (!file.endsWith('.jsonl')) return this.fault(file, unsupported);

    const main = new Timeline();
    const timelines = new Map([['', main]]);
    const readers = new Map<string, (entry: Loose) => void>();
    const readerOf = (agent: string) =>
      remember(readers, agent, () => format.reader(remember(timelines, agent, () => new Timeline())));
    const { facts } = main;
    const times = { first: '', last: '' };
    let isWanted: boolean | undefined;
    main.describe({ folder });
    const read = async (path: string, agent = ''): Promise<number> => {
      const reading = lines.read(path, format, (entry) => {
        readerOf(format.subagentOf?.(entry) || agent)(entry);
        times.last = stringIn(entry?.timestamp) || times.last;
        times.first ||= times.last;
        if (facts.id && facts.folder)
          isWanted ??= facts.id.startsWith(id) && !!this.checkouts.holderOf(toCorePath(facts.folder));
        return isWanted ?? true;
      });
      return (await reading.catch((error) => this.failed(path, error))) ?? 0;
    };

    let unread = await read(file);
    const passOver = () =>
      unread > 0 || stats.size > LARGEST_EMPTY_RECORD ? this.fault(file, unsupported) : undefined;
    if (isWanted === undefined) return passOver();
    const place = isWanted && (await this.checkouts.placeOf(toCorePath(facts.folder), format.ownWorktree));
    if (!place || Date.parse(times.last) < since) return undefined;
    if (main.requests === 0) return passOver();
    for (const name of subagents ? await this.homeOf(assistant).list(subagents) : [])
      if (name.endsWith('.jsonl')) unread += await read(this.fileAt(assistant, `${subagents}/${name}`), name);
    if (unread > 0) this.fault(file, `has lines that are damaged, or longer than ${LONGEST_LINE >> 20} MB`);
    return summarize(main, [...timelines.values()].slice(1), {
      assistant,
      format,
      startedAt: Date.parse(times.first) || stats.mtimeMs,
      checkout: await this.checkouts.rulesIn(place.root),
      inCheckout: place.inCheckout,
      count: await this.counter(),
    });
  }

  problems(): Problem[] {
    return [...this.faults.keys()].sort().map((fault) => {
      const [file = '', ...others] = this.faults.get(fault)?.toSorted() ?? [];
      const name = safeName(this.gate.display(file));
      const more = others.length > 0 ? ` The same goes for ${plural(others.length, 'other record')}.` : '';
      return problem('session.unread', `${name} ${fault}.${more} The counts leave out what could not be read.`);
    });
  }

  private fileAt(assistant: Assistant, path: string): string {
    return homeFile(this.gate.workspace, assistant, path, this.gate.root) ?? '';
  }

  private fault(file: string, fault: string): undefined {
    remember(this.faults, fault, () => []).push(file);
  }

  /** Only the code is told, since a message may quote the record. */
  private failed(file: string, error: unknown): undefined {
    const { code } = error as NodeJS.ErrnoException;
    this.request.signal?.throwIfAborted();
    if (code !== 'ENOENT' && code !== 'ENOTDIR') this.fault(file, code ? `cannot be read (${code})` : 'is damaged');
  }
}
