import * as vscode from 'vscode';
import type { Endpoint } from '../../backends/endpoint';
import { messageOf } from '../../core/base/problems';
import { BackendError } from '../../core/model/backend';

/** What the questions of Choose Model lead to. */
export interface Choice {
  provider: string;
  endpoint?: Endpoint;
  agentCommand?: string;
  model?: string;
  contextWindow?: number;
}

const COMMON = { title: 'Hermes: Choose Model', ignoreFocusOut: true };

/** Escape at any step abandons the whole choice. */
function answered<T>(answer: T | undefined): T {
  if (answer === undefined) throw new vscode.CancellationError();
  return answer;
}

export async function pick<T extends vscode.QuickPickItem>(placeHolder: string, items: T[] | Promise<T[]>): Promise<T> {
  return answered(await vscode.window.showQuickPick(items, { ...COMMON, placeHolder, matchOnDescription: true }));
}

/** A picker shows one line of each text, so the reason heads it and the remedy stands under its first item. */
export function pickRemedy<T extends vscode.QuickPickItem>(
  failure: unknown,
  [first, ...rest]: [T, ...T[]],
): Promise<T> {
  if (!(failure instanceof BackendError)) return pick(messageOf(failure), [first, ...rest]);
  return pick(failure.reason, [{ ...first, detail: failure.adviceInChooseModel }, ...rest]);
}

export async function ask(options: vscode.InputBoxOptions): Promise<string> {
  return answered(await vscode.window.showInputBox({ ...COMMON, ...options })).trim();
}

/** Turns a parser that throws into an input box's validation. */
export const problemsOf = (parse: (written: string) => unknown) => (written: string) => {
  try {
    return void parse(written);
  } catch (error) {
    return messageOf(error);
  }
};

/** Shows a busy picker while `work` runs. Escape stops it. */
export async function whileBusy<T>(placeholder: string, work: (signal: AbortSignal) => PromiseLike<T>): Promise<T> {
  const picker = Object.assign(vscode.window.createQuickPick(), { ...COMMON, placeholder, busy: true });
  const stop = new AbortController();
  const escaped = new Promise<never>((_, reject) => picker.onDidHide(() => reject(new vscode.CancellationError())));
  picker.show();
  try {
    return await Promise.race([escaped, work(stop.signal)]);
  } finally {
    stop.abort();
    picker.dispose();
  }
}
