/** Runs `action` once, `delay` ms after the first of a burst of calls. */
export function batched(delay: number, action: () => void): (() => void) & { dispose(): void } {
  let timer: NodeJS.Timeout | undefined;
  const schedule = () => {
    timer ??= setTimeout(() => {
      timer = undefined;
      action();
    }, delay);
  };
  return Object.assign(schedule, { dispose: () => clearTimeout(timer) });
}
