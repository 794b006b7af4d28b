import * as vscode from 'vscode';
import { toCorePath } from '../core/workspace/paths';

export const skillPath = (extension: vscode.Uri, name: string): string =>
  toCorePath(vscode.Uri.joinPath(extension, 'media/skills', name, 'SKILL.md').fsPath);
