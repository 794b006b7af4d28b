import { useEffect, useState } from 'preact/hooks';
import type { TurnView } from '../../src/protocol';
import { IconButton } from '../controls/IconButton';
import { Turn } from './Turn';
import { useFollowing } from './useFollowing';

const TURNS_PER_FRAME = 3;

export function Transcript({ turns, onEdit }: { turns: TurnView[]; onEdit: (text: string) => void }) {
  const { scroller, following, follow } = useFollowing();
  // A long conversation opens at its end, and the earlier turns are drawn a few at a time.
  const [firstDrawn, setFirstDrawn] = useState(Math.max(0, turns.length - TURNS_PER_FRAME));
  useEffect(() => {
    if (firstDrawn > 0) setFirstDrawn(Math.max(0, firstDrawn - TURNS_PER_FRAME));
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
