import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';
import { version } from '../../package.json';
import { messageOf } from '../core/base/problems';
import type { Progress } from '../core/codebase/job';
import { ASSISTANTS } from '../core/context/assistants/table';
import { IN_OUR_CHAT } from '../core/model/agentSession';
import { absolutePathsIn, SERVED_TOOLS, serveTool, SERVING_INSTRUCTIONS } from '../core/operations/servedTools';
import type { Served, ServedTool } from '../core/operations/servedTools';
import { logCall } from '../node/callLog';
import { CallingClient } from './callingClient';
import { withinMessageLimit } from './messageLimit';
import type { ServedProject, ServingOptions } from './servedProject';
import { ServedProjects } from './servedProjects';
import { readSkillPrompts, registerPrompts } from './skillPrompts';

/** A tool's answer, or our own words on why there is none. */
type Answer = Omit<Served, 'text'> & { text: string };

type ProgressListeners = Set<(progress: Progress) => void>;

interface Caller {
  client: string;
  roots: string[];
  signal: AbortSignal;
}

const READ_ONLY = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false };

/** Shows the tool's schema and lets any arguments by, since the tool reads them more kindly than the SDK would. */
function uncheckedSchemaOf({ input }: ServedTool): z.ZodObject {
  const { properties, required } = z.toJSONSchema(input, { io: 'input' });
  return z.looseObject({}).meta({ properties, required });
}

/** Serves on standard input and output until the client goes. With `isFolderFixed`, the client's roots do not count. */
export async function serve(options: ServingOptions, isFolderFixed: boolean): Promise<void> {
  const listeners: ProgressListeners = new Set();
  const projects = new ServedProjects(options, (progress) => {
    if (progress && !progress.ahead) for (const listener of listeners) listener(progress);
  });
  const messages = process.stdin.pipe(withinMessageLimit((refusal) => process.stdout.write(refusal)));
  // The client's first message chooses the revision of the protocol.
  const connection = serveStdio(() => createServer(projects, listeners, isFolderFixed), {
    transport: new StdioServerTransport(messages),
    onerror: tellClientLog,
  });
  await new Promise((ended) => {
    process.stdin.once('close', ended).once('end', ended);
    process.stdout.on('error', ended);
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, ended);
  });
  await connection.close();
  await projects.close();
}

/** For a message that is malformed, which has no answer. */
const tellClientLog = (error: unknown): void => console.error(`hermes-context: ${messageOf(error).split('\n')[0]}`);

async function createServer(
  projects: ServedProjects,
  listeners: ProgressListeners,
  isFolderFixed: boolean,
): Promise<McpServer> {
  const mcp = new McpServer(
    { name: 'hermes-context', title: 'Hermes Context', version },
    { instructions: SERVING_INSTRUCTIONS },
  );
  registerPrompts(mcp, await readSkillPrompts(__dirname));
  const calling = new CallingClient(mcp.server);

  async function answer(
    tool: ServedTool,
    input: Record<string, unknown>,
    { client, roots, signal }: Caller,
  ): Promise<Answer> {
    const assistant = ASSISTANTS.find(({ clientName }) => clientName.test(client))?.id;
    const reader = { assistant, startedAt: performance.timeOrigin, isInOurChat: !!process.env[IN_OUR_CHAT] };
    let project: ServedProject | undefined;
    let served: Answer;
    try {
      const chosen = await projects.choose(roots, absolutePathsIn(tool, input));
      project = chosen.project;
      served = await serveTool(tool, input, { ...project.host(signal), rootsNote: chosen.rootsNote, reader });
    } catch (error) {
      served = { text: messageOf(error), isError: true, files: [], tokens: 0 };
    }
    const { files, tokens, isError } = served;
    await logCall({
      client: assistant ?? client,
      project: project?.folder,
      tool: tool.name,
      files,
      tokens,
      isError,
    }).catch((error) => {
      served.text += `\n\nFor the user: this call could not be logged (${messageOf(error)}).`;
    });
    return served;
  }

  for (const tool of SERVED_TOOLS) {
    const { name, title, description } = tool;
    const about = { title, description, inputSchema: uncheckedSchemaOf(tool), annotations: { title, ...READ_ONLY } };
    mcp.registerTool(name, about, async (input, context) => {
      const roots = isFolderFixed ? [] : await calling.roots(context);
      if (!Array.isArray(roots)) return roots;
      const call = context.mcpReq;
      const progressToken = call._meta?.progressToken;
      // The protocol wants a number that only grows, while each phase of indexing counts from 0.
      let progress = 0;
      const listener = ({ phase, done, total }: Progress) => {
        if (progressToken === undefined) return;
        const params = { progressToken, progress: ++progress, message: `Indexing: ${phase} ${done} of ${total} files` };
        call.notify({ method: 'notifications/progress', params }).catch(() => {});
      };
      listeners.add(listener);
      const caller = { client: calling.name(context), roots, signal: call.signal };
      const { text, isError } = await answer(tool, input, caller).finally(() => listeners.delete(listener));
      return { content: [{ type: 'text', text }], isError };
    });
  }
  return mcp;
}
