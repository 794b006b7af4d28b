import * as vscode from 'vscode';
import type { HostFactory } from '../context/contextService';
import { log } from '../log';
import type { Projects } from '../workspace/projects';

const PREFIX = 'hermes_';
const NAMES = ['search_codebase', 'project_rules', 'attach', 'search_docs'];

/** The served tools, for the editor's own chat and for other extensions. Their code is read at the first call. */
export function registerModelTools(projects: Projects, hostOf: HostFactory): vscode.Disposable {
  async function invoke(name: string, input: object, token: vscode.CancellationToken) {
    const { SERVED_TOOLS } = await import('../../core/operations/servedTools');
    const tool = SERVED_TOOLS.find((each) => each.name === name);
    if (!tool) throw new Error(`There is no tool ${name}.`);
    const holders = tool.pathsIn(input).map((path) => projects.holding(path));
    const project = holders.find(Boolean) ?? projects.active;
    if (!project) throw new Error('There is no project: no folder is open. Open one first.');
    const stopping = new AbortController();
    token.onCancellationRequested(() => stopping.abort(new vscode.CancellationError()));
    const host = { ...(await hostOf(project)), signal: stopping.signal, request: projects.contextRequest(project, []) };

    // No reader is named, since any extension may be the caller. The Theorist needs a tool that only our chat has.
    const { text, isError, files, tokens } = await tool.run(input, {
      ...host,
      request: { ...host.request, ownSkills: [] },
    });
    log.info(`Served ${JSON.stringify({ tool: name, files, tokens, isError })}`);
    if (isError) throw new Error(text);
    return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
  }

  return vscode.Disposable.from(
    ...NAMES.map((name) =>
      vscode.lm.registerTool<object>(PREFIX + name, { invoke: ({ input }, token) => invoke(name, input, token) }),
    ),
  );
}
