import * as vscode from 'vscode';
import { JoinedCodebase } from '../../core/codebase/joined';
import type { ReferenceHost } from '../../core/references/reference';
import { prefixOf } from '../../core/references/roots';
import { createWeb } from '../../node/web/web';
import type { Codebases } from '../codebase/codebases';
import { editorDocs } from '../docs/editorDocs';
import { chosenSearchProvider } from '../docs/webSearch';
import type { Project } from '../workspace/project';
import type { Projects } from '../workspace/projects';
import { editorSource } from './editorSource';
import type { Terminals } from './terminals';

export interface HostOptions extends Pick<ReferenceHost, 'window' | 'signal' | 'isDraft' | 'chats'> {
  /** Local origins, such as `http://localhost:3000`, that the user allowed. */
  approvedOrigins?: readonly string[];
  terminals?: Terminals;
  /** They hold the search provider's key. Without them there is no search. */
  secrets?: vscode.SecretStorage;
}

/** For one job: its gate remembers the ignore files that it read. */
export function referenceHost(
  projects: Projects,
  codebases: Codebases,
  project: Project,
  { approvedOrigins = [], terminals, secrets, ...rest }: HostOptions = {},
): ReferenceHost {
  const gate = projects.modelGate(project);
  const others = projects.all.filter(({ path }) => path !== project.path);
  const folders = [project, ...others].map(({ name, path }) => ({ name, path }));
  const partOf = (each: Project) => ({
    root: each.root,
    prefix: prefixOf({ gate, folders }, each.root),
    codebase: codebases.of(each),
  });
  const otherRoots = (gate.policy.otherRoots ?? []).flatMap((root) => others.find((each) => each.root === root) ?? []);
  const filesInPlay = projects.activeFile ? [projects.activeFile] : [];
  return {
    gate,
    folders,
    codebase:
      otherRoots.length > 0 ? new JoinedCodebase([partOf(project), ...otherRoots.map(partOf)]) : codebases.of(project),
    filesInPlay,
    editor: editorSource(projects, terminals),
    web: editorWeb(approvedOrigins),
    docs: editorDocs(projects.contextRequest(project, filesInPlay)),
    searchProvider: secrets && chosenSearchProvider(secrets),
    ...rest,
  };
}

export const editorWeb = (approvedOrigins: readonly string[]) =>
  createWeb((origin) => approvedOrigins.includes(origin), { hasProxy: hasProxy() });

function hasProxy(): boolean {
  const variables = ['https_proxy', 'HTTPS_PROXY', 'http_proxy', 'HTTP_PROXY'];
  return Boolean(vscode.workspace.getConfiguration('http').get('proxy')) || variables.some((name) => process.env[name]);
}
