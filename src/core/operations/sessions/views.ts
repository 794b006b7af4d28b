import type { SessionRow, SessionsView, SessionTable } from '../../../pageProtocol';
import { remember } from '../../base/memoize';
import type { Problem } from '../../base/problems';
import { grouped, listOf, plural } from '../../base/text';
import { tokensOf } from '../../base/tokens';
import { assistantWithId } from '../../context/assistants/table';
import type { RuleArrival, Session } from './session';
import type { Totals } from './totals';

export interface SessionsReport {
  /** The latest first. */
  sessions: Session[];
  totals: Totals;
  /** By an assistant's id, what its records never tell. */
  gaps: Record<string, string | undefined>;
  problems: Problem[];
}

const NOT_RECORDED = 'not recorded';
const NO_ACTIONS = `The use of skills, tools and files is ${NOT_RECORDED}`;
const ESTIMATES = '~ marks an estimate. "In all" adds up every request that held the text, cached or not.';
const ARRIVALS: Record<RuleArrival, string> = {
  start: 'at the start',
  later: 'later',
  served: 'from Hermes Context',
  read: 'read by the model',
};
const SHORTEST_ID = 8;

const about = (tokens: number | null): string => (tokens === null ? NOT_RECORDED : `~${grouped(tokens)}`);
const figures = (...labels: string[]): SessionTable['columns'] => labels.map((label) => ({ label, isFigure: true }));
const nameOf = ({ assistant }: Pick<Session, 'assistant'>): string => assistantWithId(assistant)?.name ?? assistant;
const withVersion = (session: Session): string =>
  `${nameOf(session)} ${session.version ?? `(version ${NOT_RECORDED})`}`;
const withRows = (tables: SessionTable[]): SessionTable[] => tables.filter(({ rows }) => rows.length > 0);
/** `file` is relative to the root here. */
const fileRow = (path: string, ...cells: string[]): SessionRow => ({ name: path, file: path, cells });

function localTime(time: string): string {
  const date = new Date(time);
  return new Date(+date - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}

function groupsOf<T>(items: T[], keyOf: (item: T) => string): [T, ...T[]][] {
  const groups = new Map<string, T[]>();
  for (const item of items) remember(groups, keyOf(item), () => []).push(item);
  return [...groups.values()].sort((a, b) => b.length - a.length) as [T, ...T[]][];
}

/** The shortest start of a session's id that no other has. */
export function shortId({ id }: Session, sessions: Session[]): string {
  let length = SHORTEST_ID;
  while (sessions.some((other) => other.id !== id && other.id.startsWith(id.slice(0, length))) && length < id.length)
    length++;
  return id.slice(0, length);
}

/** `period` is like "the last 30 days". */
export function allSessionsView({ sessions, totals, gaps }: SessionsReport, period: string): SessionsView {
  if (sessions.length === 0)
    return {
      summary: `No session of this project was recorded in ${period}.`,
      tables: [],
      notes: [`The records of ${listOf(Object.keys(gaps).map((assistant) => nameOf({ assistant })))} were searched.`],
    };
  const byAssistant = groupsOf(sessions, nameOf);
  const counts = byAssistant.map((own) => `${grouped(own.length)} of ${nameOf(own[0])}`);
  const unrecorded = sessions.filter(({ rulesRecorded }) => !rulesRecorded).length;
  const unnamed = sessions.filter(({ unnamedRuleTokens }) => unnamedRuleTokens > 0).length;
  const withoutActions = sessions.filter(({ actionsRecorded }) => !actionsRecorded).length;
  const { rules, skills } = totals;
  const isUsed = (total: { sessions: number }) => total.sessions > 0;
  const isUnused = (total: { sessions: number }) => total.sessions === 0;
  return {
    summary: `${plural(sessions.length, 'session')} in ${period}: ${counts.join(', ')}.`,
    tables: withRows([
      ...warnings(sessions, true),
      {
        title: 'Rules loaded',
        columns: figures('Sessions', 'Tokens', 'In all'),
        rows: rules
          .filter(isUsed)
          .map((rule) => fileRow(rule.path, grouped(rule.sessions), about(rule.tokens), about(rule.tokensInAll))),
      },
      {
        title: unrecorded + unnamed > 0 ? 'Rules that no record names' : 'Rules never loaded',
        columns: figures('Tokens'),
        rows: rules
          .filter((rule) => isUnused(rule) && !rule.loadedAs)
          .map(({ path, tokens }) => fileRow(path, about(tokens))),
      },
      {
        title: 'Skills used',
        columns: figures('Sessions', 'In all'),
        rows: skills.filter(isUsed).map(({ name, path, ...total }) => ({
          name,
          file: path,
          cells: [grouped(total.sessions), about(total.tokensInAll)],
        })),
      },
      {
        title: withoutActions > 0 ? 'Skills that no record names' : 'Skills never used',
        columns: figures('Listed, in all'),
        rows: skills.filter(isUnused).map(({ name, path, tokensInAll }) => ({
          name,
          file: path,
          cells: [tokensInAll ? about(tokensInAll) : '-'],
        })),
      },
      toolsTable(sessions),
      {
        title: 'Sessions',
        columns: [{ label: 'Started' }, { label: 'Assistant' }, ...figures('Rules', 'Fullest window')],
        rows: sessions.map((session) => ({
          name: shortId(session, sessions),
          session: session.id,
          cells: [
            localTime(session.startedAt),
            nameOf(session),
            session.rulesRecorded ? grouped(session.rules.length) : NOT_RECORDED,
            windowTokens(session),
          ],
        })),
      },
    ]),
    notes: [
      ESTIMATES,
      ...(unrecorded > 0 ? [`The rules of the start are ${NOT_RECORDED} in ${plural(unrecorded, 'session')}.`] : []),
      ...(withoutActions > 0 ? [`${NO_ACTIONS} in ${plural(withoutActions, 'session')}.`] : []),
      ...(unnamed > 0 ? [`In ${plural(unnamed, 'session')}, some of the rules' text matches no file of today.`] : []),
    ],
  };
}

export function sessionView(session: Session, { gaps }: SessionsReport): SessionsView {
  const { rules, skills, window, requests, compactions, unnamedRuleTokens, differences } = session;
  const counts = [plural(requests, 'request'), ...(compactions > 0 ? [plural(compactions, 'compaction')] : [])];
  const place = session.folder === '.' ? '' : ` in ${session.folder}`;
  const loaded = session.rulesRecorded
    ? `loaded ${plural(rules.length, 'rule file')} (${about(tokensOf(rules))} tokens)`
    : 'did not record the rules of its start';
  const unnamed = { name: 'Text that matches no file of today', cells: [ARRIVALS.start, about(unnamedRuleTokens), ''] };
  const parts: [string, number | null][] = [
    ['Its own prompt and tools', window.prompt],
    ['Rules', window.rules],
    ['List of skills', window.skillList],
    ['Tool results', window.toolResults],
    ['Conversation', window.conversation],
  ];
  const comparison = differences
    ? 'The record agrees with our prediction.'
    : 'Files have changed since, so the record is not compared with our prediction.';
  return {
    summary: `${withVersion(session)} ${loaded}. Started ${localTime(session.startedAt)}${place}; ${counts.join(', ')}.`,
    tables: withRows([
      ...warnings([session], false),
      {
        title: 'Rules loaded',
        columns: [{ label: 'When' }, ...figures('Tokens', 'In all')],
        rows: [
          ...rules.map(({ path, when, isInferred, tokens, tokensInAll }) =>
            fileRow(path, ARRIVALS[when] + (isInferred ? ', inferred' : ''), about(tokens), about(tokensInAll)),
          ),
          ...(unnamedRuleTokens > 0 ? [unnamed] : []),
        ],
      },
      {
        title: 'Skills used',
        columns: figures('Uses', 'Tokens'),
        rows: skills.map(({ name, uses, tokens }) => ({ name, cells: [grouped(uses), about(tokens || null)] })),
      },
      toolsTable([session]),
      {
        title: 'Largest files read',
        columns: figures('Tokens'),
        rows: session.largestReads.map(({ path, tokens }) => fileRow(path, about(tokens))),
      },
    ]),
    window: {
      title: `Fullest window: ${windowTokens(session)}${window.size ? ` of ${grouped(window.size)}` : ''} tokens`,
      parts: parts.map(([label, tokens]) => ({ label, figure: about(tokens), tokens: tokens ?? undefined })),
    },
    notes: [
      ESTIMATES,
      gaps[session.assistant] ?? [],
      session.actionsRecorded ? [] : `${NO_ACTIONS}.`,
      session.rulesRecorded && !differences?.length ? comparison : [],
    ].flat(),
  };
}

const windowTokens = ({ window }: Session): string =>
  window.isRecorded ? grouped(window.tokens) : about(window.tokens);

function warnings(sessions: Session[], countsSessions: boolean): SessionTable[] {
  const columns = countsSessions ? figures('Sessions') : [];
  const row = (path: string, times: number, detail: string) => ({
    ...fileRow(path, ...columns.map(() => grouped(times))),
    detail,
  });
  const missed = sessions.flatMap((session) => session.missedRules.map((rule) => ({ ...rule, by: nameOf(session) })));
  const differences = sessions.flatMap((session) =>
    (session.differences ?? []).map(({ path, loaded }) => {
      const basis = `The prediction is for ${assistantWithId(session.assistant)?.version}`;
      return { path, detail: `${withVersion(session)} ${loaded ? 'loaded it' : 'did not load it'}. ${basis}.` };
    }),
  );
  return [
    {
      title: 'Not loaded, though a file under it was edited',
      columns,
      rows: groupsOf(missed, ({ path, by }) => `${by} ${path}`).map(({ 0: { path, by, edited, reason }, length }) =>
        row(path, length, `${by} edited ${edited}. ${reason}.`),
      ),
      isWarning: true,
    },
    {
      title: 'Not as predicted',
      columns,
      rows: groupsOf(differences, ({ path, detail }) => path + detail).map(({ 0: { path, detail }, length }) =>
        row(path, length, detail),
      ),
      isWarning: true,
    },
  ];
}

function toolsTable(sessions: Session[]): SessionTable {
  const calls = new Map<string, number>();
  for (const tool of sessions.flatMap(({ tools }) => tools)) {
    const name = `${tool.server}: ${tool.name}`;
    calls.set(name, (calls.get(name) ?? 0) + tool.calls);
  }
  const rows = [...calls].sort((a, b) => b[1] - a[1]).map(([name, count]) => ({ name, cells: [grouped(count)] }));
  return { title: "Servers' tools", columns: figures('Calls'), rows };
}
