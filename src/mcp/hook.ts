import { messageOf } from '../core/base/problems';
import type { TextLimit } from '../core/base/textLimit';
import { loadTokenCounter } from '../core/base/tokens';
import { IN_OUR_CHAT } from '../core/model/agentSession';
import { rulesFor } from '../core/operations/rulesFor';
import { releaseWithNotes } from '../core/operations/notes';
import { Gate } from '../core/workspace/gate';
import { gateForModel } from '../core/workspace/release';
import type { Git } from '../core/workspace/workspace';
import { logCall } from '../node/callLog';
import type { Client } from '../node/connect/clients';
import { registeredOptions } from '../node/connect/registeredHook';
import { createDiskWorkspace, realPathOf } from '../node/diskWorkspace';
import { runGit } from '../node/git';
import { NoProject, policyFor, requestFor, type ServingOptions } from './servedProject';

const OPENING = 'These project rules are in addition to those that you have loaded.';
const REMEDY = 'Before you start work, get them from the project_rules tool, or read those files.';
/** Our own, for a client that cuts nothing. */
const WIDEST: TextLimit = { characters: 100_000 };

/** What a session-start hook prints: the rules that the client would miss. It never rejects. */
export async function hookOutput(client: Client, options: ServingOptions): Promise<string> {
  const { id, hook } = client;
  if (process.env[IN_OUR_CHAT]) return '{}';
  // A check of the theory that ran out of time may leave git running.
  const done = new AbortController();
  const git: Git = (directory, args, rest) => runGit(directory, args, { ...rest, signal: done.signal });
  try {
    const workspace = { ...createDiskWorkspace({ blocking: true }), git };
    const folder = realPathOf(process.env[hook?.folderVariable ?? ''] ?? options.folder);
    const gate = gateForModel(new Gate(workspace, await policyFor(workspace, folder, options)));
    const limit = hook?.limit?.(await registeredOptions(client)) ?? WIDEST;
    const room = { limit, opening: OPENING, remedy: REMEDY };
    const rules = await rulesFor(gate, requestFor(folder, options), { assistant: id, startedAt: Infinity }, room);
    if (!rules.text) return '{}';
    const text = await releaseWithNotes(gate, [OPENING, rules.text], rules.files, rules.problems, limit);
    const tokens = (await loadTokenCounter())(text);
    const call = { client: id, project: folder, tool: 'hook', files: rules.files, tokens, isError: false };
    await logCall(call).catch((error) => console.error(`hermes-context: not logged: ${messageOf(error)}`));
    return JSON.stringify(hook?.output(text));
  } catch (error) {
    if (!(error instanceof NoProject)) console.error(`hermes-context: no rules were added: ${messageOf(error)}`);
    return '{}';
  } finally {
    done.abort();
  }
}
