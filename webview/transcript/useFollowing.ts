import { useLayoutEffect, useRef, useState } from 'preact/hooks';

const NEAR_THE_END = 8;

/** Keeps a scroller at its end as its content grows, until the reader scrolls up. */
export function useFollowing() {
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
