import { grouped, listOf, plural } from '../core/base/text';
import { tokensOf } from '../core/base/tokens';
import { safeName } from '../core/operations/sessions/session';
import { allSessionsView, sessionView, shortId } from '../core/operations/sessions/views';
import { Gate } from '../core/workspace/gate';
import { findProjectRoot } from '../core/workspace/projectRoot';
import { quotedForShell } from '../node/connect/launcher';
import { createDiskWorkspace, realPathOf } from '../node/diskWorkspace';
import { readSessions } from '../node/sessions/readSessions';
import type { SessionsView, SessionTable } from '../pageProtocol';
import { wrongCall, type SharedOptions } from './options';
import { withProgress } from './progress';
import { printResult } from './terminal';

const MOST_ROWS = 10;
const BAR_WIDTH = 30;
/** A longer name pushes its own row's cells aside, and no other's. */
const WIDEST_NAME = 64;

export async function printSessions(
  options: SharedOptions,
  id: string | undefined,
  period?: { amount: number; unit: string; hours: number },
): Promise<void> {
  const workspace = createDiskWorkspace({ blocking: true });
  const root = await findProjectRoot(workspace, realPathOf(options.cwd));
  const since = period ? Date.now() - period.hours * 3_600_000 : 0;
  const report = await withProgress('Reading records', (tell) =>
    readSessions(new Gate(workspace, { root, approved: options.trust }), {
      since,
      id,
      onProgress: (done, all) => tell(`${grouped(done)} of ${grouped(all)}`),
    }),
  );
  const { sessions, totals, problems } = report;
  const [latest] = sessions;
  const ids = [...new Set(sessions.map((session) => shortId(session, sessions)))];
  if (id && ids.length !== 1) {
    printResult({ problems }, { ...options, json: false });
    wrongCall(
      ids.length > 1
        ? `Several sessions start with "${safeName(id)}": ${listOf(ids)}. Give more of the id.`
        : `This project has no session "${safeName(id)}". "sessions" alone lists them.`,
    );
  }
  if (options.json) return printResult({ sessions, ...(!id && totals), problems }, options);

  const isOne = id && latest;
  const view = isOne
    ? sessionView(latest, report)
    : allSessionsView(report, `the last ${plural(period?.amount ?? 0, period?.unit ?? '')}`);
  const telling = sessions.find(({ missedRules }) => missedRules.length > 0) ?? latest;
  const next = isOne
    ? `To see what it would load today, and why: hermes-context show --as ${latest.assistant}`
    : telling
      ? `To see one session: hermes-context sessions ${quotedForShell(shortId(telling, sessions), process.platform === 'win32' ? 'windows' : 'posix')}`
      : 'To see what each would load: hermes-context show --as all';
  printResult({ problems }, options);
  console.log(`${textOf(view, isOne ? Infinity : MOST_ROWS)}\n${next}`);
}

function textOf({ summary, tables, window, notes }: SessionsView, mostRows: number): string {
  const blocks = [...tables.map((table) => tableText(table, mostRows)), ...(window ? [windowText(window)] : [])];
  return [summary, ...blocks, notes.join('\n')].join('\n\n');
}

function tableText({ title, columns, rows }: SessionTable, mostRows: number): string {
  const shown = rows.slice(0, mostRows);
  const lines = [
    [title, ...columns.map(({ label }) => label)],
    ...shown.map(({ name, cells }) => [`  ${name}`, ...cells]),
  ];
  const widthOf = (at: number) => Math.min(WIDEST_NAME, Math.max(...lines.map((line) => line[at]?.length ?? 0)));
  const aligned = lines.map((line, row) => {
    const cells = line.map((cell, at) =>
      columns[at - 1]?.isFigure ? cell.padStart(widthOf(at)) : cell.padEnd(widthOf(at)),
    );
    const detail = shown[row - 1]?.detail;
    return cells.join('  ').trimEnd() + (detail ? `\n    ${detail}` : '');
  });
  const more = rows.length - shown.length;
  return [...aligned, ...(more > 0 ? [`  and ${grouped(more)} more, which --json lists`] : [])].join('\n');
}

function windowText({ title, parts }: NonNullable<SessionsView['window']>): string {
  const whole = tokensOf(parts.map(({ tokens = 0 }) => ({ tokens }))) || 1;
  const rows = parts.map(({ label, figure, tokens = 0 }) => ({
    name: label,
    cells: [figure, '█'.repeat(Math.round((BAR_WIDTH * tokens) / whole)) || (tokens > 0 ? '▏' : '')],
  }));
  const columns = [{ label: '', isFigure: true }, { label: '' }];
  return title + tableText({ title: '', columns, rows }, Infinity);
}
