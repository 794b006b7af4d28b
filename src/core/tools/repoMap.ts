import * as z from 'zod';
import { mapTokensFor } from '../codebase/codebase';
import { resolveFrom } from '../workspace/paths';
import { defineTool, textArgument } from './tool';

export const repoMap = defineTool({
  name: 'repo_map',
  description: 'Find the code that a question needs: the best excerpts and a map of related files.',
  input: z.object({
    question: textArgument('In plain words, with any names. Leave it out for an overview').optional(),
  }),
  label: { kind: 'search', verb: 'Map', subject: 'question' },

  async run({ question = '' }, { gate, codebase, window, resultTokens, filesInPlay, signal }) {
    const tokens = Math.min(resultTokens, mapTokensFor(window));
    const { text, files, problems } = await codebase.map({ question, tokens, filesInPlay }, signal);
    return {
      text: text || 'The map is empty.',
      problems,
      drawnFrom: files.map(({ path }) => resolveFrom(gate.root, path)),
    };
  },
});
