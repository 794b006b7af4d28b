import * as z from 'zod';
import { mapTokensFor } from '../codebase/codebase';
import type { ReferenceHost } from '../references/reference';
import { defineTool, requiredTextArgument, tokensArgument, type Tool } from './tool';

export const searchDocs = defineTool({
  name: 'search_docs',
  title: 'Search documentation',
  description:
    "Search the documentation of an npm, Python, Go or Rust dependency, at the version that is installed, or of a site that the user has stored. Use it before you rely on your memory of a library's API. It fetches nothing.",
  input: z.object({
    name: requiredTextArgument("The package's name, or the site's name or address. A wrong one lists what there is."),
    question: requiredTextArgument('In plain words, with any names.'),
    tokens: tokensArgument,
  }),
  label: { kind: 'search', verb: 'Search the documentation of', subject: 'name' },
  async run({ name, question, tokens = mapTokensFor() }, host: ReferenceHost) {
    const { lookUpDocs } = await import('../references/kinds/docs');
    const { files, ...result } = await lookUpDocs(name, question, tokens, host);
    return { ...result, drawnFrom: files };
  },
});

/** The chat knows how much room there is, so its model is not asked for `tokens`. */
export const searchDocsInChat: Tool = {
  ...searchDocs,
  input: searchDocs.input.omit({ tokens: true }),
  run: (input, host) =>
    searchDocs.run({ ...input, tokens: Math.min(host.resultTokens, mapTokensFor(host.window)) }, host),
};
