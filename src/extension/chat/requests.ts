import type { Backend, ModelInfo } from '../../core/chat/backend';
import type { Conversation, Turn } from '../../core/chat/conversation';
import { prepareRequest, type Prepared } from '../../core/chat/prepare';
import { loadProjectContext } from '../../core/context/loader';
import type { Codebases } from '../codebase/codebases';
import type { Models } from '../models/models';
import { referenceHost } from '../references/host';
import type { Project } from '../workspace/project';
import type { Projects } from '../workspace/projects';

export interface Services {
  projects: Projects;
  codebases: Codebases;
  models: Models;
}

export interface ChosenModel {
  backend: Backend;
  model: ModelInfo;
}

/** Gathers what a request needs from the editor. Files are read afresh each time. */
export class Requests {
  constructor(private readonly services: Services) {}

  projectOf({ folder }: Conversation): Project | undefined {
    const { projects } = this.services;
    return projects.all.find(({ path }) => path === folder) ?? projects.active;
  }

  /** The user's model, or the one that the project prefers among their provider's. */
  async modelFor(conversation: Conversation): Promise<ChosenModel | undefined> {
    const { projects, models } = this.services;
    const project = this.projectOf(conversation);
    const request = project && projects.contextRequest(project, this.filesInPlay(conversation));
    const preferred = request && (await loadProjectContext(projects.gate(project), request)).config.model;
    const backend = await models.backend(preferred);
    return backend && { backend, model: await backend.describe() };
  }

  prepare(
    conversation: Conversation,
    earlier: Turn[],
    text: string,
    model?: ModelInfo,
    signal?: AbortSignal,
  ): Promise<Prepared> {
    const { projects, codebases } = this.services;
    const project = this.projectOf(conversation);
    const sources = project && {
      host: referenceHost(projects, codebases, project, model?.window, signal),
      request: projects.contextRequest(project, this.filesInPlay(conversation), model?.window),
    };
    return prepareRequest({ conversation, earlier, text, model, sources });
  }

  private filesInPlay({ filesInPlay }: Conversation): string[] {
    const { activeFile } = this.services.projects;
    return activeFile ? [...filesInPlay, activeFile] : filesInPlay;
  }
}
