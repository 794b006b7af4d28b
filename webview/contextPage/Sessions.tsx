import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { PageUpdate, SessionsUpdate, SessionsView, SessionTable } from '../../src/pageProtocol';
import { Icon } from '../controls/Icon';
import { fullCount } from '../format';
import { FileLink, moveAmongFiles } from './FileLink';
import { postPageIntent } from './host';
import { PageSection } from './Section';

const PERIODS = [1, 7, 30, 90, 365];
const ROWS_AT_FIRST = 10;
const READING: SessionsUpdate = { type: 'sessions', status: 'Reading the records…' };

export function Sessions({ folder }: { folder: string }) {
  return (
    <PageSection title="Recorded sessions" note="What other assistants really loaded" staysClosed>
      <Records folder={folder} />
    </PageSection>
  );
}

/** The records are read when this appears, and forgotten when it goes. */
function Records({ folder }: { folder: string }) {
  const [days, setDays] = useState(30);
  const [{ view, id, status }, setUpdate] = useState(READING);
  const summary = useRef<HTMLParagraphElement>(null);
  const read = () => {
    setUpdate(READING);
    postPageIntent({ type: 'readSessions', folder, days });
  };
  useLayoutEffect(() => {
    const receive = ({ data }: MessageEvent<PageUpdate>) => data.type === 'sessions' && setUpdate(data);
    window.addEventListener('message', receive);
    return () => {
      window.removeEventListener('message', receive);
      postPageIntent({ type: 'closeSessions' });
    };
  }, []);
  useLayoutEffect(read, [days]);
  // The link that was used is about to go, and the focus must not go with it.
  const show = (id?: string) => {
    summary.current?.focus();
    postPageIntent({ type: 'showSession', id });
  };

  return (
    <div class="sessions">
      <div class="buttons">
        {id ? (
          <button class="tool" onClick={() => show()}>
            <Icon name="arrow-left" /> All sessions
          </button>
        ) : (
          <>
            <label>
              Period
              <select value={days} onChange={(event) => setDays(Number(event.currentTarget.value))}>
                {PERIODS.map((period) => (
                  <option key={period} value={period}>
                    {period === 1 ? 'Last day' : `Last ${period} days`}
                  </option>
                ))}
              </select>
            </label>
            <button class="tool" onClick={read}>
              <Icon name="refresh" /> Read again
            </button>
          </>
        )}
      </div>
      <p ref={summary} tabIndex={-1} aria-live="polite">
        {view?.summary ?? status}
      </p>
      {view?.tables.map((table) => (
        <Table key={`${id} ${table.title}`} table={table} show={show} />
      ))}
      {view?.window && <WindowBar {...view.window} />}
      {view?.notes.map((note) => (
        <p key={note} class="muted">
          {note}
        </p>
      ))}
    </div>
  );
}

function Table({
  table: { title, columns, rows, isWarning },
  show,
}: {
  table: SessionTable;
  show: (id: string) => void;
}) {
  const [showsAll, setShowsAll] = useState(false);
  const firstLink = rows.findIndex(({ file, session }) => file ?? session);
  const classOf = (column: number) => (columns[column]?.isFigure ? 'figure' : '');
  return (
    <>
      <table aria-label={title} onKeyDown={moveAmongFiles}>
        <thead>
          <tr class={isWarning ? 'warning' : ''}>
            <th scope="col">
              {isWarning && <Icon name="warning" />} {title}
            </th>
            {columns.map(({ label }, column) => (
              <th key={label} scope="col" class={classOf(column)}>
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {(showsAll ? rows : rows.slice(0, ROWS_AT_FIRST)).map(({ name, file, session, cells, detail }, index) => (
            <tr key={index}>
              <th scope="row">
                {session ? (
                  <button class="path" tabIndex={index === firstLink ? 0 : -1} onClick={() => show(session)}>
                    {name}
                  </button>
                ) : (
                  <FileLink path={name} file={file} isTabStop={index === firstLink} />
                )}
                {detail && <div class="muted">{detail}</div>}
              </th>
              {cells.map((cell, column) => (
                <td key={column} class={classOf(column)}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > ROWS_AT_FIRST && (
        <button class="link" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? 'Show fewer' : `Show all ${fullCount(rows.length)}`}
        </button>
      )}
    </>
  );
}

/** The list names the parts in the bar's order, so that none is told by colour alone. */
function WindowBar({ title, parts }: NonNullable<SessionsView['window']>) {
  return (
    <figure>
      <figcaption>{title}</figcaption>
      <div class="window" aria-hidden>
        {parts.map(
          ({ label, figure, tokens }, index) =>
            !!tokens && (
              <div key={label} class={`part-${index}`} style={{ flexGrow: tokens }} title={`${label}: ${figure}`} />
            ),
        )}
      </div>
      <ul class="legend">
        {parts.map(({ label, figure }, index) => (
          <li key={label}>
            <span class={`swatch part-${index}`} /> {label}: {figure}
          </li>
        ))}
      </ul>
    </figure>
  );
}
