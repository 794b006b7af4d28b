import { problem } from '../../base/problems';
import { attachedTokensFor, mapTokensFor } from '../../codebase/codebase';
import { resolveFrom } from '../../workspace/paths';
import type { ReferenceHost, Resolver } from '../reference';
import { shownPath } from '../roots';

export const resolveCodebase: Resolver = async ({ origin }, host, question) => {
  const { codebase, window, filesInPlay, signal } = host;
  // The entries of `context:` are a list of things to attach, and do not bear on one another.
  const folders = origin || !host.foldersInPlay?.length ? undefined : host.foldersInPlay;
  const budget = { tokens: attachedTokensFor(window), askedTokens: mapTokensFor() };
  const map = await codebase.map({ question, ...budget, filesInPlay, folders }, signal);
  const drawnFrom = map.files.map(({ path }) => resolveFrom(host.gate.root, path));
  return {
    state: 'loaded',
    content: map.text,
    drawnFrom,
    ranked: map.files.map((file) => ({ ...file, path: shownPath(host, resolveFrom(host.gate.root, file.path)) })),
    problems: [...map.problems, ...(folders && !map.text ? [nothingIn(folders, host)] : [])],
  };
};

function nothingIn(folders: string[], host: ReferenceHost) {
  const names = folders.map((folder) => shownPath(host, folder)).join(', ');
  const message = `@codebase has no file to search in ${names}. It skips ignored files and those outside the project. Attach them with @file.`;
  return problem('index.skipped', message);
}
