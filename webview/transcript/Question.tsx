import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { TurnView } from '../../src/protocol';
import { MessageField } from '../composer/MessageField';
import { usePicker } from '../composer/usePicker';
import { Icon } from '../controls/Icon';
import { IconButton } from '../controls/IconButton';
import { Button } from '../controls/toolkit';
import { post } from '../host';

/** The user's message. Its editor stays open, with the text, until the host has started the new version. */
export function UserMessage({ turn }: { turn: TurnView }) {
  const [editing, setEditing] = useState(false);
  const row = useRef<HTMLDivElement>(null);
  const wasEditing = useRef(false);
  useLayoutEffect(() => setEditing(false), [turn.id, turn.text, turn.versions?.current]);
  // A failed turn that is resent unchanged makes no new version.
  useLayoutEffect(() => void (turn.status === 'running' && setEditing(false)), [turn.status]);
  useLayoutEffect(() => {
    if (wasEditing.current) row.current?.querySelector('button')?.focus({ preventScroll: true });
    wasEditing.current = editing;
  }, [editing]);

  if (turn.theory && !turn.text)
    return (
      <p class="progress muted">
        <Icon name="lightbulb" /> {turn.theory.occasion}
      </p>
    );
  if (editing) return <QuestionEditor turn={turn} onCancel={() => setEditing(false)} />;
  return (
    <div class="asked" ref={row}>
      {turn.summarizes === undefined && !turn.theory && (
        <IconButton icon="edit" label="Edit message" onClick={() => setEditing(true)} />
      )}
      <p class="question" dir="auto">
        {turn.text}
      </p>
    </div>
  );
}

function QuestionEditor({ turn, onCancel }: { turn: TurnView; onCancel: () => void }) {
  const box = useRef<HTMLTextAreaElement>(null);
  const [text, setText] = useState(turn.text);
  const resend = () => {
    const written = box.current?.value ?? '';
    if (written.trim()) post({ type: 'edit', turnId: turn.id, text: written });
  };
  const picker = usePicker(box, resend);
  useLayoutEffect(() => {
    box.current?.focus();
    box.current?.closest('.editing')?.scrollIntoView({ block: 'nearest' });
  }, []);
  return (
    <div class="editing">
      <div class="box">
        <MessageField
          box={box}
          picker={picker}
          label="Edited message"
          text={text}
          onInput={setText}
          onEnter={resend}
          onEscape={onCancel}
        />
      </div>
      <div class="buttons">
        <span class="when-busy muted">Stop the reply to resend.</span>
        <span class="when-idle">
          <Button onClick={resend}>Resend</Button>
        </span>
        <Button secondary onClick={onCancel}>
          Cancel
        </Button>
      </div>
    </div>
  );
}
