import { useRef, useState, useLayoutEffect } from 'preact/hooks';
import type { Answer, PromptBlock, Command } from '../../src/protocol';
import { Fold } from '../controls/Fold';
import { IconButton } from '../controls/IconButton';
import { Button } from '../controls/toolkit';
import { counted } from '../format';
import { post } from '../host';
import { Diff } from './Diff';

interface PromptProps {
  turnId: string;
  prompt: PromptBlock;
}

/** It never takes the focus: a key meant for the composer must not answer it. */
export function ApprovalPrompt({ turnId, prompt, followsItsCall }: PromptProps & { followsItsCall: boolean }) {
  const { id: promptId, title, command, diffs, outcome, output } = prompt;
  const group = useRef<HTMLDivElement>(null);
  const answer = (given: Answer) => {
    // The buttons are about to go, and the keyboard's place must not go with them.
    group.current?.focus({ preventScroll: true });
    post({ type: 'answer', turnId, promptId, ...given });
  };
  return (
    <div class={outcome ? 'prompt' : 'prompt waiting'} role="group" aria-label={title} tabIndex={-1} ref={group}>
      {outcome ? (
        <Fold title={<span>{followsItsCall ? outcome : `${command?.line ?? title} — ${outcome}`}</span>}>
          <Subject prompt={prompt} />
          {diffs.map((diff, index) => (
            <Diff key={index} diff={diff} />
          ))}
        </Fold>
      ) : (
        <OpenQuestion turnId={turnId} prompt={prompt} onAnswer={answer} />
      )}
      {output && <ShellOutput text={output} />}
    </div>
  );
}

function Subject({ prompt: { detail, command } }: { prompt: PromptBlock }) {
  return (
    <>
      {detail && <pre tabIndex={0}>{detail}</pre>}
      {command && <CommandLine command={command} />}
    </>
  );
}

function OpenQuestion({ turnId, prompt, onAnswer }: PromptProps & { onAnswer: (answer: Answer) => void }) {
  const { id: promptId, title, diffs, options, opensDiff, correctsWith } = prompt;
  const [declined, setDeclined] = useState<number[]>([]);
  const [text, setText] = useState('');
  const hasChoice = opensDiff && diffs.length > 1;
  const answer = (optionId: string) => onAnswer({ optionId, declined, text });
  const toggle = (index: number) =>
    setDeclined(declined.includes(index) ? declined.filter((each) => each !== index) : [...declined, index]);
  const diffButton = (index: number, label: string) => (
    <IconButton icon="diff" label={label} onClick={() => post({ type: 'showDiff', turnId, promptId, index })} />
  );
  const partly = declined.length > 0 && `Accept ${diffs.length - declined.length} of ${diffs.length}`;
  return (
    <>
      <header>
        <strong>{title}</strong>
        {opensDiff && !hasChoice && diffButton(0, 'Open the diff')}
      </header>
      <Subject prompt={prompt} />
      {diffs.map((diff, index) => (
        <Diff
          key={index}
          diff={diff}
          choice={hasChoice ? { isChosen: !declined.includes(index), toggle: () => toggle(index) } : undefined}
          action={hasChoice && diffButton(index, `Open the diff of ${diff.path}`)}
        />
      ))}
      <div class="buttons">
        {options.map(({ id, name, isPrimary }) => (
          <Button key={id} secondary={!isPrimary} onClick={() => answer(id)}>
            {(isPrimary && partly) || (id === correctsWith && text.trim() ? `${name} and say this` : name)}
          </Button>
        ))}
      </div>
      {correctsWith && (
        <input
          class="correction"
          aria-label="Reject with a correction"
          placeholder="Or say what to do instead"
          title="Enter rejects, and tells the model this"
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
          onKeyDown={(event) => event.key === 'Enter' && !event.isComposing && text.trim() && answer(correctsWith)}
        />
      )}
    </>
  );
}

function CommandLine({ command: { line, folder, seconds } }: { command: Command }) {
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
function ShellOutput({ text }: { text: string }) {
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
