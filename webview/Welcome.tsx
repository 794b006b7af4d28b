import { Icon, iconOfKind } from './controls/Icon';
import { Button } from './controls/toolkit';
import { post } from './host';

const STARTERS = [
  { kind: 'file', insert: '@file:', does: 'a file or lines' },
  { kind: 'folder', insert: '@folder:', does: "a folder's tree" },
  { kind: 'diff', insert: '@diff ', does: 'your changes' },
  { kind: 'codebase', insert: '@codebase ', does: 'relevant code' },
];

export function Welcome({ hasNoModel, onPick }: { hasNoModel: boolean; onPick: (text: string) => void }) {
  return (
    <section class="welcome" aria-label="Getting started">
      <Icon name="comment-discussion" />
      <h2>Ask about this project</h2>
      <p>Its rules go with every message. Type @ to attach more.</p>
      <div class="starters">
        {STARTERS.map(({ kind, insert, does }) => (
          <button key={kind} onClick={() => onPick(insert)}>
            <Icon name={iconOfKind(kind)} />
            <span>@{kind}</span>
            <span class="muted">{does}</span>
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
