import type { GridView, GridVerdict } from '../../src/pageProtocol';
import { Icon } from '../controls/Icon';
import { FileLink, moveAmongFiles } from './FileLink';
import { postPageIntent } from './host';
import { PageSection } from './Section';

/** Each has a shape of its own, so that none is told by colour alone. */
const LOOKS: Record<GridVerdict, [icon: string, tone: string, words: string]> = {
  always: ['pass-filled', 'good', 'Always read'],
  sometimes: ['pass', 'good', 'Read where it applies'],
  cut: ['warning', 'warning', 'Cut or dropped'],
  hidden: ['eye-closed', 'warning', 'Hidden by another file'],
  copy: ['copy', 'quiet', 'Copy of a file that is read'],
  unread: ['dash', 'quiet', 'Not read'],
};

interface GridProps {
  grid: GridView;
  chosen: string;
  choose: (assistant: string) => void;
}

export function Grid({ grid: { assistants, rows, totals }, chosen, choose }: GridProps) {
  const columns = assistants.filter(({ sign }) => sign);
  const verdicts = new Set(rows.flatMap(({ cells }) => cells.map(({ verdict }) => verdict)));
  if (columns.length === 0 || rows.length === 0)
    return (
      <PageSection title="Who reads what">
        <p class="muted">
          This project shows no sign of another assistant. Choose one above to see what it would load.
        </p>
      </PageSection>
    );
  return (
    <PageSection title="Who reads what">
      <ul class="legend">
        {Object.entries(LOOKS).map(
          ([verdict, [icon, tone, words]]) =>
            verdicts.has(verdict as GridVerdict) && (
              <li key={verdict} class={tone}>
                <Icon name={icon} /> {words}
              </li>
            ),
        )}
      </ul>
      <table class={columns.length > 3 ? 'grid crowded' : 'grid'} onKeyDown={moveAmongFiles}>
        <thead>
          <tr>
            <th scope="col">Rule file</th>
            {columns.map(({ id, name, sign }) => (
              <th key={id} scope="col" class={id === chosen ? 'chosen' : ''}>
                <button
                  class="link"
                  title={`${sign}. Show what ${name} loads`}
                  aria-pressed={id === chosen}
                  onClick={() => choose(id)}
                >
                  {name}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ path, file, cells }, index) => (
            <tr key={file}>
              <th scope="row">
                <FileLink path={path} file={file} isTabStop={index === 0} />
              </th>
              {cells.map(({ verdict, reason }, column) => {
                const [icon, tone, words] = LOOKS[verdict];
                return (
                  <td
                    key={column}
                    class={`${tone}${columns[column]?.id === chosen ? ' chosen' : ''}`}
                    title={`${words}. ${reason}`}
                  >
                    <Icon name={icon} />
                    <span class="unseen">{`${words}. ${reason}`}</span>
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
        <tfoot>
          {totals.map(({ label, cells }) => (
            <tr key={label}>
              <th scope="row">{label}</th>
              {cells.map(({ figure, details, isFault }, column) => (
                <td key={column} class={columns[column]?.id === chosen ? 'chosen' : ''} title={details.join('\n')}>
                  {isFault && <Icon name="warning" />} {figure.toLocaleString('en-US')}
                  {isFault && <span class="unseen">{`. ${details.join(' ')}`}</span>}
                </td>
              ))}
            </tr>
          ))}
        </tfoot>
      </table>
      <p>
        <button class="link" onClick={() => postPageIntent({ type: 'sync' })}>
          Sync Rules…
        </button>{' '}
        <span class="muted">shows a plan to get the rules to each assistant once.</span>
      </p>
    </PageSection>
  );
}
