/** A file's name or text must not be able to drive the terminal, or to start a line of its own. */
export const withoutControls = (text: string): string => text.replace(/\p{Cc}/gu, ' ');
