import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Command } from '../../src/protocol';
import { counted } from '../format';

export function CommandLine({ command: { line, folder, seconds } }: { command: Command }) {
  return (
    <>
      <pre class="command">{line}</pre>
      <p class="muted">
        In {folder}, for at most {counted(seconds, 'second')}
      </p>
    </>
  );
}

/** It shows its end, unless the user has scrolled away from there. */
export function ShellOutput({ text }: { text: string }) {
  const box = useRef<HTMLPreElement>(null);
  const follows = useRef(true);
  useLayoutEffect(() => {
    if (box.current && follows.current) box.current.scrollTop = box.current.scrollHeight;
  }, [text]);
  const onScroll = ({ currentTarget: { scrollTop, clientHeight, scrollHeight } }: { currentTarget: HTMLElement }) =>
    (follows.current = scrollTop + clientHeight >= scrollHeight - 4);
  return (
    <pre class="printed" role="group" aria-label="Output" tabIndex={0} ref={box} onScroll={onScroll}>
      {text}
    </pre>
  );
}
