import type { ModelLabel } from '../../src/protocol';
import { Icon } from '../controls/Icon';
import { IconButton } from '../controls/IconButton';
import { post } from '../host';

interface ToolbarProps {
  model?: ModelLabel | null;
  running: boolean;
  canSend: boolean;
  onAttach: () => void;
  onPreview: () => void;
  onSend: () => void;
}

export function Toolbar({ model, running, canSend, onAttach, onPreview, onSend }: ToolbarProps) {
  const name = model ? `${model.model} · ${model.provider}` : model === null ? 'No model' : 'Looking for a model…';
  return (
    <div class="toolbar">
      <IconButton icon="mention" label="Attach" shortcut="@" onClick={onAttach} />
      <button
        class="tool model"
        aria-label={`Model: ${name}`}
        title={name}
        onClick={() => post({ type: 'chooseModel' })}
      >
        <span class="name">{model ? model.model : name}</span>
        {model && <span class="provider muted">{model.provider}</span>}
        <Icon name="chevron-down" />
      </button>
      <IconButton icon="eye" label="Preview" onClick={onPreview} />
      {running && canSend && <IconButton icon="arrow-up" label="Queue" shortcut="Enter" onClick={onSend} />}
      {running ? (
        <IconButton icon="stop-circle" label="Stop" shortcut="Escape" onClick={() => post({ type: 'stop' })} />
      ) : (
        <IconButton icon="arrow-up" label="Send" shortcut="Enter" disabled={!canSend} onClick={onSend} />
      )}
    </div>
  );
}
