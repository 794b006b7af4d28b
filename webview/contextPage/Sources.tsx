import type { SourceRow } from '../../src/pageProtocol';
import { Icon } from '../controls/Icon';
import { fullCount } from '../format';
import { FileLink, moveAmongFiles } from './FileLink';
import { postPageIntent } from './host';
import { PageSection } from './Section';

const LOOKS: Record<string, [icon: string, tone: string]> = {
  loaded: ['pass', 'good'],
  note: ['list-unordered', 'good'],
  truncated: ['warning', 'warning'],
  inactive: ['circle-large-outline', 'quiet'],
  duplicate: ['copy', 'quiet'],
  untrusted: ['workspace-untrusted', 'warning'],
  'over-budget': ['warning', 'warning'],
};

const OTHER_GROUPS = [
  ['unsent', 'Not sent now'],
  ['skill', 'Skills'],
  ['command', 'Commands'],
] as const;

const MOST_SHOWN_AT_FIRST = 6;

export function Sources({ sources, total }: { sources: SourceRow[]; total: number }) {
  const inGroup = (name: SourceRow['group']) => sources.filter(({ group }) => group === name);
  const sent = inGroup('sent');
  return (
    <PageSection title="Sources">
      {sent.length > 0 ? <Rows rows={sent} total={total} /> : <p class="muted">No rule file is sent now.</p>}
      {!sources.some(({ isProjectRule }) => isProjectRule) && (
        <button class="link" onClick={() => postPageIntent({ type: 'create' })}>
          Create .hermes.md
        </button>
      )}
      {OTHER_GROUPS.map(([group, title]) => {
        const rows = inGroup(group);
        const startsOpen = rows.length <= MOST_SHOWN_AT_FIRST;
        return (
          rows.length > 0 && (
            <PageSection key={group} title={title} note={fullCount(rows.length)} isInner startsOpen={startsOpen}>
              <Rows rows={rows} total={total} />
            </PageSection>
          )
        );
      })}
    </PageSection>
  );
}

function Rows({ rows, total }: { rows: SourceRow[]; total: number }) {
  const firstLink = rows.findIndex(({ file }) => file);
  return (
    <ul class="sources" onKeyDown={moveAmongFiles}>
      {rows.map(({ path, file, depth, state, reason, tokens }, index) => {
        const [icon, tone] = LOOKS[state] ?? ['error', 'error'];
        return (
          <li key={index} class={tone} style={{ '--depth': depth }}>
            <Icon name={icon} />
            <div>
              <FileLink path={path} file={file} isTabStop={index === firstLink} />
              <div class="muted">
                <span class="state">{state}</span> · {reason}
              </div>
            </div>
            {tokens > 0 && (
              <div class="cost" title={`About ${fullCount(tokens)} of ${fullCount(total)} tokens`}>
                ~{fullCount(tokens)}
                <span class="unseen"> tokens</span>
                <div class="share">
                  <div style={{ width: `${Math.min(100, (100 * tokens) / total)}%` }} />
                </div>
              </div>
            )}
          </li>
        );
      })}
    </ul>
  );
}
