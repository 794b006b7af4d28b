import { useLayoutEffect } from 'preact/hooks';
import type { Suggestion } from '../../src/protocol';
import { Icon } from '../controls/Icon';

export const PICKER_ID = 'picker';
export const optionId = (index: number): string => `${PICKER_ID}-${index}`;

interface PickerListProps {
  items: Suggestion[];
  selected: number;
  onPick: (index: number) => void;
}

export function PickerList({ items, selected, onPick }: PickerListProps) {
  useLayoutEffect(() => {
    document.getElementById(optionId(selected))?.scrollIntoView({ block: 'nearest' });
  }, [selected, items]);
  return (
    // A press must not take the focus from the text box.
    <ul
      id={PICKER_ID}
      class="picker"
      role="listbox"
      aria-label="References"
      onMouseDown={(event) => event.preventDefault()}
    >
      {items.map(({ icon, label, matches, detail, detailMatches, insert }, index) => (
        <li
          key={index}
          id={optionId(index)}
          role="option"
          aria-selected={index === selected}
          aria-label={detail ? `${label}, ${detail}` : label}
          title={insert}
          onClick={() => onPick(index)}
        >
          <Icon name={icon} />
          <span class="name">{marked(label, matches)}</span>
          {detail && <span class="detail">{marked(detail, detailMatches)}</span>}
        </li>
      ))}
    </ul>
  );
}

function marked(text: string, matches: number[]) {
  if (matches.length === 0) return text;
  return [...text.matchAll(/./gsu)].map(({ 0: letter, index }) =>
    matches.includes(index) ? <mark key={index}>{letter}</mark> : letter,
  );
}
