import { useLayoutEffect, useRef } from 'preact/hooks';

/** About as long as it takes to notice a change and hold back a click. */
const NOTICING_MS = 500;

/**
 * Returns a test of whether a click was meant for its button. It was not if the button has only just slid under the
 * pointer, as when a row above it goes. The component that calls this must be drawn whenever the page is.
 */
export function useSteadyClick(): (click: MouseEvent) => boolean {
  const pointer = useRef<{ x: number; y: number; over?: Element | null; slidInAt?: number } | undefined>(undefined);
  const buttonAt = (x: number, y: number): Element | null | undefined =>
    document.elementFromPoint(x, y)?.closest('button');
  useLayoutEffect(() => {
    const follow = ({ clientX: x, clientY: y }: PointerEvent): void => {
      const over = buttonAt(x, y);
      pointer.current = { ...(over === pointer.current?.over && pointer.current), x, y, over };
    };
    window.addEventListener('pointermove', follow);
    return () => window.removeEventListener('pointermove', follow);
  }, []);
  useLayoutEffect(() => {
    const last = pointer.current;
    const over = last && buttonAt(last.x, last.y);
    if (last && over !== last.over) pointer.current = { ...last, over, slidInAt: performance.now() };
  });
  // `detail` counts the presses: none for the keyboard, and two for the second half of a double click.
  return ({ detail, timeStamp }) =>
    detail === 0 || (detail === 1 && timeStamp - (pointer.current?.slidInAt ?? -Infinity) > NOTICING_MS);
}
