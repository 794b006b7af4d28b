/** For a button whose place another takes, as Stop takes Send's. The second click of a double click would press that. */
export const onFirstClick = (act: () => void) => (event: MouseEvent) => event.detail <= 1 && act();
