import type { ComponentChildren } from 'preact';
import type { DiffView } from '../../src/protocol';

const KINDS: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'remark' };

interface DiffProps {
  diff: DiffView;
  /** Set where the user picks among several files. */
  choice?: { isChosen: boolean; toggle: () => void };
  action?: ComponentChildren;
}

/** What happens to a file, where it is more than an edit. */
export function wordsFor({ kind, from }: Pick<DiffView, 'kind' | 'from'>): string | undefined {
  if (kind === 'renamed') return `renamed from ${from}`;
  return kind === 'created' ? 'new' : kind === 'deleted' ? 'deleted' : undefined;
}

export const lineCounts = ({ added, removed }: Pick<DiffView, 'added' | 'removed'>) =>
  added + removed > 0 && `+${added} −${removed}`;

export function Diff({ diff, choice, action }: DiffProps) {
  const { path, lines } = diff;
  const name = <span class="name">{path.split(/[/\\]/).slice(-3).join('/')}</span>;
  const words = wordsFor(diff);
  return (
    <figure class={choice?.isChosen === false ? 'diff declined' : 'diff'}>
      <figcaption title={path}>
        {choice ? (
          <label>
            <input type="checkbox" aria-label={path} checked={choice.isChosen} onChange={choice.toggle} />
            {name}
          </label>
        ) : (
          name
        )}
        <span class="muted">{lineCounts(diff)}</span>
        {action}
      </figcaption>
      {words && <p class="muted">{words}</p>}
      {lines.length > 0 && (
        <pre tabIndex={0}>
          {lines.map((line, index) => (
            <span key={index} class={KINDS[line.charAt(0)]}>
              {line.replace(/^@/, '')}
            </span>
          ))}
        </pre>
      )}
    </figure>
  );
}
