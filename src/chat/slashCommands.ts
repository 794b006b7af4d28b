import { messageOf } from '../core/base/problems';
import type { CommandOutput, Suggestions } from '../protocol';
import type { ChatHost } from './host';
import type { OpenConversation } from './openConversation';
import type { PinCommands } from './pinCommands';
import type { Requests } from './requests';
import type { Sending } from './sending';
import {
  asPlainMarkdown,
  commandNamed,
  completeSlash,
  explainUnknown,
  helpFor,
  looksLikeCommand,
  type OWN_NAMES,
  parseSlash,
  type SlashCommand,
} from './slashSyntax';

interface RunnableCommand extends SlashCommand {
  /**
   * A string that it returns is shown as Markdown. If it throws, the message is shown and the typed text is kept.
   * An agent's or a project's command has none, and is sent as a message.
   */
  run?: (argument: string) => unknown;
  /** It cannot work with an agent, which may have one of the same name. */
  waitsForAgent?: boolean;
  /** Why it cannot run now. */
  obstacle?: string;
}

/** Lists and runs slash commands, and shows what they have to say. */
export class SlashCommands {
  constructor(
    private readonly host: ChatHost,
    private readonly open: OpenConversation,
    private readonly requests: Requests,
    private readonly sending: Sending,
    private readonly pins: PinCommands,
  ) {}

  async complete(text: string, cursor: number): Promise<Suggestions | undefined> {
    return text.startsWith('/') ? completeSlash(await this.all(), text, cursor) : undefined;
  }

  /** False when the text is a message, or one of the agent's or the project's commands. */
  async run(text: string, onDone: () => void): Promise<boolean> {
    const typed = parseSlash(text);
    if (!typed) return false;
    const { name, argument } = typed;
    const ofProject = await this.ofProject();
    const known = commandNamed(this.listWith(ofProject), name);
    if (!known && !looksLikeCommand(name)) return false;
    // An agent tells its commands only once it has started.
    if (!known || known.waitsForAgent) await this.requests.agentFor(this.open.conversation);
    const commands = this.listWith(ofProject);
    const command = commandNamed(commands, name);
    if (!command) {
      // As in "/tmp is full".
      if (argument && (await this.host.workspace.stat(`/${name}`))) return false;
      this.show({ command: `/${name}`, markdown: explainUnknown(commands, name), isError: true });
      return true;
    }
    const { run, obstacle } = command;
    if (!run && !obstacle) return false;
    const hasRun = await this.report(`/${command.name}`, () => {
      if (!run) throw new Error(obstacle);
      if (argument && !command.argument) throw new Error(`/${command.name} takes nothing after it. Send it alone.`);
      return run(argument);
    });
    if (hasRun) onDone();
    return true;
  }

  /** Shows the Markdown that `work` returns, or why it failed. False when it did. */
  async report(command: string, work: () => unknown): Promise<boolean> {
    try {
      const markdown = await work();
      this.show(typeof markdown === 'string' && markdown ? { command, markdown, isError: false } : undefined);
      return true;
    } catch (error) {
      this.show({ command, markdown: asPlainMarkdown(messageOf(error)), isError: true });
      return false;
    }
  }

  private show(output?: CommandOutput): void {
    this.host.panel.post({ type: 'output', output });
  }

  private async all(): Promise<RunnableCommand[]> {
    return this.listWith(await this.ofProject());
  }

  /** In the order of the list. Of two with one name, the earlier wins. */
  private listWith(ofProject: RunnableCommand[]): RunnableCommand[] {
    const ofAgent = (this.requests.startedAgent?.commands ?? []).map(({ name, description, hint }) => ({
      name,
      description,
      argument: hint,
      icon: 'hubot',
      group: 'Agent',
    }));
    return [...ofAgent, ...this.own(), ...ofProject];
  }

  private async ofProject(): Promise<RunnableCommand[]> {
    const callables = await this.requests.callables(this.open.conversation);
    return callables.map(({ name, description, hint, format, obstacle }) => ({
      name,
      description,
      argument: hint,
      obstacle,
      ...(format.kind === 'skill'
        ? { icon: 'mortar-board', group: 'Skills' }
        : { icon: 'file-text', group: 'Project' }),
    }));
  }

  private own(): (RunnableCommand & { name: (typeof OWN_NAMES)[number] })[] {
    const { host, open, sending, pins } = this;
    return [
      {
        name: 'add',
        argument: '[REF…]',
        description: 'Pin files or references to every message',
        icon: 'pin',
        run: (argument) => pins.add(argument, false),
      },
      {
        name: 'read',
        argument: '[REF…]',
        description: 'Pin them read-only',
        icon: 'lock',
        run: (argument) => pins.add(argument, true),
      },
      {
        name: 'drop',
        argument: '[REF…]',
        description: 'Remove some pins, or all',
        icon: 'close',
        values: () => pins.labels(),
        run: (argument) => pins.drop(argument),
      },
      {
        name: 'project',
        argument: '[reload]',
        description: "Show the project's context, or read it again",
        icon: 'book',
        values: () => ['reload'],
        run: async (argument) => {
          if (argument && argument !== 'reload') throw new Error('/project takes only "reload", or nothing.');
          await host.runCommand(argument ? 'reloadProjectContext' : 'showProjectContext');
          return argument && "The project's context was read again.";
        },
      },
      {
        name: 'init',
        description: 'Draft a .hermes.md for this project',
        icon: 'new-file',
        run: () => host.runCommand('createHermesFile'),
      },
      {
        name: 'compact',
        argument: '[what to keep]',
        description: 'Send a summary in place of the earlier turns',
        icon: 'fold',
        waitsForAgent: true,
        run: (argument) => sending.compact(argument),
      },
      {
        name: 'theory',
        argument: '[what to consider]',
        description: 'Rewrite THEORY.MD from this conversation',
        icon: 'lightbulb',
        run: (argument) => sending.updateTheory(argument),
      },
      { name: 'new', description: 'Start a new chat', icon: 'add', run: () => open.leaveFor() },
      { name: 'help', description: 'List the commands', icon: 'question', run: async () => helpFor(await this.all()) },
    ];
  }
}
