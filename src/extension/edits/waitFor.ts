import type * as vscode from 'vscode';

/** True once an event passes `test`, and false if none does in time. */
export function waitFor<T>(
  event: vscode.Event<T>,
  test: (value: T) => boolean,
  milliseconds: number,
): Promise<boolean> {
  return new Promise((resolve) => {
    const end = (hasCome: boolean) => {
      clearTimeout(timer);
      subscription.dispose();
      resolve(hasCome);
    };
    const timer = setTimeout(() => end(false), milliseconds);
    const subscription = event((value) => test(value) && end(true));
  });
}
