import { useRef } from 'preact/hooks';
import type { ChangedFile } from '../../src/protocol';
import { Icon } from '../controls/Icon';
import { Button } from '../controls/toolkit';
import { counted } from '../format';
import { post } from '../host';
import { lineCounts, wordsFor } from './Diff';

const STATES = { stands: undefined, partlyUndone: 'partly undone', undone: 'undone' };

export function ChangedFiles({ turnId, files }: { turnId: string; files: ChangedFile[] }) {
  const group = useRef<HTMLElement>(null);
  if (files.length === 0) return null;
  const isUndone = files.every(({ state }) => state === 'undone');
  const undo = () => {
    // The button is about to go, and the keyboard's place must not go with it.
    group.current?.focus({ preventScroll: true });
    post({ type: 'undo', turnId });
  };
  return (
    <section class="changed" role="group" aria-label="Changed files" tabIndex={-1} ref={group}>
      <header>
        <span>
          {isUndone ? 'Undid the changes to' : 'Changed'} {counted(files.length, 'file')}
        </span>
        {!isUndone && (
          <span class="when-idle">
            <Button secondary onClick={undo}>
              Undo
            </Button>
          </span>
        )}
      </header>
      <ul>
        {files.map((file, index) => (
          <Row key={index} file={file} />
        ))}
      </ul>
    </section>
  );
}

function Row({ file }: { file: ChangedFile }) {
  const { path, from, kind, state, isUnsaved, fault } = file;
  const isUndone = state === 'undone';
  const exists = kind !== (isUndone ? 'created' : 'deleted');
  const facts = [wordsFor(file), lineCounts(file), STATES[state]];
  const warning = fault ? `Not undone. ${fault}` : isUnsaved && 'Not on disk yet: save the file.';
  return (
    <li>
      {exists ? (
        <button class="link" onClick={() => post({ type: 'openFile', path: (isUndone && from) || path })}>
          {path}
        </button>
      ) : (
        path
      )}{' '}
      <span class="muted">{facts.filter(Boolean).join(' · ')}</span>
      {warning && (
        <p>
          <Icon name="warning" />
          <span>{warning}</span>
        </p>
      )}
    </li>
  );
}
