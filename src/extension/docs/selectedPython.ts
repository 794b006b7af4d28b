import * as vscode from 'vscode';

/** The part of the Python extension's API that tells which interpreter is selected. */
interface PythonApi {
  environments?: {
    getActiveEnvironmentPath(resource: vscode.Uri): { id: string; path: string };
    known: readonly { id: string; executable: { sysPrefix?: string } }[];
  };
}

/** Undefined unless the Python extension is running. It is not started for this. */
export function selectedPython(path: string): string | undefined {
  const extension = vscode.extensions.getExtension<PythonApi | undefined>('ms-python.python');
  const environments = extension?.isActive ? extension.exports?.environments : undefined;
  if (!environments) return undefined;
  const selected = environments.getActiveEnvironmentPath(vscode.Uri.file(path));
  return environments.known.find(({ id }) => id === selected.id)?.executable.sysPrefix || selected.path;
}
