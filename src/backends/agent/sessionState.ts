import { randomUUID } from 'node:crypto';
import type * as acp from '@agentclientprotocol/sdk';
import type { AgentCommand } from '../../core/model/agentSession';
import type { AgentChoice } from '../../protocol';
import { asCount } from '../json';
import { choicesAmong, choicesIn, type OfferedChoice } from './choices';

// Less than this is no compaction: agents drop old reasoning, and some only estimate their count.
const COMPACTED_BELOW = 0.85;

/** What an agent has told of a session, apart from its turns. */
export class SessionState {
  epoch = randomUUID();
  commands: AgentCommand[] = [];
  protected readonly offered = new Map<AgentChoice['kind'], OfferedChoice>();
  protected window?: number;
  readonly #listeners = new Set<() => void>();
  #used = 0;

  get isIntroduced(): boolean {
    return this.commands.length > 0 && this.window !== undefined;
  }

  get choices(): AgentChoice[] {
    return [...this.offered.values()].map(({ kind, options, current }) => ({ kind, options, current }));
  }

  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Takes the answer that opened the session. */
  opened(response: acp.LoadSessionResponse): void {
    this.offer(choicesIn(response));
  }

  /** True when the update shows that the agent has shortened its history. */
  protected absorb(update: acp.SessionUpdate): boolean {
    let isCompacted = false;
    switch (update.sessionUpdate) {
      case 'available_commands_update':
        this.commands = update.availableCommands.map(({ name, description, input }) => ({
          name,
          description,
          ...(input?.hint && { hint: input.hint }),
        }));
        break;
      case 'current_mode_update':
        this.select('mode', update.currentModeId);
        break;
      case 'config_option_update':
        this.offer(choicesAmong(update.configOptions));
        break;
      case 'usage_update':
        // Hermes announces a compaction in no other way.
        isCompacted = update.used < this.#used * COMPACTED_BELOW;
        this.#used = update.used;
        this.window = asCount(update.size) ?? this.window;
        break;
      case 'compaction_update':
        isCompacted = update.status === 'completed';
        break;
      default:
        return false;
    }
    if (isCompacted) this.forget();
    else this.changed();
    return isCompacted;
  }

  protected forget(): void {
    this.epoch = randomUUID();
    this.changed();
  }

  protected offer(choices: OfferedChoice[]): void {
    for (const choice of choices) this.offered.set(choice.kind, choice);
  }

  protected select(kind: AgentChoice['kind'], current: string): void {
    const choice = this.offered.get(kind);
    if (choice) choice.current = current;
  }

  protected changed(): void {
    for (const listener of this.#listeners) listener();
  }
}
