import { useLayoutEffect, useState } from 'preact/hooks';
import type { ContextView, GridView, PageUpdate, ProblemRow } from '../../src/pageProtocol';
import { Icon } from '../controls/Icon';
import { counted, estimate } from '../format';
import { Grid } from './Grid';
import { postPageIntent, save, saved } from './host';
import { Problems, ProblemsLink } from './Problems';
import { PageSection } from './Section';
import { Sessions } from './Sessions';
import { Sources } from './Sources';

interface Known {
  /** Null with no folder open. */
  view?: ContextView | null;
  grid?: GridView;
  problems?: ProblemRow[];
  failure?: string;
}

function withUpdate(known: Known, update: PageUpdate): Known {
  if (update.type === 'view') return { ...known, view: update.view ?? null, failure: undefined };
  if (update.type === 'grid') return { ...known, grid: update.grid };
  if (update.type === 'problems') return { ...known, problems: update.problems };
  return update.type === 'failure' ? { ...known, failure: update.message } : known;
}

export function ProjectContextPage() {
  const [{ view, grid, problems, failure }, setKnown] = useState<Known>({});
  const [assistant, setAssistant] = useState(saved().assistant);
  const [folder, setFolder] = useState(saved().folder ?? '');
  useLayoutEffect(() => {
    const receive = ({ data }: MessageEvent<PageUpdate>) => setKnown((known) => withUpdate(known, data));
    window.addEventListener('message', receive);
    return () => window.removeEventListener('message', receive);
  }, []);
  useLayoutEffect(() => {
    save({ assistant, folder });
    postPageIntent({ type: 'show', assistant, folder });
  }, [assistant, folder]);

  const chooseFromGrid = (id: string) => {
    setAssistant(id);
    document.querySelector<HTMLElement>('#assistant')?.focus();
  };
  const alert = failure && (
    <p class="error" role="alert">
      <Icon name="error" /> {failure}
    </p>
  );
  if (view === null)
    return <main>No folder is open, so there is no project context. Open a folder to load its rules.</main>;
  if (!view) return <main>{alert || <p class="muted">Reading the project's rules…</p>}</main>;

  const shownFolder = view.folders.some(({ path }) => path === folder) ? folder : view.folder;
  const sent = view.sources.filter(({ state }) => state === 'loaded' || state === 'truncated');
  return (
    <main aria-busy={view.assistant !== assistant || view.folder !== shownFolder}>
      <header>
        <h1>Project Context</h1>
        <ProblemsLink problems={problems} />
        {view.folders.length > 1 && (
          <label>
            Folder
            <select value={shownFolder} onChange={(event) => setFolder(event.currentTarget.value)}>
              {view.folders.map(({ name, path }) => (
                <option key={path} value={path}>
                  {name}
                </option>
              ))}
            </select>
          </label>
        )}
        <label>
          As seen by
          <select id="assistant" value={assistant} onChange={(event) => setAssistant(event.currentTarget.value)}>
            <option value="">This extension's chat</option>
            {grid?.assistants.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
        </label>
      </header>
      <p role="status">
        <strong>{estimate(view.tokens)}</strong> from {counted(sent.length, 'file')}.{' '}
        <span class="muted">{view.basis}</span>
      </p>
      {alert}
      <Sources sources={view.sources} total={view.tokens} />
      {grid && <Grid grid={grid} chosen={assistant} choose={chooseFromGrid} />}
      <Problems problems={problems} />
      <Sessions key={view.folder} folder={view.folder} />
      <ExactText text={view.text} />
    </main>
  );
}

function ExactText({ text }: { text: string }) {
  return (
    <PageSection title="Exact text">
      {text ? (
        <>
          <div class="buttons">
            <button class="tool" onClick={() => postPageIntent({ type: 'copy' })}>
              <Icon name="copy" /> Copy
            </button>
            <button class="tool" onClick={() => postPageIntent({ type: 'openAsText' })}>
              <Icon name="go-to-file" /> Open as text
            </button>
          </div>
          <pre>{text}</pre>
        </>
      ) : (
        <p class="muted">Nothing is sent.</p>
      )}
    </PageSection>
  );
}
