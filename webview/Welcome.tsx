import type { Starter } from '../src/protocol';
import { Icon } from './controls/Icon';
import { Button } from './controls/toolkit';
import { post } from './host';

interface WelcomeProps {
  starters: Starter[];
  hasNoModel: boolean;
  onPick: (text: string) => void;
}

export function Welcome({ starters, hasNoModel, onPick }: WelcomeProps) {
  return (
    <section class="welcome" aria-label="Getting started">
      <Icon name="comment-discussion" />
      <h2>Ask about this project</h2>
      <p>Its rules go with every message. Type @ to attach more, or / for commands.</p>
      <div class="starters" role="group" aria-label="Suggestions">
        {starters.map(({ icon, reference, reason }) => (
          <button key={reference} title={`${reference}: ${reason}`} onClick={() => onPick(`${reference} `)}>
            <Icon name={icon} />
            <span class="name">{reference}</span>
            <span class="name muted">{reason}</span>
          </button>
        ))}
      </div>
      {hasNoModel && (
        <div class="no-model">
          <p>No model is set up. You can still preview a request and copy it into any chat.</p>
          <Button onClick={() => post({ type: 'chooseModel' })}>Choose Model</Button>
        </div>
      )}
    </section>
  );
}
