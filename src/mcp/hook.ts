import { messageOf } from '../core/base/problems';
import { loadTokenCounter } from '../core/base/tokens';
import { IN_OUR_CHAT } from '../core/model/agentSession';
import { rulesFor } from '../core/operations/rulesFor';
import { releaseWithNotes } from '../core/operations/notes';
import { Gate } from '../core/workspace/gate';
import { gateForModel } from '../core/workspace/release';
import { logCall } from '../node/callLog';
import type { Client } from '../node/connect/clients';
import { createDiskWorkspace, realPathOf } from '../node/diskWorkspace';
import { NoProject, policyFor, requestFor, type ServingOptions } from './servedProject';

// Clients cut a hook's text at limits of their own.
const OPENING =
  'These project rules are in addition to those that you have loaded. If they are cut short, call the project_rules tool.';

/** What a session-start hook prints: the rules that the client would miss. It never rejects. */
export async function hookOutput({ id, hook }: Client, options: ServingOptions): Promise<string> {
  if (process.env[IN_OUR_CHAT]) return '{}';
  try {
    const workspace = createDiskWorkspace({ blocking: true });
    const folder = realPathOf(process.env[hook?.folderVariable ?? ''] ?? options.folder);
    const gate = gateForModel(new Gate(workspace, await policyFor(workspace, folder, options)));
    const rules = await rulesFor(gate, requestFor(folder, options), { assistant: id, startedAt: Infinity });
    if (!rules.text) return '{}';
    const text = await releaseWithNotes(gate, [OPENING, rules.text], rules.files, rules.problems);
    const tokens = (await loadTokenCounter())(text);
    const call = { client: id, project: folder, tool: 'hook', files: rules.files, tokens, isError: false };
    await logCall(call).catch((error) => console.error(`hermes-context: not logged: ${messageOf(error)}`));
    return JSON.stringify(hook?.output(text));
  } catch (error) {
    if (!(error instanceof NoProject)) console.error(`hermes-context: no rules were added: ${messageOf(error)}`);
    return '{}';
  }
}
