import { useState } from 'preact/hooks';
import type { RequestPart, RequestView } from '../../src/protocol';
import { Icon } from '../controls/Icon';
import { IconButton, useCopy } from '../controls/IconButton';
import { Notices } from '../controls/Notices';
import { Results } from '../controls/Results';
import { Sheet } from '../controls/Sheet';
import { Button } from '../controls/toolkit';
import { estimate, fullCount } from '../format';
import { post } from '../host';

export function RequestDialog({ request, onClose }: { request: RequestView; onClose: () => void }) {
  const { title, model, parts, tokens, reportedTokens } = request;
  const [expanded, setExpanded] = useState(false);
  const chooseModel = () => {
    onClose();
    post({ type: 'chooseModel' });
  };
  const expander = (
    <IconButton
      icon={expanded ? 'collapse-all' : 'expand-all'}
      label={expanded ? 'Collapse all' : 'Expand all'}
      onClick={() => setExpanded(!expanded)}
    />
  );

  return (
    <Sheet title={title} tools={expander} onClose={onClose}>
      <div class="parts">
        <p class="muted">
          {estimate(tokens)}
          {model ? ` to ${model.model} (${model.provider}).` : '. No model is set up, so nothing was sent.'}
          {reportedTokens !== undefined && ` The provider counted ${fullCount(reportedTokens)}.`}
        </p>
        <Notices notices={request.notices} />
        <Results results={request.results ?? []} startsOpen={!model} />
        {parts.map((part, index) => (
          <Part key={`${index} ${expanded}`} part={part} startsOpen={expanded} />
        ))}
      </div>
      <footer class="buttons">
        <CopyRequest label="Copy request" text={request.asText} />
        <CopyRequest label="Copy as JSON" text={request.asJson} secondary />
        {!model && (
          <Button secondary onClick={chooseModel}>
            Choose Model
          </Button>
        )}
      </footer>
    </Sheet>
  );
}

function Part({ part, startsOpen }: { part: RequestPart; startsOpen: boolean }) {
  const [open, setOpen] = useState(startsOpen);
  return (
    <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary title={`${part.label}, sent as ${part.role}, ${estimate(part.tokens)}`}>
        <Icon name={open ? 'chevron-down' : 'chevron-right'} />
        <span class="name">{part.label}</span>
        <span class="role muted">{part.role}</span>
        <span class="muted">~{fullCount(part.tokens)}</span>
      </summary>
      {open && <pre>{part.text}</pre>}
    </details>
  );
}

function CopyRequest({ label, text, secondary }: { label: string; text: string; secondary?: boolean }) {
  const [copied, copy] = useCopy();
  return (
    <Button secondary={secondary} onClick={() => copy(text)}>
      {copied ? 'Copied' : label}
    </Button>
  );
}
