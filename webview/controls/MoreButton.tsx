import { Icon } from './Icon';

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
