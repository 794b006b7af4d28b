import { useRef } from 'preact/hooks';
import type { PromptBlock } from '../../src/protocol';
import { Fold } from '../controls/Fold';
import { IconButton } from '../controls/IconButton';
import { Button } from '../controls/toolkit';
import { post } from '../host';
import { Diff } from './Diff';

/** It never takes the focus: a key meant for the composer must not answer it. */
export function Prompt({ turnId, prompt }: { turnId: string; prompt: PromptBlock }) {
  const { id: promptId, title, detail, diffs, options, opensDiff, outcome } = prompt;
  const group = useRef<HTMLDivElement>(null);
  const answer = (optionId: string) => {
    // The buttons are about to go, and the keyboard's place must not go with them.
    group.current?.focus({ preventScroll: true });
    post({ type: 'answer', turnId, promptId, optionId });
  };
  const subject = (
    <>
      {detail && <pre tabIndex={0}>{detail}</pre>}
      {diffs.map((diff, index) => (
        <Diff key={index} diff={diff} />
      ))}
    </>
  );
  return (
    <div class={outcome ? 'prompt' : 'prompt waiting'} role="group" aria-label={title} tabIndex={-1} ref={group}>
      {outcome ? (
        <Fold title={<span>{`${title} — ${outcome}`}</span>}>{subject}</Fold>
      ) : (
        <>
          <header>
            <strong>{title}</strong>
            {opensDiff && (
              <IconButton
                icon="diff"
                label="Open the diff"
                onClick={() => post({ type: 'showDiff', turnId, promptId })}
              />
            )}
          </header>
          {subject}
          <div class="buttons">
            {options.map(({ id, name, isPrimary }) => (
              <Button key={id} secondary={!isPrimary} onClick={() => answer(id)}>
                {name}
              </Button>
            ))}
          </div>
        </>
      )}
    </div>
  );
}
