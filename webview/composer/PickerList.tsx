import { useLayoutEffect } from 'preact/hooks';
import type { Suggestion } from '../../src/protocol';
import { Icon } from '../controls/Icon';

export const optionId = (listId: string, index: number): string => `${listId}-${index}`;

interface PickerListProps {
  id: string;
  items: Suggestion[];
  selected: number;
  onPick: (index: number) => void;
}

export function PickerList({ id, items, selected, onPick }: PickerListProps) {
  useLayoutEffect(() => {
    document.getElementById(optionId(id, selected))?.scrollIntoView({ block: 'nearest' });
  }, [selected, items]);

  const option = ({ icon, label, matches, detail, detailMatches, insert }: Suggestion, index: number) => (
    <div
      key={index}
      id={optionId(id, index)}
      role="option"
      aria-selected={index === selected}
      aria-label={detail ? `${label}, ${detail}` : label}
      title={insert}
      onClick={() => onPick(index)}
    >
      <Icon name={icon} />
      <span class="name">{marked(label, matches)}</span>
      {detail && <span class="detail">{marked(detail, detailMatches)}</span>}
      {selected < 0 && index === 0 && <span class="key">Tab to attach</span>}
    </div>
  );
  const starts = items.flatMap(({ group }, index) => (index === 0 || group !== items[index - 1]?.group ? [index] : []));
  return (
    // A press must not take the focus from the text box.
    <div
      id={id}
      class="picker"
      role="listbox"
      tabIndex={-1}
      aria-label={items[0]?.group ? 'Commands' : 'References'}
      onMouseDown={(event) => event.preventDefault()}
    >
      {starts.map((start, at) => {
        const options = items.slice(start, starts[at + 1]).map((item, offset) => option(item, start + offset));
        const group = items[start]?.group;
        if (!group) return options;
        return (
          <div key={start} role="group" aria-label={group}>
            <div class="heading" aria-hidden="true">
              {group}
            </div>
            {options}
          </div>
        );
      })}
    </div>
  );
}

function marked(text: string, matches: number[]) {
  if (matches.length === 0) return text;
  return [...text.matchAll(/./gsu)].map(({ 0: letter, index }) =>
    matches.includes(index) ? <mark key={index}>{letter}</mark> : letter,
  );
}
