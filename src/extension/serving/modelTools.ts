import * as vscode from 'vscode';
import type { HostFactory } from '../context/contextService';
import { log } from '../log';
import type { Projects } from '../workspace/projects';

export type Manifest = { contributes: { languageModelTools: { name: string }[] } };

/** The served tools, for the editor's own chat and for other extensions. Their code is read at the first call. */
export function registerModelTools(projects: Projects, hostOf: HostFactory, manifest: Manifest): vscode.Disposable {
  async function invoke(name: string, input: Record<string, unknown>, token: vscode.CancellationToken) {
    const { absolutePathsIn, SERVED_TOOLS, serveTool } = await import('../../core/operations/servedTools');
    const tool = SERVED_TOOLS.find((each) => `hermes_${each.name}` === name);
    if (!tool) throw new Error(`There is no tool ${name}.`);
    const holders = absolutePathsIn(tool, input).map((path) => projects.holding(path));
    const project = holders.find(Boolean) ?? projects.active;
    if (!project) throw new Error('There is no project: no folder is open. Open one first.');
    const stopping = new AbortController();
    token.onCancellationRequested(() => stopping.abort(new vscode.CancellationError()));
    // No reader is named, since any extension may be the caller. Our own skills need a tool that only our chat has.
    const request = { ...projects.contextRequest(project, []), ownSkills: [] };
    const host = { ...(await hostOf(project)), signal: stopping.signal, request };
    const { text, isError, files, tokens } = await serveTool(tool, input, host);
    log.info(`Served ${JSON.stringify({ tool: tool.name, files, tokens, isError })}`);
    if (isError) throw new Error(text);
    return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
  }

  const register = ({ name }: { name: string }) =>
    vscode.lm.registerTool<object>(name, { invoke: ({ input }, token) => invoke(name, { ...input }, token) });
  return vscode.Disposable.from(...manifest.contributes.languageModelTools.map(register));
}
