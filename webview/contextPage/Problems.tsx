import { useLayoutEffect, useRef } from 'preact/hooks';
import type { ProblemRow } from '../../src/pageProtocol';
import { Icon } from '../controls/Icon';
import { counted, fullCount } from '../format';
import { FileLink } from './FileLink';
import { postPageIntent } from './host';
import { PageSection, revealSection } from './Section';

const ICONS = { error: 'error', warning: 'warning', hint: 'info' };

/** About as long as it takes to notice a change and hold back a click. */
const NOTICING_MS = 500;

/** Undefined `problems` are still being looked for. */
export function Problems({ problems }: { problems?: ProblemRow[] }) {
  const isMeant = useSteadyClick();
  const certain = problems?.reduce((sum, { certainEditCount }) => sum + certainEditCount, 0) ?? 0;
  return (
    <PageSection title="Problems" note={problems ? fullCount(problems.length) : 'checking…'}>
      {problems?.length === 0 && <p class="muted">None of the project's context files has a problem.</p>}
      {certain > 1 && (
        <button class="link fix" onClick={(click) => isMeant(click) && postPageIntent({ type: 'fixCertain' })}>
          <Icon name="lightbulb-autofix" />
          Make the {fullCount(certain)} corrections that are certain
        </button>
      )}
      <ul class="problems">
        {problems?.map(({ id, severity, code, message, path, file, line, fixes }) => (
          <li key={id} class={severity}>
            <Icon name={ICONS[severity]} />
            <div>
              {path && <FileLink path={path} file={file} line={line} />} <span class="muted">{code}</span>
              <span class="unseen">{severity}</span>
              <div>{withCodeSpans(message)}</div>
              <div class="buttons">
                {fixes.map((title) => (
                  <button
                    key={title}
                    class="link fix"
                    onClick={(click) => isMeant(click) && postPageIntent({ type: 'fix', id, title })}
                  >
                    <Icon name="lightbulb" />
                    {title}
                  </button>
                ))}
              </div>
            </div>
          </li>
        ))}
      </ul>
    </PageSection>
  );
}

/** For the top of the page, since the list may be several screens down. */
export function ProblemsLink({ problems }: { problems?: ProblemRow[] }) {
  const worst = problems?.[0]?.severity;
  if (!problems || !worst) return null;
  return (
    <button class={`link fix problem-count ${worst}`} onClick={() => revealSection('Problems')}>
      <Icon name={ICONS[worst]} />
      {counted(problems.length, 'problem')}
    </button>
  );
}

const withCodeSpans = (message: string) =>
  message.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));

/**
 * Returns a test of whether a click was meant for its button. It was not if the button has only just slid under the
 * pointer, as when a row above it goes. The component that calls this must be drawn whenever the page is.
 */
function useSteadyClick(): (click: MouseEvent) => boolean {
  const pointer = useRef<{ x: number; y: number; over?: Element | null; slidInAt?: number } | undefined>(undefined);
  const buttonAt = (x: number, y: number): Element | null | undefined =>
    document.elementFromPoint(x, y)?.closest('button');
  useLayoutEffect(() => {
    const follow = ({ clientX: x, clientY: y }: PointerEvent): void => {
      const over = buttonAt(x, y);
      pointer.current = { ...(over === pointer.current?.over && pointer.current), x, y, over };
    };
    window.addEventListener('pointermove', follow);
    return () => window.removeEventListener('pointermove', follow);
  }, []);
  useLayoutEffect(() => {
    const last = pointer.current;
    const over = last && buttonAt(last.x, last.y);
    if (last && over !== last.over) pointer.current = { ...last, over, slidInAt: performance.now() };
  });
  // `detail` counts the presses: none for the keyboard, and two for the second half of a double click.
  return ({ detail, timeStamp }) =>
    detail === 0 || (detail === 1 && timeStamp - (pointer.current?.slidInAt ?? -Infinity) > NOTICING_MS);
}
