import { basename } from 'pathe';
import { unlessStopped } from '../core/base/abort';
import { messageOf } from '../core/base/problems';
import { listOf } from '../core/base/text';
import { loadTokenCounter } from '../core/base/tokens';
import { openGraph } from '../core/context/loader';
import type { Conversation, Turn } from '../core/conversation/conversation';
import { diffView } from '../core/conversation/diffView';
import { ACCEPT, openPromptOf, REJECTED, REVIEW_OPTIONS } from '../core/conversation/reply';
import { BackendError, type ChosenModel } from '../core/model/backend';
import { section, textOf } from '../core/model/sections';
import { withParts } from '../core/theory/parts';
import { partsMostlyDropped } from '../core/theory/rewrite';
import { agentTaskFor, draftTheory } from '../core/theory/rewriteTurn';
import { notify, type TurnJob } from '../core/turn/turnJob';
import { isInside } from '../core/workspace/paths';
import type { ChatHost, ChatProject } from './host';
import type { Requests } from './requests';
import { commandNamed } from './slashSyntax';
import { TheoryFile } from './theoryFile';

/** The theory's part in a conversation: whether a rewrite is due, its draft, and the user's verdict. */
export class TheoryRewrites {
  constructor(
    private readonly host: ChatHost,
    private readonly requests: Requests,
  ) {}

  /** Why there can be no rewrite, with the remedy. */
  obstacle(conversation: Conversation): Promise<string | undefined> {
    return this.open(conversation).then(() => undefined, messageOf);
  }

  /** The occasion for a rewrite, unless something stands in its way. */
  async ifPossible(conversation: Conversation, occasion?: string): Promise<string | undefined> {
    return occasion && !(await this.obstacle(conversation)) ? occasion : undefined;
  }

  /** A proposal does not hold up the chat. It waits in its turn, also through a reload. */
  async draft(job: TurnJob, chosen: ChosenModel): Promise<void> {
    const { conversation, turn } = job;
    const { project, theoryFile, base, skill } = await this.open(conversation);
    conversation.folder ??= project.path;
    const occasion = turn.theory?.occasion ?? '';
    const attached = turn.text ? await this.attachedTo(job, chosen) : [];
    const draft = await draftTheory(job, chosen, { skill, occasion, current: base.redacted }, attached);
    if (!draft) return;
    // Into the real text, so that a secret outside the new parts stays.
    const after = await withParts(base.text ?? '', draft.texts);
    const proposal = { file: base.file, before: base.text, after };
    const dropped = (await partsMostlyDropped(base.text ?? '', after)).map((title) => `"${title}"`);
    const doubts = [
      ...(dropped.length > 0 ? [`This draft drops most of ${listOf(dropped)}.`] : []),
      ...(draft.mayHoldChatter
        ? ['This model takes no tools, so check that the draft holds no remarks of its own.']
        : []),
    ];
    let detail = doubts.join(' ') || undefined;
    if (this.host.theoryMode === 'auto' && !detail) {
      try {
        return notify(turn, { severity: 'hint', text: await theoryFile.write(proposal, true) });
      } catch (error) {
        detail = messageOf(error);
      }
    }
    const name = basename(base.file);
    const title = `${base.text === undefined ? 'Create' : 'Rewrite'} ${name}?`;
    const diffs = [await diffView(name, base.text, after)];
    const id = crypto.randomUUID();
    turn.reply.push({ type: 'prompt', id, title, detail, diffs, options: REVIEW_OPTIONS, opensDiff: true });
    turn.theory = { occasion, proposal };
  }

  async decide(conversation: Conversation, turn: Turn, optionId: string): Promise<void> {
    const { theory } = turn;
    const [proposal, prompt] = [theory?.proposal, openPromptOf(turn)];
    if (!theory || !proposal || !prompt) return;
    // Taken at once, so that a second click finds nothing. An error leaves it to be answered again.
    theory.proposal = undefined;
    try {
      const accepted = optionId === ACCEPT && (await this.open(conversation));
      if (accepted && !isInside(accepted.project.root, proposal.file))
        throw new Error(`This rewrite is of ${proposal.file}. Open its folder to accept it.`);
      await this.host.closeDiff(proposal);
      prompt.outcome = accepted ? await accepted.theoryFile.write(proposal, false) : REJECTED;
    } catch (error) {
      theory.proposal = proposal;
      throw error;
    }
  }

  async taskForAgent({ conversation, turn }: TurnJob) {
    const { base, skill } = await this.open(conversation);
    const extra = [{ ...section('user', 'Theorist skill', skill, await loadTokenCounter()), key: 'skill:theorist' }];
    return { text: agentTaskFor(turn.theory?.occasion ?? '', base.file), extra };
  }

  /** Call before an agent's turn, and the result after it. That tells whether the file changed. */
  async watch(conversation: Conversation): Promise<(() => Promise<boolean>) | undefined> {
    const project = this.host.project(conversation.folder);
    return project && this.host.theoryMode !== 'off' ? new TheoryFile(this.host, project).watch() : undefined;
  }

  /** What the user's request for a rewrite mentions. The work is read as text, a piece at a time. */
  private async attachedTo(job: TurnJob, chosen: ChosenModel): Promise<string[]> {
    const { conversation, turn, signal } = job;
    const choose = async () => ({ ...chosen, model: { ...chosen.model, takesImages: false } });
    const preparing = this.requests.prepare({ conversation, earlier: [] }, turn.text, choose, { signal });
    const { chips, notices, messageToKeep } = await unlessStopped(preparing, signal);
    turn.attachments = chips.filter(({ pin, fromProject }) => !pin && !fromProject);
    if (turn.attachments.length > 0) notify(turn, ...notices);
    return messageToKeep.slice(1).map(({ part }) => textOf(part));
  }

  /** A project's own skill named theorist takes the place of ours. */
  private async skillFor(conversation: Conversation, project: ChatProject): Promise<string> {
    const own = commandNamed(await this.requests.callables(conversation), 'theorist');
    const graph = await openGraph(project.referenceHost().gate, project.contextRequest([]));
    const document = own?.format.kind === 'skill' ? await graph.read(own.file) : undefined;
    return document?.state === 'loaded' ? document.body : (await this.host.builtInSkill('theorist')).text;
  }

  private async open(conversation: Conversation) {
    const project = this.host.project(conversation.folder);
    try {
      if (!project) throw new Error('THEORY.MD belongs to a project. Open a folder first.');
      if (!(await this.requests.settingsOf(conversation))?.theory)
        throw new Error('THEORY.MD is turned off, by hermesContext.theory or by "theory: false" in .hermes.md.');
      const theoryFile = new TheoryFile(this.host, project);
      const base = await theoryFile.readForModel();
      const pinned = await this.requests.readOnlyPaths(conversation);
      if (pinned.some((path) => isInside(path, base.file, this.host.workspace.ignoresCase)))
        throw new Error('THEORY.MD is pinned read-only. Drop the pin first.');
      return { project, theoryFile, base, skill: await this.skillFor(conversation, project) };
    } catch (error) {
      throw new BackendError('server', messageOf(error));
    }
  }
}
