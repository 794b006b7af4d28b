import * as z from 'zod';
import { mapTokensFor } from '../codebase/codebase';
import { resolveFrom } from '../workspace/paths';
import { LOOKUPS, lookupsIn } from './lookups';
import { defineTool, textArgument, tokensArgument } from './tool';

export const repoMap = defineTool({
  name: 'repo_map',
  description: `Find the code that a question needs: the best excerpts, and the names and lines of the next best. For a short, exact answer, ask only ${LOOKUPS}.`,
  input: z.object({
    question: textArgument('In plain words, with any names. Leave it out for an overview').optional(),
    tokens: tokensArgument,
  }),
  label: { kind: 'search', verb: 'Map', subject: 'question' },

  async run({ question = '', tokens: askedTokens }, host) {
    const { gate, codebase, window, resultTokens, filesInPlay, signal } = host;
    const exact = await lookupsIn(question, host, Math.min(resultTokens, askedTokens ?? Infinity));
    if (exact) return exact;
    const tokens = Math.min(resultTokens, askedTokens ?? mapTokensFor(window));
    const request = { question, tokens, askedTokens, filesInPlay, canReadOn: true };
    const { text, files, problems } = await codebase.map(request, signal);
    return {
      text: text || 'The map is empty.',
      problems,
      drawnFrom: files.map(({ path }) => resolveFrom(gate.root, path)),
    };
  },
});
