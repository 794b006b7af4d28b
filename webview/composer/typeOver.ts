/** Edits as typing would, so that Undo works and an input event follows. */
export function typeOver(box: HTMLTextAreaElement, start: number, end: number, text: string): void {
  box.focus();
  box.setSelectionRange(start, end);
  if (document.activeElement === box && document.execCommand('insertText', false, text)) return;
  // A panel that is still hidden cannot take the focus.
  box.setRangeText(text, start, end, 'end');
  box.dispatchEvent(new Event('input'));
}
