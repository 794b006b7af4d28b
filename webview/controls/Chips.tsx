import { useState } from 'preact/hooks';
import type { Chip } from '../../src/protocol';
import { estimate, shortCount } from '../format';
import { post } from '../host';
import { isPathChip, shortLabel } from './chipLabel';
import { Icon, iconOfKind } from './Icon';

const STATES: Record<Chip['state'], { words: string; tone: string }> = {
  loaded: { words: '', tone: '' },
  truncated: { words: 'cut', tone: 'warning' },
  inactive: { words: 'not sent', tone: 'muted' },
  duplicate: { words: 'duplicate', tone: 'muted' },
  blocked: { words: 'blocked', tone: 'error' },
  untrusted: { words: 'needs approval', tone: 'warning' },
  forbidden: { words: 'forbidden', tone: 'error' },
  missing: { words: 'missing', tone: 'error' },
  unreadable: { words: 'unreadable', tone: 'error' },
  'over-budget': { words: 'no room', tone: 'warning' },
};

const DEFERRED = { words: 'read when sent', tone: '' };
const FAILED = { words: 'failed', tone: 'error' };

function lookOf(chip: Chip) {
  if (chip.isDeferred) return DEFERRED;
  // Only a path can be unreadable. The others failed for want of git, a page or a selection.
  return chip.state === 'unreadable' && !isPathChip(chip) ? FAILED : STATES[chip.state];
}

/** It goes with every message, and nothing is wrong with it. */
const isRoutine = ({ pin, fromProject, state }: Chip) =>
  (pin !== undefined || fromProject) && (state === 'loaded' || state === 'duplicate');

/** Several pins, the project's among them, fold into one chip. */
export function Chips({ label, chips }: { label: string; chips: Chip[] }) {
  const [isOpen, setIsOpen] = useState(false);
  if (chips.length === 0) return null;
  const routine = chips.filter(isRoutine);
  const folds = routine.length > 1;
  const tokens = routine.reduce((sum, chip) => sum + chip.tokens, 0);
  const word = routine.every(({ fromProject }) => fromProject) ? 'shared' : 'pinned';
  return (
    <ul class="chips" aria-label={label}>
      {folds && (
        <li>
          <MoreButton label={`${routine.length} ${word} ~${shortCount(tokens)}`} isOpen={isOpen} onToggle={setIsOpen} />
        </li>
      )}
      {(folds && !isOpen ? chips.filter((chip) => !isRoutine(chip)) : chips).map((chip, index) => (
        <li key={index}>
          <ChipFace chip={chip} />
        </li>
      ))}
    </ul>
  );
}

export function ChipFace({ chip }: { chip: Chip }) {
  const { words, tone } = lookOf(chip);
  const { file, tokens, pin, detail } = chip;
  const facts = [
    chip.label,
    detail,
    tokens > 0 && estimate(tokens),
    words,
    pin && 'pinned',
    pin?.readOnly && 'read-only',
    chip.fromProject && 'attached by the project',
  ];
  const title = facts.filter(Boolean).join(', ');
  const content = (
    <>
      <Icon name={chip.fromProject ? 'organization' : pin ? 'pinned' : iconOfKind(chip.kind)} />
      <span class="name">{shortLabel(chip)}</span>
      {detail && <span class="muted">{detail}</span>}
      {pin?.readOnly && <Icon name="lock" />}
      {tokens > 0 && <span class="muted">~{shortCount(tokens)}</span>}
      {words && <span class="state">{words}</span>}
    </>
  );
  return file ? (
    <button
      class={`chip ${tone}`}
      title={title}
      aria-label={title}
      onClick={() => post({ type: 'openFile', path: file })}
    >
      {content}
    </button>
  ) : (
    <span class={`chip ${tone}${chip.kind === 'web' ? ' whole' : ''}`} role="img" aria-label={title} title={title}>
      {content}
    </span>
  );
}

interface MoreButtonProps {
  label: string;
  isOpen: boolean;
  onToggle: (isOpen: boolean) => void;
}

/** A chip that shows or hides others. */
export function MoreButton({ label, isOpen, onToggle }: MoreButtonProps) {
  return (
    <button class="chip more" aria-expanded={isOpen} onClick={() => onToggle(!isOpen)}>
      <Icon name={isOpen ? 'chevron-up' : 'chevron-down'} />
      <span class="name">{label}</span>
    </button>
  );
}
