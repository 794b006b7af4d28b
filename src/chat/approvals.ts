import { remember } from '../core/base/memoize';
import type { AgentSession } from '../core/model/agentSession';
import type { Web } from '../core/references/hostSources';
import type { FileChange } from '../core/workspace/changes';
import type { Reviewer } from '../core/turn/reviewer';
import type { Answer } from '../protocol';
import type { ChatHost } from './host';

/** What a turn must ask the user: a verdict on an edit or a command, an agent's permission, or leave to fetch a local address. */
export class Approvals {
  /** The local origins that references may fetch from. An answer lasts until the window reloads. */
  readonly origins: string[] = [];
  private readonly askedOrigins = new Map<string, Promise<void>>();
  /** The one whose turn ran last. */
  private agent: AgentSession | undefined;
  private waiting: { id: string; changes: FileChange[]; decide: (answer: Answer) => void } | undefined;

  constructor(private readonly host: ChatHost) {}

  /** Call it as a turn begins. */
  reviewerFor(
    agent: AgentSession | undefined,
    conversation: Pick<Reviewer, 'gate' | 'readOnly' | 'refreshChanges'>,
  ): Reviewer {
    this.agent = agent;
    return {
      ...conversation,
      files: this.host,
      checker: this.host.checker,
      shell: this.host.shell,
      ask: (id, changes, signal) =>
        new Promise((resolve) => {
          const end = () => {
            if (this.waiting?.decide !== decide) return;
            this.waiting = undefined;
            signal.removeEventListener('abort', end);
            for (const change of changes) this.host.closeDiff(change).catch(this.host.logFailure('Closing a diff'));
          };
          const decide = (answer: Answer) => {
            end();
            resolve(answer);
          };
          this.waiting = { id, changes, decide };
          signal.addEventListener('abort', end);
        }),
    };
  }

  answer(promptId: string, answer: Answer): void {
    if (this.waiting?.id === promptId) this.waiting.decide(answer);
    else this.agent?.answer(promptId, answer.optionId);
  }

  waitingChange(promptId: string, index = 0): FileChange | undefined {
    return this.waiting?.id === promptId ? this.waiting.changes[index] : undefined;
  }

  /** The same web, which asks once about each local origin that a page leads to. */
  asking(web: Web): Web {
    const read: Web['read'] = async (url, signal, options) => {
      const page = await web.read(url, signal, options);
      if (!('unapprovedOrigin' in page) || signal?.aborted) return page;
      const origin = page.unapprovedOrigin;
      await remember(this.askedOrigins, origin, () => this.askAboutOrigin(origin));
      return this.origins.includes(origin) ? read(url, signal, options) : page;
    };
    return { read };
  }

  async askAboutOrigin(origin: string): Promise<void> {
    if (this.origins.includes(origin)) return;
    const detail = 'This address is on your computer or your private network. What it answers goes to the model.';
    if (await this.host.confirm(`Let Hermes fetch from ${origin}?`, detail, 'Fetch')) this.origins.push(origin);
  }
}
