/** Lines that a pin already holds are not sent a second time. */
import type { Attachment } from '../references/reference';

// A key is all that a stored section knows of its lines.
function linesOfKey(key = '') {
  const [, file, start, end] = /^(file:.*):(\d+)-(\d+)$/s.exec(key) ?? [];
  return file === undefined ? undefined : { file, start: Number(start), end: Number(end) };
}

/** Whether one of `pinned` that is sent uncut holds these lines and more. */
export function arePinned(key: string | undefined, pinned: Attachment[]): boolean {
  const part = linesOfKey(key);
  return pinned.some((pin) => {
    const whole = part && pin.state === 'loaded' && pin.key !== key ? linesOfKey(pin.key) : undefined;
    return part && whole?.file === part.file && whole.start <= part.start && whole.end >= part.end;
  });
}
