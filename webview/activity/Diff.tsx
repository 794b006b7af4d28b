import type { DiffView } from '../../src/protocol';

const KINDS: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'remark' };

export function Diff({ diff: { path, lines, added, removed } }: { diff: DiffView }) {
  return (
    <figure class="diff">
      <figcaption title={path}>
        <span class="name">{path.split(/[/\\]/).slice(-3).join('/')}</span>
        <span class="muted">
          +{added} −{removed}
        </span>
      </figcaption>
      <pre tabIndex={0}>
        {lines.map((line, index) => (
          <span key={index} class={KINDS[line.charAt(0)]}>
            {line.replace(/^@/, '')}
          </span>
        ))}
      </pre>
    </figure>
  );
}
