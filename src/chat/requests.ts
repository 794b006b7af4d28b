import { openGraph, selectContext } from '../core/context/loader';
import type { ProjectSettings } from '../core/context/projectContext';
import { listCallables, type Callable } from '../core/context/skills/callables';
import type { Conversation, Turn } from '../core/conversation/conversation';
import { secretsOf } from '../core/conversation/conversationSecrets';
import type { AgentSession } from '../core/model/agentSession';
import { BackendError, type Backend, type ChooseModel, type ChosenModel } from '../core/model/backend';
import { isPath, type ReferenceHost } from '../core/references/reference';
import { sessionToResume } from '../core/request/agentMemory';
import { layOutForAgent, type AgentPlace } from '../core/request/agentRequest';
import { gather, selectRulesFor, type SlashCall, type OutgoingMessage } from '../core/request/gather';
import { layOut, type Prepared } from '../core/request/layOut';
import { Withholding } from '../core/request/withholding';
import { gateForModel } from '../core/workspace/release';
import type { Approvals } from './approvals';
import type { ChatHost, ChatProject } from './host';
import { AUDIT_REPORT, AUDIT_RULES, auditSkillOf } from './ruleAudit';
import { commandNamed, OWN_NAMES, parseSlash } from './slashSyntax';
import { readPins, storedChats } from './storedChats';

/** With the failure of an agent that did not start. */
type FoundModel = ChosenModel & { failure?: BackendError };

export interface PrepareOptions {
  signal?: AbortSignal;
  /** The user is still typing: nothing is fetched, and nothing is asked. */
  isDraft?: boolean;
}

/** Gets what a request needs from the host: the project, the pins and the model. All is read afresh each time. */
export class Requests {
  /** The session that the chosen agent gave last. Asking for it never waits. */
  startedAgent: AgentSession | undefined;

  constructor(
    private readonly host: ChatHost,
    private readonly approvals: Approvals,
  ) {}

  async prepare(place: AgentPlace, text: string, choose: ChooseModel, options: PrepareOptions = {}): Promise<Prepared> {
    const { conversation } = place;
    // A turn keeps these, whatever the user opens while it runs.
    const project = this.host.project(conversation.folder);
    const filesInPlay = this.filesInPlay(conversation);
    const slashCall = await this.slashCallIn(conversation, text);
    const openProject = async () =>
      project && {
        ...(await readPins(this.host, project.path)),
        host: this.hostForModel(conversation, project, options),
        request: project.contextRequest(filesInPlay),
        slashCall,
      };
    return this.prepareMessage(place, { conversation, text, openProject }, choose);
  }

  /** A message that was prepared before gets its rules anew, and keeps its references as they were resolved. */
  async prepareMessage(place: AgentPlace, message: OutgoingMessage, choose: ChooseModel): Promise<Prepared> {
    const rules = await selectRulesFor(message);
    const chosen = await choose(rules?.selection.config.model);
    const gathered = await gather(message, rules, chosen);
    return chosen?.session ? layOutForAgent(place, gathered, chosen.session) : layOut(place, gathered);
  }

  /** For what is made of the conversation alone, such as a summary or an export. */
  async learnSecrets(conversation: Conversation): Promise<void> {
    const project = this.host.project(conversation.folder);
    if (project) await Withholding.judge(conversation, this.hostForModel(conversation, project, {}).gate);
  }

  referenceHost(project: ChatProject, options: PrepareOptions = { isDraft: true }): ReferenceHost {
    const host = project.referenceHost(this.approvals.origins);
    const web = host.web && this.approvals.asking(host.web);
    return {
      ...host,
      ...options,
      web,
      chats: storedChats(this.host.conversations),
      pastedFolder: this.host.pasted.folder,
    };
  }

  /** Of the `.hermes.md` files that apply before the next message. */
  async settingsOf(conversation: Conversation): Promise<ProjectSettings | undefined> {
    const project = this.host.project(conversation.folder);
    if (!project) return undefined;
    const request = project.contextRequest(this.filesInPlay(conversation));
    return (await selectContext(await openGraph(project.referenceHost().gate, request), request)).config;
  }

  /**
   * The project's skills and commands that the user can call, and our audit unless the project has its own. One that has
   * the name of a command of ours goes by `project:NAME`.
   */
  async callables(conversation: Conversation): Promise<Callable[]> {
    const project = this.host.project(conversation.folder);
    if (!project) return [];
    const request = project.contextRequest(this.filesInPlay(conversation));
    const found = await listCallables(await openGraph(project.referenceHost().gate, request), request);
    const isOurs = (name: string) => OWN_NAMES.some((own) => own === name.toLowerCase());
    const callables = found
      .filter(({ forUser }) => forUser)
      .map((each) => (isOurs(each.name) ? { ...each, name: `project:${each.name}` } : each));
    return commandNamed(callables, AUDIT_RULES) ? callables : [...callables, await auditSkillOf(this.host)];
  }

  async findModel(conversation: Conversation, earlier: Turn[], preferred?: string): Promise<FoundModel | undefined> {
    const backend = await this.host.backend(preferred);
    if (!backend) return undefined;
    try {
      const session = await this.sessionOf(backend, conversation, earlier);
      return { backend, session, model: session?.model ?? (await backend.describe()) };
    } catch (failure) {
      if (!(failure instanceof BackendError)) throw failure;
      return { backend, failure, model: await backend.describe() };
    }
  }

  async requireModel(conversation: Conversation, earlier: Turn[], preferred?: string): Promise<ChosenModel> {
    const found = await this.findModel(conversation, earlier, preferred);
    if (!found) throw new BackendError('model', 'No model is set up. Choose one, then retry.');
    if (found.failure) throw found.failure;
    return found;
  }

  /** Waits for the agent to start. Undefined if it fails to, or if no agent is chosen. */
  async agentFor(conversation: Conversation): Promise<AgentSession | undefined> {
    const backend = await this.host.backend();
    return backend && this.sessionOf(backend, conversation, conversation.turns).catch(() => undefined);
  }

  forgetAgent(): void {
    this.startedAgent = undefined;
  }

  /** The real paths of the files and folders that are pinned read-only, by the user or by the project. */
  async readOnlyPaths(conversation: Conversation): Promise<string[]> {
    const project = this.host.project(conversation.folder);
    const pins = project ? (await this.host.pins.read(project.path)).pins : [];
    const paths = pins.filter((pin) => pin.readOnly && isPath(pin)).map(({ value }) => value);
    const own = await Promise.all(paths.map(async (path) => (await this.host.workspace.stat(path))?.realPath ?? path));
    return [...own, ...((await this.settingsOf(conversation))?.readOnly ?? [])];
  }

  /** A draft is read at each pause in typing and goes nowhere, so it does without the credential files. */
  private hostForModel(conversation: Conversation, project: ChatProject, options: PrepareOptions): ReferenceHost {
    const host = this.referenceHost(project, options);
    return options.isDraft ? host : { ...host, gate: gateForModel(host.gate, secretsOf(conversation)) };
  }

  /** An agent runs its own command of that name itself. */
  private async slashCallIn(conversation: Conversation, text: string): Promise<SlashCall | undefined> {
    const typed = parseSlash(text);
    if (!typed || commandNamed(this.startedAgent?.commands ?? [], typed.name)) return undefined;
    const callable = commandNamed(await this.callables(conversation), typed.name);
    const supplement = typed.name.toLowerCase() === AUDIT_RULES ? AUDIT_REPORT : undefined;
    return callable && { callable, argument: typed.argument, supplement };
  }

  private async sessionOf(backend: Backend, conversation: Conversation, earlier: Turn[]) {
    const folder = this.host.project(conversation.folder)?.path;
    return (this.startedAgent = await backend.open?.({ folder, resume: sessionToResume(conversation.agent, earlier) }));
  }

  private filesInPlay({ filesInPlay }: Conversation): string[] {
    const { activeFile } = this.host;
    return activeFile ? [...filesInPlay, activeFile] : filesInPlay;
  }
}
