import * as vscode from 'vscode';

export const settings = (scope?: vscode.Uri) => vscode.workspace.getConfiguration('hermesContext', scope);
