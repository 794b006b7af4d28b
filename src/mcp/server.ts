import { fileURLToPath } from 'node:url';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { RootsListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { version } from '../../package.json';
import { remember } from '../core/base/memoize';
import { messageOf } from '../core/base/problems';
import type { Progress } from '../core/codebase/job';
import { ASSISTANTS } from '../core/context/assistants/table';
import { IN_OUR_CHAT } from '../core/model/agentSession';
import { absolutePathsIn, SERVED_TOOLS, serveTool, SERVING_INSTRUCTIONS } from '../core/operations/servedTools';
import type { Served, ServedTool } from '../core/operations/servedTools';
import { isInside } from '../core/workspace/paths';
import { logCall } from '../node/callLog';
import { realPathOf } from '../node/diskWorkspace';
import { ServedProject, type ServingOptions } from './servedProject';

/** A tool's answer, or our own words on why there is none. */
type Answer = Omit<Served, 'text'> & { text: string };

const READ_ONLY = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false };
const ROOTS_MS = 3000;

/** Serves on standard input and output until the client goes. With `isFolderFixed`, the client's roots do not count. */
export async function serve(options: ServingOptions, isFolderFixed: boolean): Promise<void> {
  const mcp = new McpServer(
    { name: 'hermes-context', title: 'Hermes Context', version },
    { instructions: SERVING_INSTRUCTIONS },
  );
  const { server } = mcp;
  const projects = new Map<string, Promise<ServedProject>>();
  const listeners = new Set<(progress: Progress) => void>();
  let roots: Promise<string[]> | undefined;

  async function askForRoots(): Promise<string[]> {
    if (isFolderFixed || !server.getClientCapabilities()?.roots) return [];
    const answer = await server.listRoots(undefined, { timeout: ROOTS_MS }).catch(() => ({ roots: [] }));
    return answer.roots.filter(({ uri }) => uri.startsWith('file:')).map(({ uri }) => realPathOf(fileURLToPath(uri)));
  }

  /** Of several roots, the one that the call names by an absolute path, else the one that the server runs in. */
  async function projectFor(paths: string[]): Promise<ServedProject> {
    const offered = await (roots ??= askForRoots());
    const deepestFirst = offered.toSorted((a, b) => b.length - a.length);
    const holders = [...paths, options.folder].map((path) => deepestFirst.find((root) => isInside(root, path)));
    const folder = holders.find(Boolean) ?? offered[0] ?? options.folder;
    const report = (progress?: Progress) =>
      progress && !progress.ahead && listeners.forEach((listener) => listener(progress));
    const opening = remember(projects, folder, () => ServedProject.open(folder, options, report));
    opening.catch(() => projects.delete(folder));
    return opening;
  }

  async function answer(tool: ServedTool, input: Record<string, unknown>, signal: AbortSignal): Promise<Answer> {
    const client = server.getClientVersion()?.name ?? '';
    const assistant = ASSISTANTS.find(({ clientName }) => clientName.test(client))?.id;
    const reader = { assistant, startedAt: performance.timeOrigin, isInOurChat: !!process.env[IN_OUR_CHAT] };
    let project: ServedProject | undefined;
    let served: Answer;
    try {
      project = await projectFor(absolutePathsIn(tool, input));
      served = await serveTool(tool, input, { ...project.host(signal), reader });
    } catch (error) {
      served = { text: messageOf(error), isError: true, files: [], tokens: 0 };
    }
    const { files, tokens, isError } = served;
    await logCall({ client, project: project?.folder, tool: tool.name, files, tokens, isError }).catch((error) => {
      served.text += `\n\nFor the user: this call could not be logged (${messageOf(error)}).`;
    });
    return served;
  }

  for (const tool of SERVED_TOOLS) {
    const { name, title, description } = tool;
    const about = { title, description, inputSchema: tool.input.loose(), annotations: { title, ...READ_ONLY } };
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

  // A message that is malformed or too large has no answer, so the client's log is told.
  server.onerror = (error) => console.error(`hermes-context: ${messageOf(error).split('\n')[0]}`);

  await mcp.connect(new StdioServerTransport());
  await new Promise((ended) => {
    process.stdin.once('close', ended).once('end', ended);
    process.stdout.on('error', ended);
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, ended);
  });
  await mcp.close();
  await Promise.allSettled([...projects.values()].map(async (project) => (await project).close()));
}
