import type { ToolCall } from '../conversation/reply';
import { resultKeyOf } from '../request/withholding';
import { pathFrom, type ToolHost } from '../tools/tool';
import { pathsOfCall } from '../tools/tools';
import type { TurnJob } from './turnJob';

/**
 * Notes which files a failed edit draws on. Its arguments may quote those that the model could read. Its result quotes
 * none, so the model learns what happened even where a file is forbidden.
 */
export async function noteFailedEdit(
  { conversation, turn }: TurnJob,
  call: ToolCall,
  host: Omit<ToolHost, 'readOnly'>,
): Promise<void> {
  const quoted = new Set(turn.drawnFrom?.[call.id]);
  for (const name of pathsOfCall(call)) {
    const path = await pathFrom(name, { ...host, readOnly: [] });
    const verdict = await host.gate.judge(path);
    if (verdict.state === 'allowed') quoted.add(verdict.realPath);
    else if (conversation.filesInPlay.includes(path)) quoted.add(path);
  }
  turn.drawnFrom = { ...turn.drawnFrom, [call.id]: [...quoted], [resultKeyOf(call)]: [] };
}
