import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { RootsListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { version } from '../../package.json';
import { messageOf } from '../core/base/problems';
import type { Progress } from '../core/codebase/job';
import { ASSISTANTS } from '../core/context/assistants/table';
import { IN_OUR_CHAT } from '../core/model/agentSession';
import { absolutePathsIn, SERVED_TOOLS, serveTool, SERVING_INSTRUCTIONS } from '../core/operations/servedTools';
import type { Served, ServedTool } from '../core/operations/servedTools';
import { logCall } from '../node/callLog';
import { withinMessageLimit } from './messageLimit';
import type { ServedProject, ServingOptions } from './servedProject';
import { ServedProjects } from './servedProjects';
import { readSkillPrompts, registerPrompts } from './skillPrompts';

/** A tool's answer, or our own words on why there is none. */
type Answer = Omit<Served, 'text'> & { text: string };

const READ_ONLY = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false };
const ROOTS_MS = 3000;
/** The SDK's own schema refuses the whole list for one root that is no file address. */
const ROOTS = z.object({ roots: z.array(z.object({ uri: z.string() })) });

/** Shows the tool's schema and lets any arguments by, since the tool reads them more kindly than the SDK would. */
function uncheckedSchemaOf({ input }: ServedTool): z.ZodObject {
  const { properties, required } = z.toJSONSchema(input, { io: 'input' });
  return z.looseObject({}).meta({ properties, required });
}

/** Serves on standard input and output until the client goes. With `isFolderFixed`, the client's roots do not count. */
export async function serve(options: ServingOptions, isFolderFixed: boolean): Promise<void> {
  const mcp = new McpServer(
    { name: 'hermes-context', title: 'Hermes Context', version },
    { instructions: SERVING_INSTRUCTIONS },
  );
  registerPrompts(mcp, await readSkillPrompts(__dirname));
  const { server } = mcp;
  const listeners = new Set<(progress: Progress) => void>();
  const projects = new ServedProjects(options, (progress) => {
    if (progress && !progress.ahead) for (const listener of listeners) listener(progress);
  });
  let roots: Promise<string[]> | undefined;

  async function askForRoots(): Promise<string[]> {
    if (isFolderFixed || !server.getClientCapabilities()?.roots) return [];
    const answer = await server.request({ method: 'roots/list' }, ROOTS, { timeout: ROOTS_MS }).catch(() => undefined);
    return answer?.roots.map(({ uri }) => uri) ?? [];
  }

  async function answer(tool: ServedTool, input: Record<string, unknown>, signal: AbortSignal): Promise<Answer> {
    const client = server.getClientVersion()?.name ?? '';
    const assistant = ASSISTANTS.find(({ clientName }) => clientName.test(client))?.id;
    const reader = { assistant, startedAt: performance.timeOrigin, isInOurChat: !!process.env[IN_OUR_CHAT] };
    let project: ServedProject | undefined;
    let served: Answer;
    try {
      const chosen = await projects.choose(await (roots ??= askForRoots()), absolutePathsIn(tool, input));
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
    mcp.registerTool(name, about, async (input, call) => {
      const progressToken = call._meta?.progressToken;
      // The protocol wants a number that only grows, while each phase of indexing counts from 0.
      let progress = 0;
      const listener = ({ phase, done, total }: Progress) => {
        if (progressToken === undefined) return;
        const params = { progressToken, progress: ++progress, message: `Indexing: ${phase} ${done} of ${total} files` };
        call.sendNotification({ method: 'notifications/progress', params }).catch(() => {});
      };
      listeners.add(listener);
      const { text, isError } = await answer(tool, input, call.signal).finally(() => listeners.delete(listener));
      return { content: [{ type: 'text', text }], isError };
    });
  }
  server.setNotificationHandler(RootsListChangedNotificationSchema, () => void (roots = undefined));

  // A message that is malformed has no answer, so the client's log is told.
  server.onerror = (error) => console.error(`hermes-context: ${messageOf(error).split('\n')[0]}`);

  const messages = process.stdin.pipe(withinMessageLimit((refusal) => process.stdout.write(refusal)));
  await mcp.connect(new StdioServerTransport(messages));
  await new Promise((ended) => {
    process.stdin.once('close', ended).once('end', ended);
    process.stdout.on('error', ended);
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, ended);
  });
  await mcp.close();
  await projects.close();
}
