import * as z from 'zod';
import { mapTokensFor } from '../codebase/codebase';
import { resolveFrom } from '../workspace/paths';
import { defineTool, textArgument, tokensArgument } from './tool';

export const repoMap = defineTool({
  name: 'repo_map',
  description: 'Find the code that a question needs: the best excerpts and a map of related files.',
  input: z.object({
    question: textArgument('In plain words, with any names. Leave it out for an overview').optional(),
    tokens: tokensArgument,
  }),
  label: { kind: 'search', verb: 'Map', subject: 'question' },

  async run({ question = '', tokens: askedTokens }, { gate, codebase, window, resultTokens, filesInPlay, signal }) {
    const tokens = Math.min(resultTokens, askedTokens ?? mapTokensFor(window));
    const { text, files, problems } = await codebase.map({ question, tokens, askedTokens, filesInPlay }, signal);
    return {
      text: text || 'The map is empty.',
      problems,
      drawnFrom: files.map(({ path }) => resolveFrom(gate.root, path)),
    };
  },
});
