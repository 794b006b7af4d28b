import { useCallback, useLayoutEffect, useReducer, useRef } from 'preact/hooks';
import { Composer, type ComposerHandle } from './composer/Composer';
import { Output } from './composer/Output';
import { Icon } from './controls/Icon';
import { Notices } from './controls/Notices';
import { HistoryDialog } from './history/HistoryDialog';
import { post, useUpdatesByFrame } from './host';
import { RequestDialog } from './request/RequestDialog';
import { initialState, reduce } from './state';
import { Announcer } from './transcript/Announcer';
import { Transcript } from './transcript/Transcript';
import { Welcome } from './Welcome';

export function App() {
  const [state, dispatch] = useReducer(reduce, initialState);
  const { id, turns, model, modelFailure, draft, request, history, starters, output, storage } = state;
  const composer = useRef<ComposerHandle>(null);
  const insert = useCallback((text: string) => composer.current?.insert(text), []);
  useUpdatesByFrame(dispatch);
  useLayoutEffect(() => post({ type: 'ready' }), []);
  const dismissOutput = () => {
    dispatch({ type: 'output' });
    composer.current?.focus();
  };

  const last = turns.at(-1);
  return (
    <main>
      {last ? (
        <Transcript key={id} turns={turns} />
      ) : (
        <Welcome starters={starters} hasNoModel={model === null} onPick={insert} />
      )}
      <div class="messages" aria-live="polite">
        <Notices notices={storage} />
        {state.isAgentStarting ? (
          <p class="progress muted">
            <Icon name="loading" spins /> Starting the agent…
          </p>
        ) : (
          modelFailure && <Notices notices={[{ severity: 'error', text: modelFailure }]} />
        )}
        {output && <Output output={output} onDismiss={dismissOutput} />}
      </div>
      <Composer
        handle={composer}
        model={model}
        draft={draft}
        queue={state.queue}
        running={last?.status === 'running'}
      />
      <Announcer turn={last} />
      {history && <HistoryDialog {...history} onClose={() => dispatch({ type: 'closeHistory' })} />}
      {request && <RequestDialog request={request} onClose={() => dispatch({ type: 'closeRequest' })} />}
    </main>
  );
}
