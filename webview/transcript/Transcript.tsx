import { useEffect, useState, useLayoutEffect, useRef } from 'preact/hooks';
import type { TurnView } from '../../src/protocol';
import { IconButton } from '../controls/IconButton';
import { TranscriptTurn } from './Turn';

const NEAR_THE_END = 8;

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

/** Keeps a scroller at its end as its content grows, until the reader scrolls up. */
function useFollowing() {
  const scroller = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  const [following, setFollowing] = useState(true);
  const set = (value: boolean) => setFollowing((follows.current = value));
  const toEnd = () => scroller.current?.scrollTo({ top: scroller.current.scrollHeight });

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild) return;
    let top = element.scrollTop;
    const noticeScrolling = () => {
      if (element.scrollHeight - element.scrollTop - element.clientHeight < NEAR_THE_END) set(true);
      else if (element.scrollTop < top) set(false);
      top = element.scrollTop;
    };
    const observer = new ResizeObserver(() => {
      // The scroll event comes a frame late, and by then the reader would have been pulled back.
      noticeScrolling();
      if (follows.current) toEnd();
      top = element.scrollTop;
    });
    // What the reader unfolds or starts to edit must not be pushed out of view by its own growth.
    element.addEventListener('click', ({ target }) => {
      if (target instanceof Element && target.closest('details:not([open]) > summary, .asked > button')) set(false);
    });
    observer.observe(element);
    observer.observe(element.firstElementChild);
    element.addEventListener('scroll', noticeScrolling, { passive: true });
    return () => observer.disconnect();
  }, []);

  const follow = () => {
    set(true);
    toEnd();
  };
  return { scroller, following, follow };
}
