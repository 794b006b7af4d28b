import { IconButton } from '../controls/IconButton';
import { post } from '../host';

/** Steps through what Retry and editing replaced. It wraps around, so the focused button is never disabled. */
export function Versions({ turnId, current, count }: { turnId: string; current: number; count: number }) {
  const show = (version: number) => post({ type: 'showVersion', turnId, version });
  return (
    <div class="versions when-idle" role="group" aria-label={`Version ${current} of ${count}`}>
      <IconButton icon="chevron-left" label="Previous version" onClick={() => show(current - 1 || count)} />
      <span class="muted" aria-live="polite">{`${current}/${count}`}</span>
      <IconButton icon="chevron-right" label="Next version" onClick={() => show((current % count) + 1)} />
    </div>
  );
}
