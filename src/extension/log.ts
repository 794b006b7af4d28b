import * as vscode from 'vscode';
import { messageOf } from '../core/base/problems';
import { BackendError } from '../core/model/backend';

/** Never log a key or a file's text. */
export const log = vscode.window.createOutputChannel('Hermes', { log: true });

export function logFailure(doing: string): (error: unknown) => void {
  return (error) => log.error(`${doing}: ${error instanceof BackendError ? error.unquoted : messageOf(error)}`);
}

export function showFailure(doing: string, error: unknown): void {
  logFailure(doing)(error);
  void vscode.window.showErrorMessage(`Hermes: ${asPlainNotification(messageOf(error))}`);
}

/** Registers `hermesContext.<name>`. A failure is shown and logged. */
export function command<Args extends unknown[]>(name: string, run: (...args: Args) => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(`hermesContext.${name}`, async (...args: Args) => {
    try {
      return await run(...args);
    } catch (error) {
      showFailure(name, error);
    }
  });
}

/** A notification turns `[text](command:…)` into a link, so foreign text is defused. */
export const asPlainNotification = (text: string): string => text.replaceAll('](', '] (');
