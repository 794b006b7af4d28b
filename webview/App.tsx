import { useCallback, useLayoutEffect, useReducer, useRef } from 'preact/hooks';
import type { TurnView, CommandOutput } from '../src/protocol';
import { Composer, type ComposerHandle } from './composer/Composer';
import { Icon } from './controls/Icon';
import { IconButton } from './controls/IconButton';
import { Notices } from './controls/Notices';
import { memo } from './controls/memo';
import { HistoryDialog } from './history/HistoryDialog';
import { post, useUpdatesByFrame } from './host';
import { MarkdownView } from './markdown/Markdown';
import { RequestDialog } from './request/RequestDialog';
import { initialState, reduce } from './state';
import { Transcript } from './transcript/Transcript';
import { Welcome } from './Welcome';
import { replyText } from './transcript/TurnFooter';

const Output = memo(({ output, onDismiss }: { output: CommandOutput; onDismiss: () => void }) => (
  <section class={output.isError ? 'output error' : 'output'} aria-label={`Output of ${output.command}`}>
    <header>
      {output.isError && <Icon name="error" />}
      <span class="name">{output.command}</span>
      <IconButton icon="close" label="Dismiss" onClick={onDismiss} />
    </header>
    <div tabIndex={0}>
      <MarkdownView text={output.markdown} growing={false} />
    </div>
  </section>
));

export function App() {
  const [state, dispatch] = useReducer(reduce, initialState);
  const { id, turns, model, modelFailure, draft, request, history, starters, output, storage } = state;
  const composer = useRef<ComposerHandle>(null);
  const insert = useCallback((text: string) => composer.current?.insert(text), []);
  const showSent = useCallback((text: string) => dispatch({ type: 'sent', text }), []);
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
        onSent={showSent}
      />
      <Announcer turn={last} />
      {history && <HistoryDialog {...history} onClose={() => dispatch({ type: 'closeHistory' })} />}
      {request && <RequestDialog request={request} onClose={() => dispatch({ type: 'closeRequest' })} />}
    </main>
  );
}

/** A screen reader hears a reply once, when it is whole. A failure is an alert of its own. */
function Announcer({ turn }: { turn?: TurnView }) {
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
