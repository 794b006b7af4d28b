import type * as acp from '@agentclientprotocol/sdk';
import type { Agent } from '../../core/context/assistants/assistant';
import { FileRefusal, type AgentFiles } from '../../core/model/agentSession';

const NOT_NOW = 'The editor serves files only while it waits for a reply in the chat.';

export const isMissing = (error: unknown): boolean => error instanceof FileRefusal && error.isMissing;

export async function readFileForAgent(
  { path, line, limit }: acp.ReadTextFileRequest,
  files?: AgentFiles,
  agent?: Agent,
) {
  if (!files) throw new FileRefusal(NOT_NOW);
  const text = await files.read(path).catch((error: unknown) => {
    if (isMissing(error) && agent?.wantsMissingAsEmpty) return '';
    throw error;
  });
  const first = Math.max(0, (line ?? 1) - 1);
  const lines = text.split(/(?<=\n)/).slice(first, first + (limit ?? Infinity));
  return { content: lines.join('') };
}

export async function writeFile({ path, content }: acp.WriteTextFileRequest, files?: AgentFiles, agent?: Agent) {
  if (!files) throw new FileRefusal(NOT_NOW);
  if (!agent?.writesByItself) await files.write(path, content);
  return {};
}
