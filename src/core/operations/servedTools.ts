import { isAbsolute } from 'pathe';
import * as z from 'zod';
import type { Problem } from '../base/problems';
import { isSent } from '../base/state';
import { listOf, SEPARATOR } from '../base/text';
import { loadTokenCounter } from '../base/tokens';
import { mapTokensFor } from '../codebase/codebase';
import type { ContextRequest } from '../context/projectContext';
import { parseReferences } from '../references/grammar';
import { kindNamed } from '../references/kinds';
import { lookUpDocs } from '../references/kinds/docs';
import { locate } from '../references/locate';
import { filesBehind, type ReferenceHost } from '../references/reference';
import { questionOf, ReferenceResolver } from '../references/resolve';
import { ToolError } from '../tools/tool';
import { childOf, toCorePath } from '../workspace/paths';
import { gateForModel } from '../workspace/release';
import type { GatedText } from '../workspace/secrets';
import { withAttachments } from './expand';
import { releaseWithNotes } from './notes';
import { rulesFor, type RulesReader } from './rulesFor';

/** The tools that we serve to other assistants, over the protocol and in the editor. All only read. */

export interface ServingHost extends ReferenceHost {
  /** With the user's choices, and no file in play. */
  request: ContextRequest;
  /** Absent for a caller that is not known. */
  reader?: RulesReader;
}

export interface Served {
  text: GatedText;
  isError: boolean;
  /** The real paths that the text draws on. */
  files: string[];
  tokens: number;
}

interface Outcome {
  text: string;
  isError?: boolean;
  files?: string[];
  problems?: Problem[];
}

export interface ServedTool {
  name: string;
  title: string;
  description: string;
  input: z.ZodObject;
  /** The absolute paths that a call names, which tell the project that it is about. None for a wrong call. */
  pathsIn(input: unknown): string[];
  /** A wrong call gives an error result. It rejects only when it is cancelled, or on a fault of ours. */
  run(input: unknown, host: ServingHost): Promise<Served>;
}

const MOST_TOKENS = 32_000;
const MOST_TYPED = 100_000;
const MOST_REFERENCES = 100;
/** Each folder on the way is searched for rules. */
const MOST_LEVELS = 50;
/** Its half is for attachments, which is about the most that every client takes uncut. */
const WINDOW = 20_000;

function servedTool<Input extends z.ZodObject>(
  tool: Omit<ServedTool, 'input' | 'pathsIn' | 'run'> & {
    input: Input;
    /** As they are written. */
    paths?(input: z.infer<Input>): string[];
    run(input: z.infer<Input>, host: ServingHost): Promise<Outcome>;
  },
): ServedTool {
  async function outcomeOf(input: unknown, host: ServingHost): Promise<Outcome> {
    const parsed = tool.input.safeParse(input ?? {});
    try {
      if (!parsed.success)
        throw new ToolError(`Correct the arguments of ${tool.name}.\n${z.prettifyError(parsed.error)}`);
      return await tool.run(parsed.data, host);
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      return { text: error.message, isError: true };
    }
  }
  return {
    ...tool,
    pathsIn(input) {
      const { data } = tool.input.safeParse(input);
      return ((data && tool.paths?.(data)) ?? []).filter((path) => isAbsolute(path)).map(toCorePath);
    },
    async run(input, host) {
      const gate = gateForModel(host.gate);
      const { text: body, isError = false, files = [], problems = [] } = await outcomeOf(input, { ...host, gate });
      // Not an error, since some clients add arguments of their own.
      const known = Object.keys(tool.input.shape);
      const unknown = Object.keys(input ?? {}).filter((key) => !known.includes(key));
      const ignored = unknown.length > 0 && `Ignored: ${listOf(unknown)}. The arguments are ${known.join(', ')}.`;
      const text = await releaseWithNotes(gate, [ignored || '', body], files, problems);
      return { text, isError, files: [...new Set(files)], tokens: (await loadTokenCounter())(text) };
    },
  };
}

/** The real path of what a call names. One that is only about to be created can have rules too. */
async function placeNamed(written: string, host: ServingHost, mustBeFolder = false): Promise<string> {
  if (written.split(/[/\\]/).length > MOST_LEVELS)
    throw new ToolError(`A path may be up to ${MOST_LEVELS} folders deep. Name a folder higher up.`);
  const { path } = await locate({ kind: 'folder', value: written, text: written, offset: 0 }, host);
  const verdict = await host.gate.judge(path);
  if (verdict.state === 'missing' && !mustBeFolder) return path;
  if (verdict.state !== 'allowed') throw new ToolError(`${written} ${verdict.reason}.`);
  if (!host.gate.rootOf(verdict.realPath)) throw new ToolError(`${written} is outside the project. Name a path in it.`);
  if (mustBeFolder && verdict.kind !== 'directory')
    throw new ToolError(`${written} is no folder. Name one, or use attach.`);
  return verdict.realPath;
}

const typed = z.string().trim().min(1).max(MOST_TYPED);
const tokens = z
  .int()
  .min(256)
  .max(MOST_TOKENS)
  .optional()
  .describe(`The most that the answer may take. ${mapTokensFor()} by default.`);

const searchCodebase = servedTool({
  name: 'search_codebase',
  title: 'Search the codebase',
  description:
    'Find the code that answers a question or that a task must change. Gives the best definitions with their lines, and a map of the files around them. Use it before grep when you do not know the exact name or place.',
  input: z.looseObject({
    question: typed.describe('In plain words. An error message, a traceback or a whole bug report works too.'),
    tokens,
    folder: z.string().optional().describe('Search only this folder of the project.'),
  }),
  paths: ({ folder }) => (folder ? [folder] : []),
  async run({ question, tokens = mapTokensFor(), folder }, host) {
    const folders = folder ? [await placeNamed(folder, host, true)] : [];
    const { text, shown, problems } = await host.codebase.map({ question, tokens, folders }, host.signal);
    const isError = problems.some(({ severity }) => severity === 'error');
    const files = shown.map((path) => childOf(host.gate.root, path));
    return { text: text || (isError ? '' : 'There is no code to search here.'), isError, files, problems };
  },
});

const searchDocs = servedTool({
  name: 'search_docs',
  title: 'Search documentation',
  description:
    "Search the documentation of an npm or Python dependency, at the version that is installed, or of a site that the user has stored. Use it before you rely on your memory of a library's API. It fetches nothing.",
  input: z.looseObject({
    name: typed.describe("The package's name, or the site's name or address. A wrong one lists what there is."),
    question: typed.describe('In plain words, with any names.'),
    tokens,
  }),
  run: ({ name, question, tokens = mapTokensFor() }, host) => lookUpDocs(name, question, tokens, host),
});

const projectRules = servedTool({
  name: 'project_rules',
  title: "Get the project's rules",
  description:
    "Get the project's rules and its THEORY.MD, which says why the system is as it is. It has other tools' rule files, nested rules and included files that you have not loaded. Call it before you change files, with their paths.",
  input: z.looseObject({
    paths: z.array(z.string()).max(1000).optional().describe('The files or folders that you will work on.'),
    all: z.boolean().optional().describe('Also give the rules that you are expected to have loaded by yourself.'),
  }),
  paths: ({ paths = [] }) => paths,
  async run({ paths = [], all }, host) {
    const filesInPlay = await Promise.all(paths.map((path) => placeNamed(path, host)));
    const request = { ...host.request, filesInPlay };
    const { text, files, leftOut, problems } = await rulesFor(host.gate, request, all ? undefined : host.reader);
    const had = `Left out, since you have loaded them yourself: ${leftOut.join(', ')}. If not, call again with "all": true.`;
    const parts = [text, leftOut.length > 0 ? had : ''].filter(Boolean);
    return { text: parts.join(SEPARATOR) || 'No rules apply here.', files, problems };
  },
});

const attach = servedTool({
  name: 'attach',
  title: 'Attach references',
  description:
    'Get several things of the project in one call: @symbol:Class.method (a definition), @diff or @diff:BRANCH (changes), @staged, @git:5 or @git:PATH (commits), @folder:PATH (a tree), @file:PATH or @file:PATH:10-40. Quote a path with spaces.',
  input: z.looseObject({
    references: typed.describe('As typed in a message: "@symbol:Cart.total @diff @file:src/a.ts:1-40"'),
  }),
  paths: ({ references }) => parseReferences(references).map(({ value }) => value),
  async run({ references: written }, host) {
    const references = parseReferences(written);
    const refused = references.find(
      ({ kind }) => kindNamed(kind)?.userOnly ?? ['selection', 'problems'].includes(kind),
    );
    if (refused)
      throw new ToolError(
        `${refused.text} is not served. Use your own tools for web pages, the terminal and the editor.`,
      );
    if (references.length === 0) throw new ToolError('Each reference starts with @, as @file:README.md does.');
    if (references.length > MOST_REFERENCES)
      throw new ToolError(`One call takes up to ${MOST_REFERENCES} references. Make several calls.`);

    const window = host.window ?? WINDOW;
    // A caller's @word is never a handle, so one that names nothing is an error.
    const meant = references.map((each) => (each.kind === 'path' ? { ...each, origin: {} } : each));
    const resolver = new ReferenceResolver(await questionOf(written, host));
    const resolved = await resolver.resolve(meant, { ...host, window, web: undefined });
    const { text, attachments } = await withAttachments('', resolved, { ...host, window });
    const sent = attachments.filter(({ state }) => isSent(state));
    const problems = sent.flatMap((each) => each.problems);
    return { text, isError: sent.length === 0, files: sent.flatMap(filesBehind), problems };
  },
});

export const SERVED_TOOLS = [searchCodebase, projectRules, attach, searchDocs];

/** Some clients keep only the first 250 characters. */
export const SERVING_INSTRUCTIONS =
  'Call project_rules with the paths before you edit files: it has rules that you have not loaded. ' +
  'Call search_codebase to find where or how something is done, before grep. ' +
  'Call attach for a symbol, diff or commits, and search_docs for a library. ' +
  'All only read, leave out the files that the user has forbidden, and redact secrets.';
