// Some input methods end the composition before the key press that confirms it, which then has only this code.
const IME_KEY_CODE = 229;

/** A key listener that leaves an input method's keys alone. A key for which `takes` is true goes no further. */
export const onKeys =
  (takes: (event: KeyboardEvent) => boolean) =>
  (event: KeyboardEvent): void => {
    if (event.isComposing || event.keyCode === IME_KEY_CODE || !takes(event)) return;
    event.preventDefault();
    event.stopPropagation();
  };
