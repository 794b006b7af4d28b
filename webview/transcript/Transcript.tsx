import { useEffect, useState } from 'preact/hooks';
import type { TurnView } from '../../src/protocol';
import { IconButton } from '../controls/IconButton';
import { Turn } from './Turn';
import { useFollowing } from './useFollowing';

const DRAWN_AT_ONCE = 3;

export function Transcript({ turns, onEdit }: { turns: TurnView[]; onEdit: (text: string) => void }) {
  const { scroller, following, follow } = useFollowing();
  // A long conversation opens at its end, and the earlier turns are drawn one to a frame.
  const [firstDrawn, setFirstDrawn] = useState(Math.max(0, turns.length - DRAWN_AT_ONCE));
  useEffect(() => {
    if (firstDrawn > 0) setFirstDrawn(firstDrawn - 1);
  }, [firstDrawn]);
  useEffect(follow, [turns.length]);

  const last = turns.at(-1);
  return (
    <div class="transcript">
      <div class="scroller" ref={scroller} role="log" aria-label="Conversation" aria-live="off" tabIndex={0}>
        <div>
          {turns.slice(firstDrawn).map((turn) => (
            <Turn key={turn.id} turn={turn} isLast={turn === last} onEdit={onEdit} />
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
