import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { IconButton } from './IconButton';

interface SheetProps {
  title: string;
  tools?: ComponentChildren;
  children: ComponentChildren;
  onClose: () => void;
}

/** A dialog that covers the panel. However it goes away, the focus returns to where it was. */
export function Sheet({ title, tools, children, onClose }: SheetProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);
  return (
    <dialog class="sheet" ref={dialog} aria-label={title} onClose={onClose}>
      <header>
        <h2>{title}</h2>
        {tools}
        <IconButton icon="close" label="Close" shortcut="Escape" onClick={onClose} />
      </header>
      {children}
    </dialog>
  );
}
