import { BackendError, type ModelInfo } from '../../core/chat/backend';
import type { Conversation, Turn } from '../../core/chat/conversation';
import { prepareRequest, type Prepared } from '../../core/chat/prepare';
import type { ChosenModel } from '../../core/chat/runTurn';
import { loadProjectContext } from '../../core/context/loader';
import type { ReferenceHost } from '../../core/references/reference';
import type { Chats } from '../../core/references/sources';
import type { PinStore } from '../../node/pinStore';
import type { Codebases } from '../codebase/codebases';
import type { Models } from '../models/models';
import { referenceHost, type HostOptions } from '../references/host';
import type { Terminals } from '../references/terminals';
import type { Project } from '../workspace/project';
import type { Projects } from '../workspace/projects';
import { Origins } from './origins';

export interface Services {
  projects: Projects;
  codebases: Codebases;
  models: Models;
  terminals: Terminals;
}

export interface Asking {
  conversation: Conversation;
  earlier: Turn[];
  text: string;
  model?: ModelInfo;
  signal?: AbortSignal;
  /** The user is still typing: nothing is fetched, and nothing is asked. */
  isDraft?: boolean;
}

/** Gathers what a request needs from the editor. Files and pins are read afresh each time. */
export class Requests {
  readonly origins = new Origins();

  constructor(
    private readonly services: Services,
    private readonly pins: PinStore,
    private readonly chats: Chats,
  ) {}

  projectOf({ folder }: Conversation): Project | undefined {
    const { projects } = this.services;
    return projects.all.find(({ path }) => path === folder) ?? projects.active;
  }

  hostOf(project: Project, options: HostOptions = { isDraft: true }): ReferenceHost {
    const { projects, codebases, terminals } = this.services;
    const approvedOrigins = this.origins.approved;
    return referenceHost(projects, codebases, project, { terminals, chats: this.chats, approvedOrigins, ...options });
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

  async requireModel(conversation: Conversation): Promise<ChosenModel> {
    const chosen = await this.modelFor(conversation);
    if (!chosen) throw new BackendError('model', 'No model is set up. Choose one, then retry.');
    return chosen;
  }

  async prepare(asking: Asking): Promise<Prepared> {
    const { conversation, model, signal, isDraft } = asking;
    const project = this.projectOf(conversation);
    if (!project) return prepareRequest(asking);
    const { pins, notices } = await this.pins.read(project.path);
    const host = this.hostOf(project, { window: model?.window, takesImages: model?.takesImages, signal, isDraft });
    const request = this.services.projects.contextRequest(project, this.filesInPlay(conversation), model?.window);
    const prepared = await prepareRequest({ ...asking, sources: { host, request, pins } });
    // A page that was approved may redirect to another local address.
    const origins = isDraft || signal?.aborted ? [] : prepared.notices.flatMap(({ origin }) => origin ?? []);
    if (await this.origins.askAboutNew(origins)) return this.prepare(asking);
    return { ...prepared, notices: [...notices, ...prepared.notices] };
  }

  private filesInPlay({ filesInPlay }: Conversation): string[] {
    const { activeFile } = this.services.projects;
    return activeFile ? [...filesInPlay, activeFile] : filesInPlay;
  }
}
