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
  const prompt = turn?.reply.filter((block) => block.type === 'prompt').find(({ outcome }) => !outcome);
  const news = readsAloud ? replyText(turn) : isNews && words[turn.status];
  return (
    <div class="unseen" role="status">
      {isNews && prompt ? `Your answer is needed: ${prompt.title}` : news}
    </div>
  );
}
