import { mapTokensFor } from '../../codebase/codebase';
import type { Resolver } from '../reference';

export const resolveCodebase: Resolver = async (_, { codebase, window, filesInPlay, signal }, question) => {
  const map = await codebase.map({ question, tokens: mapTokensFor(window), filesInPlay }, signal);
  return { state: 'loaded', content: map.text, ranked: map.files, problems: map.problems };
};
