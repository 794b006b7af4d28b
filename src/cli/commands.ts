import fs from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { Problem } from '../core/base/problems';
import { flattenSources, reportedSource } from '../core/context/projectContext';
import { check } from '../core/operations/check';
import { expand } from '../core/operations/expand';
import { map } from '../core/operations/map';
import { attachedRows, show } from '../core/operations/show';
import type { ReferenceHost } from '../core/references/reference';
import { decodeText } from '../core/workspace/decode';
import { toCorePath } from '../core/workspace/paths';
import { UsageError, type Call } from './arguments';
import { docsCommand } from './docs';

export interface Result {
  text?: string;
  problems: Problem[];
  /** Lines for standard error. */
  notes?: string[];
  [field: string]: unknown;
}

type Command = (call: Call, host: ReferenceHost, folder: string) => Promise<Result>;

export const COMMANDS = new Map<string, Command>();

COMMANDS.set('show', async (call, host, folder) => {
  const { gate } = host;
  const filesInPlay = (call.for ?? []).map((file) => fileNamed(file, folder, gate.root));
  const { window, maxFileCharacters } = call;
  if (call.as !== undefined) return (await import('./showAs')).showAsCommand(gate, call, folder, filesInPlay);
  const shown = await show(host, { folder, filesInPlay, window, maxFileCharacters });
  const sources = [...flattenSources(shown.sources), ...attachedRows(gate, shown.attachments)].map(reportedSource);
  return { text: shown.text, tokens: shown.tokens, sources, problems: shown.problems };
});

COMMANDS.set('expand', async (call, host) => {
  const message = call.words.length > 0 ? call.words.join(' ') : await readStandardInput();
  const { text, tokens, attachments, problems } = await expand(host, message);
  return {
    text,
    tokens,
    attachments: attachments.map(({ reference, state, tokens }) => ({ reference, state, tokens })),
    problems,
  };
});

COMMANDS.set('map', async (call, host) => {
  const written = call.words.join(' ');
  const question = written === '-' ? await readStandardInput() : written;
  const { text, tokens, files, excerpts, problems } = await map(host, question, call.tokens);
  return { text, tokens, files: files.map(({ path, score }) => ({ path, score })), excerpts, problems };
});

COMMANDS.set('check', async ({ window, maxFileCharacters }, { gate }, folder) => ({
  problems: await check(gate, { folder, window, maxFileCharacters }),
}));

COMMANDS.set('docs', docsCommand);

/** Relative to the folder, else to the root, as git prints paths. The file need not exist. */
function fileNamed(written: string, folder: string, root: string): string {
  const from = (base: string) => toCorePath(path.resolve(base, written));
  return from([folder, root].find((base) => fs.existsSync(from(base))) ?? folder);
}

async function readStandardInput(): Promise<string> {
  const decoded = await decodeText(await buffer(process.stdin));
  if (!decoded) throw new UsageError('Standard input is binary data. Send text.');
  return decoded.text;
}
