import * as z from 'zod';
import { listOf, SEPARATOR } from '../../base/text';
import { scaledLimit } from '../../base/textLimit';
import { defineTool, ToolError } from '../../tools/tool';
import { listFiles } from '../../workspace/listing';
import { childOf } from '../../workspace/paths';
import type { RulesRoom } from '../rulesFor';
import { resultLimitOf } from './fittedResult';
import { placeNamed, type ServingHost } from './servingHost';

const MOST_REFUSALS = 10;

/** A tenth is kept for what the answer says besides the rules. */
function roomFor(host: ServingHost, pathNotes: string[]): RulesRoom | undefined {
  const limit = resultLimitOf(host);
  return (
    limit && {
      limit: scaledLimit(limit, 0.9),
      opening: pathNotes.join(SEPARATOR),
      remedy: 'Read those files yourself.',
    }
  );
}

export const projectRules = defineTool({
  name: 'project_rules',
  title: "Get the project's rules",
  description:
    "Get the project's rules and its THEORY.MD, which says why the system is as it is. It has other tools' rule files, nested rules and included files that you have not loaded. Call it before you change files, with their paths.",
  input: z.object({
    paths: z.array(z.string()).max(1000).optional().describe('The files or folders that you will work on.'),
    all: z.boolean().optional().describe('Also give the rules that you are expected to have loaded by yourself.'),
  }),
  paths: ({ paths = [] }) => paths,
  async run({ paths = [], all }, host: ServingHost) {
    if (!(await host.gate.workspace.stat(host.request.folder)))
      throw new ToolError(`${host.request.folder} is gone, so its rules cannot be read. Open the project where it is.`);
    const { filesInPlay, pathNotes } = await filesNamed(paths, host);
    const request = { ...host.request, filesInPlay };
    const { rulesFor } = await import('../rulesFor');
    const { text, files, leftOut, problems } = await rulesFor(
      host.gate,
      request,
      all ? undefined : host.reader,
      roomFor(host, pathNotes),
    );
    const later = paths.length > 0 ? ', or will when you read those files' : '';
    const had = `Left out, since you have loaded them yourself${later}: ${listOf(leftOut, 20)}. If not, call again with "all": true.`;
    const parts = [text, leftOut.length > 0 ? had : ''].filter(Boolean);
    return {
      text: [...pathNotes, parts.join(SEPARATOR) || 'No rules apply here.'].join(SEPARATOR),
      drawnFrom: files,
      problems,
    };
  },
});

/** A folder stands for the files in it. A path that is refused fails the call only if all are. */
async function filesNamed(paths: string[], host: ServingHost): Promise<{ filesInPlay: string[]; pathNotes: string[] }> {
  const { gate, signal } = host;
  const files = new Set<string>();
  const [refusals, emptyFolders]: [string[], string[]] = [[], []];
  for (const written of new Set(paths)) {
    try {
      const place = await placeNamed(written, host);
      files.add(place);
      const kind = (await gate.workspace.stat(place))?.kind;
      const below = kind === 'directory' ? await listFiles(gate, place, signal) : [];
      for (const file of below) files.add(childOf(place, file));
      if (below.length === 0 && (kind === 'directory' || written.endsWith('/'))) emptyFolders.push(written);
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      refusals.push(error.message);
    }
  }
  const more = refusals.splice(MOST_REFUSALS).length;
  if (more > 0) refusals.push(`And ${more} more.`);
  if (files.size === 0 && refusals.length > 0) throw new ToolError(refusals.join('\n'));
  const pathNotes = [
    refusals.length > 0 ? ['These paths were passed over:', ...refusals].join('\n- ') : [],
    emptyFolders.length > 0 ? `No file is in ${listOf(emptyFolders)}. For the rules of a new file, give its path.` : [],
  ].flat();
  return { filesInPlay: [...files], pathNotes };
}
