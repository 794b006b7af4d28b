import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { TurnView } from '../../src/protocol';
import { MessageField } from '../composer/MessageField';
import { usePicker } from '../composer/usePicker';
import { Icon } from '../controls/Icon';
import { IconButton } from '../controls/IconButton';
import { Button } from '../controls/toolkit';
import { post, useUpdates } from '../host';

/** The user's message. Its editor stays open until the host has taken the text, which the host keeps meanwhile. */
export function UserMessage({ turn }: { turn: TurnView }) {
  /** The text that the editor opened with. */
  const [opened, setOpened] = useState(turn.unsentEdit);
  const editing = opened !== undefined;
  const row = useRef<HTMLDivElement>(null);
  const wasEditing = useRef(false);
  const version = `${turn.id} ${turn.versions?.current ?? 1}`;
  useLayoutEffect(() => setOpened(turn.unsentEdit), [version]);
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
  if (editing)
    return (
      <QuestionEditor
        key={`${version} ${opened}`}
        turnId={turn.id}
        opened={opened}
        onClose={() => setOpened(undefined)}
      />
    );
  return (
    <div class="asked" ref={row}>
      {turn.summarizes === undefined && !turn.theory && (
        <IconButton icon="edit" label="Edit message" onClick={() => setOpened(turn.text)} />
      )}
      <p class="question" dir="auto">
        {turn.text}
      </p>
    </div>
  );
}

function QuestionEditor({ turnId, opened, onClose }: { turnId: string; opened: string; onClose: () => void }) {
  const box = useRef<HTMLTextAreaElement>(null);
  const [text, setText] = useState(opened);
  const write = (written: string) => {
    setText(written);
    post({ type: 'editDraft', turnId, text: written });
  };
  const cancel = () => {
    post({ type: 'editDraft', turnId });
    onClose();
  };
  useUpdates((update) => update.type === 'editEnded' && update.turnId === turnId && onClose());
  const resend = () => {
    const written = box.current?.value ?? '';
    if (written.trim()) post({ type: 'edit', turnId, text: written });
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
          onInput={write}
          onEnter={resend}
          onEscape={cancel}
        />
      </div>
      <div class="buttons">
        <span class="when-busy muted">Stop the reply to resend.</span>
        <span class="when-idle">
          <Button onClick={resend}>Resend</Button>
        </span>
        <Button secondary onClick={cancel}>
          Cancel
        </Button>
      </div>
    </div>
  );
}
