import type { Activity, CallBlock, Notice } from '../../protocol';
import { briefAgent, type Briefing } from '../agent/briefing';
import { readByHermes } from '../agent/hermesReading';
import { needsTranscript, type TurnName } from '../agent/memory';
import type { AgentCall, AgentPlan, AgentSession, PermissionRequest } from '../agent/session';
import { THEORY_INSTRUCTION } from '../theory/due';
import { loadTokenCounter, tokensOf } from '../tokens';
import { diffView } from './diffView';
import { prepareRequest, type Prepared, type RequestJob } from './prepare';
import { NOT_ANSWERED, showActivity } from './reply';
import { joinSections, section, type Section } from './sections';
import { record, type TurnJob } from './turnJob';

export interface AgentJob extends RequestJob {
  turn?: TurnName;
  /** Goes after the message, once a session. */
  extra?: Section[];
}

/** The request as for any model, less what the agent has already. */
export async function prepareForAgent(job: AgentJob, session: AgentSession): Promise<Prepared> {
  const { conversation, earlier, text, sources, turn = { id: 'draft', version: 1 }, extra = [] } = job;
  const count = await loadTokenCounter();
  const model = { ...session.model, takesTools: false };
  const whole = await prepareRequest({ ...job, model, omitsHistory: !needsTranscript(conversation.agent, session) });
  const { context, folder, history, standing } = whole;
  const theory = context?.config.theory ? [section('user', 'Theory instruction', THEORY_INSTRUCTION, count)] : [];
  const briefing = await briefAgent(
    {
      session,
      memory: conversation.agent,
      earlier,
      turn,
      text,
      standing: standing.toSpliced(1, 0, ...theory),
      history,
      message: [...whole.message, ...extra],
      sources: context?.sources ?? [],
      ownFiles: session.isHermes && sources && folder ? await readByHermes(sources.host.gate, folder) : [],
    },
    count,
  );
  const { sections } = briefing;
  const tokens = tokensOf(sections);
  const fits = tokens + whole.replyTokens <= whole.budget.window;
  return { ...whole, sections, tokens, briefing, overflow: fits ? undefined : whole.overflow };
}

/** Why an agent's request lacks what another model's would hold. */
export function briefingNotices(briefing?: Briefing): Notice[] {
  const hint = (opening: string, names: string[] = []): Notice[] =>
    names.length > 0 ? [{ severity: 'hint', text: `${opening}: ${names.join(', ')}.` }] : [];
  return [
    ...hint('Expected to be read by the agent', briefing?.expected),
    ...hint('Not repeated, since the agent has them from an earlier turn', briefing?.alreadySent),
  ];
}

/** Reads on after Stop, since the events that close the calls come then. */
export async function promptAgent(job: TurnJob, session: AgentSession, prepared: Prepared): Promise<void> {
  const { conversation, turn, signal } = job;
  conversation.agent = prepared.briefing?.started;
  job.onChange();
  for await (const event of session.prompt(joinSections(prepared.sections, prepared.replyTokens), signal)) {
    if (event.type === 'agentCall' || event.type === 'plan' || event.type === 'permission') {
      showActivity(turn, await activityOf(event));
      job.onChange();
    } else if (!signal.aborted) record(job, event);
  }
  if (!signal.aborted) conversation.agent = prepared.briefing?.finished;
}

async function activityOf(event: AgentCall | AgentPlan | PermissionRequest): Promise<Activity> {
  if (event.type === 'plan') return { ...event, id: 'plan' };
  if (event.type === 'agentCall') return callOf(event);
  const { id, options, outcome } = event;
  const { title, input, output, diffs } = await callOf(event.call);
  return {
    type: 'prompt',
    id,
    title,
    detail: diffs.length > 0 ? undefined : [output, input].filter(Boolean).join('\n'),
    diffs,
    options: options.map(({ id, name, kind }) => ({ id, name, isPrimary: kind === 'allow_once' })),
    outcome: outcome && (options.find(({ id }) => id === outcome.optionId)?.name ?? NOT_ANSWERED),
  };
}

async function callOf(call: AgentCall): Promise<CallBlock> {
  const diffs = await Promise.all(call.diffs.map(({ path, oldText, newText }) => diffView(path, oldText, newText)));
  return { ...call, type: 'call', diffs };
}
