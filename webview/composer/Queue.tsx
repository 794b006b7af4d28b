import type { QueuedMessage } from '../../src/protocol';
import { Icon } from '../controls/Icon';
import { IconButton } from '../controls/IconButton';
import { post } from '../host';

/** `onTakeBack` is for moving the focus, since the button that had it goes away. */
export function Queue({ messages, onTakeBack }: { messages: QueuedMessage[]; onTakeBack: () => void }) {
  if (messages.length === 0) return null;
  const takeBack = (id: string) => {
    post({ type: 'unqueue', messageId: id });
    onTakeBack();
  };
  return (
    <ul class="queue" aria-label="Queued messages">
      {messages.map(({ id, text }) => (
        <li key={id}>
          <Icon name="history" />
          <span class="muted">Queued</span>
          <span class="name" title={text} dir="auto">
            {text}
          </span>
          <IconButton icon="discard" label="Take back" onClick={() => takeBack(id)} />
        </li>
      ))}
    </ul>
  );
}
