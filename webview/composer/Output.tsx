import type { CommandOutput } from '../../src/protocol';
import { Icon } from '../controls/Icon';
import { IconButton } from '../controls/IconButton';
import { memo } from '../controls/memo';
import { Markdown } from '../markdown/Markdown';

export const Output = memo(({ output, onDismiss }: { output: CommandOutput; onDismiss: () => void }) => (
  <section class={output.isError ? 'output error' : 'output'} aria-label={`Output of ${output.command}`}>
    <header>
      {output.isError && <Icon name="error" />}
      <span class="name">{output.command}</span>
      <IconButton icon="close" label="Dismiss" onClick={onDismiss} />
    </header>
    <div tabIndex={0}>
      <Markdown text={output.markdown} growing={false} />
    </div>
  </section>
));
