import * as z from 'zod';
import { mapTokensFor } from '../../codebase/codebase';
import { lookupsIn } from '../../tools/lookups';
import { defineTool, requiredTextArgument, tokensArgument } from '../../tools/tool';
import { childOf } from '../../workspace/paths';
import { placeNamed, type ServingHost } from './servingHost';

export const searchCodebase = defineTool({
  name: 'search_codebase',
  title: 'Search the codebase',
  description:
    'Find the code that answers a question or that a task must change. Quotes the best definitions, and names the next best with their lines, for attach to fetch. Use it before grep when you do not know the exact name or place. When you do, attach is cheaper: it gives callers (@uses), @tests and an @outline.',
  input: z.object({
    question: requiredTextArgument('In plain words. An error message, a traceback or a whole bug report works too.'),
    tokens: tokensArgument,
    folder: z.string().optional().describe('Search only this folder of the project.'),
  }),
  paths: ({ folder }) => (folder ? [folder] : []),
  async run({ question, tokens = mapTokensFor(), folder }, host: ServingHost) {
    const exact = await lookupsIn(question, host, tokens);
    if (exact) return exact;
    const folders = folder ? [await placeNamed(folder, host, true)] : [];
    const request = { question, tokens, folders, canReadOn: true };
    // This thread reads the credential files while the index's thread answers.
    const [{ text, shown, problems }] = await Promise.all([
      host.codebase.map(request, host.signal),
      host.gate.credentials?.read(),
    ]);
    const isError = problems.some(({ severity }) => severity === 'error');
    const drawnFrom = shown.map((path) => childOf(host.gate.root, path));
    return { text: text || (isError ? '' : 'There is no code to search here.'), isError, drawnFrom, problems };
  },
});
