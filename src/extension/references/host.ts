import type { Codebase } from '../../core/codebase/codebase';
import type { ReferenceHost } from '../../core/references/reference';
import type { Project } from '../workspace/project';
import type { Projects } from '../workspace/projects';

export interface Codebases {
  of(project: Project): Codebase;
}

/** For one job: its gate remembers the ignore files that it read. */
export function referenceHost(
  projects: Projects,
  codebases: Codebases,
  project: Project,
  window?: number,
  signal?: AbortSignal,
): ReferenceHost {
  // The index starts only when a reference needs it.
  const codebase: Codebase = {
    map: (...args) => codebases.of(project).map(...args),
    findSymbol: (...args) => codebases.of(project).findSymbol(...args),
    searchSymbols: (...args) => codebases.of(project).searchSymbols(...args),
  };
  return {
    gate: projects.gate(project),
    folders: [project, ...projects.all.filter(({ path }) => path !== project.path)].map(({ name, path }) => ({
      name,
      path,
    })),
    codebase,
    filesInPlay: projects.activeFile ? [projects.activeFile] : [],
    window,
    signal,
  };
}
