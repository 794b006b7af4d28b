import { randomUUID } from 'node:crypto';
import type * as acp from '@agentclientprotocol/sdk';
import type { AgentCall, AgentEvent, PermissionRequest, AgentPlan } from '../../core/model/agentSession';

const STATUSES = { pending: 'pending', in_progress: 'running', completed: 'done', failed: 'failed' } as const;

export const CANCELLED: acp.RequestPermissionResponse = { outcome: { outcome: 'cancelled' } };

/** One turn of an agent: what it reports, as events in order. */
export class TurnEvents {
  /** It has said or done something. */
  hasAnswered = false;
  readonly #queue: AgentEvent[] = [];
  readonly #calls = new Map<string, AgentCall>();
  readonly #waiting = new Map<string, { request: PermissionRequest; settle: (optionId?: string) => void }>();
  readonly #silence: NodeJS.Timeout;
  #ending?: { error?: Error };
  #wake = () => {};

  /** Silence while a tool runs or the user decides is no stall. */
  constructor(stallMs: number, onStall: () => void) {
    this.#silence = setTimeout(() => {
      if (this.#waiting.size === 0 && ![...this.#calls.values()].some(isOpen)) onStall();
    }, stallMs);
  }

  emit(event: AgentEvent): void {
    if (this.#ending) return;
    this.hasAnswered ||= event.type === 'agentCall' || (event.type === 'text' && event.text.trim() !== '');
    this.#queue.push(event);
    this.#silence.refresh();
    this.#wake();
  }

  update(update: acp.SessionUpdate): void {
    if (!this.#ending) this.#silence.refresh();
    if (update.sessionUpdate === 'agent_message_chunk') this.emit({ type: 'text', text: textOfBlock(update.content) });
    if (update.sessionUpdate === 'agent_thought_chunk')
      this.emit({ type: 'reasoning', text: textOfBlock(update.content) });
    if (update.sessionUpdate === 'plan') this.emit(planOf(update));
    if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update') {
      const call = updatedCall(this.#calls.get(update.toolCallId), update);
      this.#calls.set(call.id, call);
      this.emit(call);
    }
  }

  /** `signal` tells that the agent has withdrawn the request. */
  permission({ toolCall, options }: acp.RequestPermissionRequest, signal: AbortSignal) {
    if (this.#ending) return Promise.resolve(CANCELLED);
    const request: PermissionRequest = {
      type: 'permission',
      id: randomUUID(),
      call: updatedCall(this.#calls.get(toolCall.toolCallId), toolCall),
      options: options.map(({ optionId, name, kind }) => ({ id: optionId, name, kind })),
    };
    return new Promise<acp.RequestPermissionResponse>((resolve) => {
      const settle = (optionId?: string) => {
        if (!this.#waiting.delete(request.id)) return;
        this.emit({ ...request, outcome: optionId === undefined ? {} : { optionId } });
        resolve(optionId === undefined ? CANCELLED : { outcome: { outcome: 'selected', optionId } });
      };
      this.#waiting.set(request.id, { request, settle });
      signal.addEventListener('abort', () => settle());
      this.emit(request);
    });
  }

  answer(requestId: string, optionId: string): boolean {
    const waiting = this.#waiting.get(requestId);
    if (!waiting?.request.options.some(({ id }) => id === optionId)) return false;
    waiting.settle(optionId);
    return true;
  }

  /** Closes what is open. Only the first call counts. */
  end(error?: Error): void {
    for (const { settle } of this.#waiting.values()) settle();
    for (const call of this.#calls.values()) if (isOpen(call)) this.emit({ ...call, status: 'ended' });
    this.#ending ??= { error };
    clearTimeout(this.#silence);
    this.#wake();
  }

  async *events(): AsyncGenerator<AgentEvent> {
    while (this.#queue.length > 0 || !this.#ending) {
      if (this.#queue.length > 0) yield* this.#queue.splice(0);
      else await new Promise<void>((resolve) => (this.#wake = resolve));
    }
    if (this.#ending.error) throw this.#ending.error;
  }
}

const isOpen = ({ status }: AgentCall): boolean => status === 'pending' || status === 'running';

/** An update names only what changed, and its lists replace the earlier ones. */
function updatedCall(before: AgentCall | undefined, update: acp.ToolCallUpdate): AgentCall {
  const { toolCallId: id, title, kind, status, content, locations, rawInput, rawOutput } = update;
  const blank = { title: 'Tool call', kind: 'other', output: '', diffs: [], locations: [] };
  const call: AgentCall = { type: 'agentCall', id, status: 'pending', ...blank, ...before };
  if (title) call.title = title;
  if (kind) call.kind = kind;
  if (status) call.status = STATUSES[status];
  if (rawInput != null) call.input = JSON.stringify(rawInput, null, 2);
  if (locations) call.locations = locations.map(({ path, line }) => ({ path, ...(line && { line }) }));
  if (content) {
    call.output = content.flatMap((each) => (each.type === 'content' ? textOfBlock(each.content) : [])).join('\n');
    const diffs = content.filter((each) => each.type === 'diff');
    // What an edit changed stays in view when its result replaces the content.
    if (diffs.length > 0)
      call.diffs = diffs.map(({ path, oldText, newText }) => ({ path, newText, ...(oldText != null && { oldText }) }));
  }
  if (rawOutput != null && !call.output)
    call.output = typeof rawOutput === 'string' ? rawOutput : JSON.stringify(rawOutput, null, 2);
  return call;
}

const planOf = ({ entries }: acp.Plan): AgentPlan => ({
  type: 'plan',
  entries: entries.map(({ content, status }) => ({ text: content, status: STATUSES[status] })),
});

/** What is not text is named, so that it does not vanish. */
function textOfBlock(block: acp.ContentBlock): string {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource') return 'text' in block.resource ? block.resource.text : `[${block.resource.uri}]`;
  return `[${block.type === 'resource_link' ? block.uri : block.mimeType}]`;
}
