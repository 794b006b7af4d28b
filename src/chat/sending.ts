import { unlessStopped } from '../core/base/abort';
import { newTurn, type Turn } from '../core/conversation/conversation';
import { endedEarly } from '../core/conversation/reply';
import { rewind } from '../core/conversation/versions';
import type { Section } from '../core/model/sections';
import { asksForTheory, occasionAfter, occasionBeforeLoss } from '../core/theory/due';
import { runMessage } from '../core/turn/messageTurn';
import { canCompact, runSummary } from '../core/turn/summaryTurn';
import { notify, settle, turnsBefore, type TurnJob } from '../core/turn/turnJob';
import type { Approvals } from './approvals';
import type { ChatHost } from './host';
import type { OpenConversation, StartedTurn } from './openConversation';
import type { Requests } from './requests';
import type { TheoryRewrites } from './theoryRewrites';
import type { Undo } from './undo';

const rewriteTurn = (text: string, occasion: string): Turn => ({
  ...newTurn(crypto.randomUUID(), text),
  theory: { occasion },
});

/** Starts the turns that the user's words call for, and runs each to its end. */
export class Sending {
  constructor(
    private readonly host: ChatHost,
    private readonly open: OpenConversation,
    private readonly requests: Requests,
    private readonly rewrites: TheoryRewrites,
    private readonly approvals: Approvals,
    private readonly undo: Undo,
  ) {}

  /** `onStart` tells that its turn starts. It does not if the chat has moved on meanwhile. */
  async send(text: string, onStart: () => void): Promise<void> {
    const isStillWanted = this.open.idleCheck();
    const isRewrite = asksForTheory(text) && !(await this.rewrites.obstacle(this.open.conversation));
    if (!isStillWanted()) return;
    onStart();
    this.host.panel.post({ type: 'output' });
    const turn = isRewrite ? rewriteTurn(text, `The user asks: ${text}`) : newTurn(crypto.randomUUID(), text);
    await this.runWithRewriteAfter(this.open.start(turn));
  }

  /** Lets the model go on after a reply that ended early. What the user is typing stays in the composer. */
  async continue(): Promise<void> {
    if (this.open.isRunning) return;
    await this.runWithRewriteAfter(this.open.start(newTurn(crypto.randomUUID(), 'Continue.')));
  }

  /** Runs a turn again, with new text if given. Its files are read anew. `onStart` tells that it does run. */
  async resend(turnId: string, text?: string, onStart?: () => void): Promise<void> {
    this.open.assertIdle();
    const isStillWanted = this.open.idleCheck();
    if (!(await this.undo.offerFrom(turnId)) || !isStillWanted()) return;
    const turn = rewind(this.open.conversation, turnId, text);
    if (!turn) return;
    onStart?.();
    const started = this.open.start(turn);
    this.open.show();
    await this.runWithRewriteAfter(started);
  }

  /** Rejects when it cannot start, and does not wait for the summary. */
  async compact(wish = ''): Promise<void> {
    if (await this.requests.agentFor(this.open.conversation))
      throw new Error('An agent keeps its own history, and this one has no /compact. Start a new chat instead.');
    this.open.assertIdle();
    if (!canCompact(this.open.conversation.turns)) throw new Error('There is nothing new to summarize yet.');
    void this.run(this.open.start({ ...newTurn(crypto.randomUUID(), `/compact ${wish}`.trim()), summarizes: 0 }));
  }

  /** Rejects when it cannot start, and does not wait for the draft. */
  async updateTheory(wish = ''): Promise<void> {
    const obstacle = await this.rewrites.obstacle(this.open.conversation);
    if (obstacle) throw new Error(obstacle);
    this.open.assertIdle();
    const turn = rewriteTurn(`/theory ${wish}`.trim(), `The user asks for a rewrite now. ${wish}`.trim());
    void this.run(this.open.start(turn));
  }

  private async runWithRewriteAfter(started: StartedTurn): Promise<void> {
    const { conversation, turn } = started;
    await this.run(started);
    // A rewrite would come between unfinished work and its Continue.
    if (turn.status !== 'done' || endedEarly(turn) || this.open.conversation !== conversation) return;
    const isStillWanted = this.open.idleCheck();
    const occasion = await this.rewrites.ifPossible(conversation, occasionAfter(conversation.turns));
    if (occasion && isStillWanted()) await this.run(this.open.start(rewriteTurn('', occasion)));
  }

  /** Fills in a turn of any kind: a message, a summary or a rewrite of the theory. Never rejects. */
  private async run(started: StartedTurn): Promise<void> {
    const { conversation, turn, signal } = started;
    const choose = (preferred?: string) =>
      unlessStopped(this.requests.requireModel(conversation, turnsBefore(started), preferred), signal);
    const job = { ...started, choose };
    job.onChange();
    const failure = await settle(job, async () => {
      if (turn.summarizes === undefined && !turn.theory) return this.message(job, turn.text);
      const chosen = await choose((await this.requests.settingsOf(conversation))?.model);
      await this.requests.learnSecrets(conversation);
      if (!turn.theory) {
        await this.rewriteBeforeLosing(job, turnsBefore(job));
        return runSummary(job, chosen);
      }
      if (!chosen.session) return this.rewrites.draft(job, chosen);
      const { text, extra } = await this.rewrites.taskForAgent(job);
      return this.message(job, text, extra);
    });
    if (turn.failure) this.host.logFailure('A turn')(failure);
    this.undo.follow(conversation);
  }

  private async message(job: TurnJob, text: string, extra?: Section[]): Promise<void> {
    const { conversation, turn, signal, choose } = job;
    const place = () => ({ conversation, earlier: turnsBefore(job), turn, extra });
    await unlessStopped(this.undo.refresh(conversation), signal);
    let prepared = await unlessStopped(this.requests.prepare(place(), text, choose, { signal }), signal);
    const leftOut = prepared.delivery ? [] : prepared.earlier.slice(0, prepared.turnsLeftOut);
    // The rewrite may have changed THEORY.MD, which is among the rules.
    if (await this.rewriteBeforeLosing(job, leftOut))
      prepared = await unlessStopped(this.requests.prepareMessage(place(), prepared.gathered.message, choose), signal);

    const chosen = prepared.gathered.chosen ?? (await choose());
    const reviewer = this.approvals.reviewerFor(chosen.session, {
      gate: () => this.host.project(conversation.folder)?.referenceHost().gate,
      readOnly: () => this.requests.readOnlyPaths(conversation),
      refreshChanges: () => this.undo.refresh(conversation),
    });
    const wroteTheory = chosen.session && (await this.rewrites.watch(conversation));
    try {
      await runMessage(job, chosen, prepared, reviewer);
    } finally {
      if (await wroteTheory?.()) {
        turn.wroteTheory = true;
        notify(turn, { severity: 'hint', text: 'THEORY.MD changed during this turn.' });
      }
    }
  }

  /** Puts a rewrite before the job's turn if `lost` holds work that none has drawn on. True if it did. */
  private async rewriteBeforeLosing(job: TurnJob, lost: Turn[]): Promise<boolean> {
    const occasion = await this.rewrites.ifPossible(job.conversation, occasionBeforeLoss(turnsBefore(job), lost));
    job.signal.throwIfAborted();
    if (!occasion) return false;
    await this.run(this.open.startBefore(job, rewriteTurn('', occasion)));
    job.signal.throwIfAborted();
    return true;
  }
}
