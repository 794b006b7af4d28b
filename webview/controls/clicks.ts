const ACTS = 'button, vscode-button, a, [role=link], [role=option]';
/** Toggles and steppers, which people do press in quick succession. */
const REPEATS = '[aria-expanded], .versions button';

/**
 * Makes a double click one click. Its second would repeat the action, or press whatever took the button's place, as
 * Stop takes Send's.
 */
export function ignoreSecondClicks(): void {
  const ignore = (event: MouseEvent) => {
    const pressed = event.target instanceof Element ? event.target.closest(ACTS) : null;
    if (event.detail <= 1 || !pressed || pressed.matches(REPEATS)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  document.addEventListener('click', ignore, { capture: true });
}
