import { withEdits } from '../../../src/core/workspace/changes';
import { resolve } from 'pathe';
import { expect } from 'vitest';
import { loadProjectContext } from '../../../src/core/context/loader';
import { flattenSources } from '../../../src/core/context/projectContext';
import { memoryGate } from './memoryWorkspace';

export const withHeader = (header, body = 'BODY') => `---\n${header}\n---\n${body}`;

export const placed = (problems) => problems.map(({ code, path, line }) => (path ? `${code} ${path}:${line}` : code));

/** Loads the context of in-memory files. `folder` and `inPlay` are relative to the root. */
export async function load(files, { folder = '.', inPlay = [], policy, workspace, ...request } = {}) {
  const gate = memoryGate(files, policy, workspace);
  const absolute = (path) => resolve(gate.root, path);
  const context = await loadProjectContext(gate, {
    folder: absolute(folder),
    filesInPlay: inPlay.map(absolute),
    ...request,
  });
  const states = Object.fromEntries(flattenSources(context.sources).map(({ path, state }) => [path, state]));
  return { ...context, states, faults: placed(context.problems), opened: gate.workspace.opened };
}

/** The text holds each of `has` once and in this order, none of `lacks`, and the problems are exactly `faults`. */
export async function checkContext({ files, has = [], lacks = [], faults = [], states = {}, ...options }) {
  const context = await load(files, options);
  for (const part of has)
    expect(context.text.split(part).length - 1, `times that ${part} stands in\n${context.text}`).toBe(1);
  const offsets = has.map((part) => context.text.indexOf(part));
  expect(offsets).toEqual(offsets.toSorted((a, b) => a - b));
  for (const part of lacks) expect(context.text).not.toContain(part);
  expect(context.faults.toSorted()).toEqual(faults.toSorted());
  expect(context.states).toMatchObject(states);
}

export const numberedLines = (word, count) =>
  Array.from({ length: count }, (_, n) => `${word} line ${n + 1} says something.`).join('\n');

/** The text of a file after a fix. */
export const fixed = (text, { edits }) => withEdits(text, edits);
