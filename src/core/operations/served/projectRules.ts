import * as z from 'zod';
import { SEPARATOR } from '../../base/text';
import { defineTool } from '../../tools/tool';
import { rulesFor } from '../rulesFor';
import { placeNamed, type ServingHost } from './servingHost';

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
    const filesInPlay = await Promise.all(paths.map((path) => placeNamed(path, host)));
    const request = { ...host.request, filesInPlay };
    const { text, files, leftOut, problems } = await rulesFor(host.gate, request, all ? undefined : host.reader);
    const had = `Left out, since you have loaded them yourself: ${leftOut.join(', ')}. If not, call again with "all": true.`;
    const parts = [text, leftOut.length > 0 ? had : ''].filter(Boolean);
    return { text: parts.join(SEPARATOR) || 'No rules apply here.', drawnFrom: files, problems };
  },
});
