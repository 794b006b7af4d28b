import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { mapTokensFor } from '../core/codebase/codebase';
import { withAttachments } from '../core/context/attachments';
import { checkProject } from '../core/context/check';
import { loadProjectContext } from '../core/context/loader';
import { flattenSources } from '../core/context/projectContext';
import type { Problem } from '../core/problems';
import { decodeText } from '../core/workspace/decode';
import type { Gate } from '../core/workspace/gate';
import { toCorePath } from '../core/workspace/paths';
import { UsageError, type Call } from './arguments';
import { expand, withReferenceHost } from './expand';
import { map } from './map';

export interface Result {
  text?: string;
  problems: Problem[];
  [field: string]: unknown;
}

type Command = (call: Call, gate: Gate, folder: string) => Promise<Result>;

const hostOptions = (call: Call) => ({ window: call.window, allowLocalUrls: call['allow-local-urls'] });

export const COMMANDS = new Map<string, Command>();

COMMANDS.set('show', async (call, gate, folder) => {
  const filesInPlay = (call.for ?? []).map((file) => toCorePath(path.resolve(folder, file)));
  const context = await loadProjectContext(gate, { folder, filesInPlay, window: call.window });
  const shown = await withReferenceHost(gate, folder, hostOptions(call), (host) => withAttachments(context, host));
  const sources = [
    ...flattenSources(shown.sources).map(({ path, state, reason, tokens }) => ({ path, state, reason, tokens })),
    ...shown.attachments.map(({ reference, files: [file], state, tokens }) => ({
      path: file ? gate.display(file) : reference,
      state,
      reason: 'Attached by "context"',
      tokens,
    })),
  ];
  return { text: shown.text, tokens: shown.tokens, sources, problems: shown.problems };
});

COMMANDS.set('expand', async (call, gate, folder) => {
  const message = call.words.length > 0 ? call.words.join(' ') : await readStandardInput();
  const { text, tokens, attachments, problems } = await expand(gate, folder, message, hostOptions(call));
  return {
    text,
    tokens,
    attachments: attachments.map(({ reference, state, tokens }) => ({ reference, state, tokens })),
    problems,
  };
});

COMMANDS.set('map', async (call, gate) => {
  const written = call.words.join(' ');
  const question = written === '-' ? await readStandardInput() : written;
  const { text, tokens, files, problems } = await map(gate, question, call.tokens ?? mapTokensFor(call.window));
  return { text, tokens, files: files.map(({ path, score }) => ({ path, score })), problems };
});

COMMANDS.set('check', async ({ window }, gate, folder) => ({ problems: await checkProject(gate, { folder, window }) }));

async function readStandardInput(): Promise<string> {
  const decoded = await decodeText(await buffer(process.stdin));
  if (!decoded) throw new UsageError('Standard input is binary data. Send text.');
  return decoded.text;
}
