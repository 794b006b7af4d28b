import * as z from 'zod';
import { mapTokensFor } from '../codebase/codebase';
import { lookUpDocs } from '../references/kinds/docs';
import { defineTool, textArgument } from './tool';

export const searchDocs = defineTool({
  name: 'search_docs',
  description: "Search a dependency's documentation, at the installed version, or a stored site's.",
  input: z.object({
    name: textArgument("The package's name, or the site's name or address. A wrong one lists them"),
    question: textArgument('In plain words, with any names'),
  }),
  label: { kind: 'search', verb: 'Search the documentation of', subject: 'name' },

  async run({ name, question }, host) {
    const tokens = Math.min(host.resultTokens, mapTokensFor(host.window));
    const { files, ...result } = await lookUpDocs(name, question, tokens, host);
    return { ...result, drawnFrom: files };
  },
});
