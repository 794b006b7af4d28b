import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { Icon } from '../controls/Icon';
import { save, saved } from './host';

interface SectionProps {
  title: string;
  /** Beside the title. */
  note?: string;
  /** A part of another section. */
  isInner?: boolean;
  startsOpen?: boolean;
  /** It is closed whenever the page loads, so that only a click opens it. */
  staysClosed?: boolean;
  children: ComponentChildren;
}

export function PageSection({ title, note, isInner, startsOpen = true, staysClosed, children }: SectionProps) {
  const [chosen, setChosen] = useState(staysClosed ? false : saved().open[title]);
  const open = chosen ?? startsOpen;
  const toggle = () => {
    setChosen(!open);
    save({ open: { ...saved().open, [title]: !open } });
  };
  const Heading = isInner ? 'h3' : 'h2';
  return (
    <section aria-label={title}>
      <Heading>
        <button aria-expanded={open} onClick={toggle}>
          <Icon name={open ? 'chevron-down' : 'chevron-right'} />
          {title}
          {note && <span class="muted">{note}</span>}
        </button>
      </Heading>
      {open && children}
    </section>
  );
}

/** Opens a section, and brings it to the top with the focus. */
export function revealSection(title: string): void {
  const heading = document.querySelector<HTMLElement>(`section[aria-label="${title}"] button`);
  if (heading?.ariaExpanded === 'false') heading.click();
  heading?.focus();
  // The page is long enough to scroll only once the section is drawn.
  requestAnimationFrame(() => heading?.scrollIntoView());
}
