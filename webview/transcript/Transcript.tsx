import { useEffect, useState } from 'preact/hooks';
import type { TurnView } from '../../src/protocol';
import { IconButton } from '../controls/IconButton';
import { TranscriptTurn } from './Turn';
import { useFollowing } from './useFollowing';

export function Transcript({ turns }: { turns: TurnView[] }) {
  const { scroller, following, follow } = useFollowing();
  // A long conversation opens at its end, and is drawn one turn to a frame. Receiving it takes the first frame.
  const [undrawn, setUndrawn] = useState(turns.length > 1 ? turns.length : 0);
  const firstDrawn = Math.min(undrawn, turns.length);
  useEffect(() => {
    if (undrawn > 0) setUndrawn(Math.max(0, firstDrawn - 1));
  }, [undrawn]);

  const last = turns.at(-1);
  const busy = last?.status === 'running';
  useEffect(() => {
    if (busy) follow();
  }, [busy, last?.id]);

  // Turns are keyed by place, so that the focus stays on a button that swaps one version for another.
  return (
    <div class={busy ? 'transcript busy' : 'transcript'}>
      <div class="scroller" ref={scroller} role="log" aria-label="Conversation" aria-live="off" tabIndex={0}>
        <div>
          {turns.slice(firstDrawn).map((turn, index) => (
            <TranscriptTurn key={firstDrawn + index} turn={turn} isLast={turn === last} />
          ))}
        </div>
      </div>
      {!following && (
        <div class="to-end">
          <IconButton icon="arrow-down" label="Scroll to the end" onClick={follow} />
        </div>
      )}
    </div>
  );
}
