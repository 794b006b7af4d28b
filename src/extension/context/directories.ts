import * as vscode from 'vscode';
import type { Gate } from '../../core/workspace/gate';
import { childOf, relativeInside, toCorePath } from '../../core/workspace/paths';
import type { Project } from '../workspace/project';

const anyCase = (path: string) =>
  path.replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`);

/** The directories below a workspace folder that have context files, by the editor's own search. */
export async function findGovernedDirectories(project: Project): Promise<Set<string>> {
  const { formatOf, RULE_FORMATS } = await import('./lazyLoader');
  const globs = RULE_FORMATS.map(({ path, files }) => `**/${anyCase(path)}${files ? '/**' : ''}`);
  const found = await vscode.workspace.findFiles(
    new vscode.RelativePattern(project.uri, `{${globs.join(',')}}`),
    '**/{node_modules,.git}/**',
  );
  const directories = new Set([project.path]);
  for (const uri of found) {
    const relative = relativeInside(toCorePath(project.uri.fsPath), toCorePath(uri.fsPath));
    const directory = relative && formatOf(childOf(project.path, relative))?.directory;
    if (directory) directories.add(directory);
  }
  return directories;
}

/** Those of `directories` that are searched for rules, with the ones above them. */
export async function searchedDirectories(gate: Gate, project: Project, directories: Set<string>): Promise<string[]> {
  const { directoriesAbove } = await import('./lazyLoader');
  const searched: string[] = [];
  for (const directory of await directoriesAbove(gate, project.path, [...directories])) {
    const verdict = await gate.judge(directory);
    // The search follows links, and a directory counts once, under its real path.
    if (verdict.state === 'allowed' && verdict.realPath === directory) searched.push(directory);
  }
  return searched;
}
