import type { Activity, CallBlock, Notice } from '../../protocol';
import { diffView } from '../conversation/diffView';
import { NOT_ANSWERED, showActivity } from '../conversation/reply';
import type { AgentCall, AgentPlan, AgentSession, PermissionRequest } from '../model/agentSession';
import { joinSections } from '../model/sections';
import type { Prepared } from '../request/layOut';
import { addsMarker } from '../tools/editFile';
import { filesForAgent } from './agentFiles';
import type { Reviewer } from './reviewer';
import { notify, record, type TurnJob } from './turnJob';

/** Reads on after Stop, since the events that close the calls come then. */
export async function promptAgent(job: TurnJob, session: AgentSession, prepared: Prepared, reviewer: Reviewer) {
  const { conversation, turn, signal } = job;
  conversation.agent = prepared.delivery?.started;
  job.onChange();
  const gate = prepared.gathered.project?.host.gate;
  const files = gate && filesForAgent(job, gate, reviewer);
  for await (const event of session.prompt(joinSections(prepared.sections, prepared.replyTokens), signal, files)) {
    if (event.type === 'agentCall' || event.type === 'plan' || event.type === 'permission') {
      if (event.type !== 'plan') notify(turn, ...markerWarnings(event.type === 'permission' ? event.call : event));
      showActivity(turn, await activityOf(event));
      job.onChange();
    } else if (!signal.aborted) record(job, event);
  }
  if (!signal.aborted) conversation.agent = prepared.delivery?.finished;
}

/** An edit that the agent makes on the disk cannot be refused here, but the user can deny or undo it. */
function markerWarnings({ diffs }: AgentCall): Notice[] {
  return diffs
    .filter(({ oldText = '', newText }) => addsMarker(oldText, newText))
    .map(({ path }) => ({
      severity: 'warning',
      text: `The agent's edit of ${path} holds a redaction or truncation marker, which may replace the real text. Check the diff.`,
    }));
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
