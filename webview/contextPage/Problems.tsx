import type { ProblemRow } from '../../src/pageProtocol';
import { Icon } from '../controls/Icon';
import { fullCount } from '../format';
import { FileLink } from './FileLink';
import { postPageIntent } from './host';
import { PageSection } from './Section';
import { useSteadyClick } from './useSteadyClick';

const ICONS = { error: 'error', warning: 'warning', hint: 'info' };

/** Undefined `problems` are still being looked for. */
export function Problems({ problems }: { problems?: ProblemRow[] }) {
  const isMeant = useSteadyClick();
  return (
    <PageSection title="Problems" note={problems ? fullCount(problems.length) : 'checking…'}>
      {problems?.length === 0 && <p class="muted">None of the project's context files has a problem.</p>}
      <ul class="problems">
        {problems?.map(({ id, severity, code, message, path, file, line, fixes }) => (
          <li key={id} class={severity}>
            <Icon name={ICONS[severity]} />
            <div>
              {path && <FileLink path={path} file={file} line={line} />} <span class="muted">{code}</span>
              <span class="unseen">{severity}</span>
              <div>{message}</div>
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
