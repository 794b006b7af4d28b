/** A line without its line end, or a part of one, and where it starts in the whole text. */
export interface Line {
  text: string;
  start: number;
}

export function linesAt(whole: string): Line[] {
  let next = 0;
  return whole.split('\n').map((line) => {
    const start = next;
    next += line.length + 1;
    return { text: line.endsWith('\r') ? line.slice(0, -1) : line, start };
  });
}
