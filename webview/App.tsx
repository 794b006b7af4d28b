import { useCallback, useLayoutEffect, useReducer, useRef } from 'preact/hooks';
import { Composer, type ComposerHandle } from './composer/Composer';
import { post, savedDraft, useUpdates } from './host';
import { RequestDialog } from './request/RequestDialog';
import { reduce } from './state';
import { Announcer } from './transcript/Announcer';
import { Transcript } from './transcript/Transcript';
import { Welcome } from './Welcome';

export function App() {
  const [{ turns, model, draft, request }, dispatch] = useReducer(reduce, { turns: [] });
  const composer = useRef<ComposerHandle>(null);
  const insert = useCallback((text: string) => composer.current?.insert(text), []);
  useUpdates(dispatch);
  useLayoutEffect(() => post({ type: 'ready', draft: savedDraft() }), []);

  const last = turns.at(-1);
  return (
    <main>
      {last ? (
        <Transcript key={turns[0]?.id} turns={turns} onEdit={insert} />
      ) : (
        <Welcome hasNoModel={model === null} onPick={insert} />
      )}
      <Composer handle={composer} model={model} draft={draft} running={last?.status === 'running'} />
      <Announcer turn={last} />
      {request && <RequestDialog request={request} onClose={() => dispatch({ type: 'closeRequest' })} />}
    </main>
  );
}
