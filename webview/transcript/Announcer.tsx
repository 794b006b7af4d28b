import { useRef } from 'preact/hooks';
import type { TurnView } from '../../src/protocol';
import { replyText } from './TurnFooter';

/** A screen reader hears a reply once, when it is whole. A failure is an alert of its own. */
export function Announcer({ turn }: { turn?: TurnView }) {
  const watched = useRef('');
  if (turn?.status === 'running') watched.current = turn.id;
  const words = { running: 'Waiting for the reply.', stopped: 'Stopped.', failed: '', done: 'Reply finished.' };
  const isNews = turn?.id === watched.current;
  const readsAloud = isNews && turn.status === 'done' && document.body.classList.contains('vscode-using-screen-reader');
  return (
    <div class="unseen" role="status">
      {readsAloud ? replyText(turn) : isNews && words[turn.status]}
    </div>
  );
}
